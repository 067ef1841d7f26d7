//! What is kept of every act: its project, and its place in its stream.

use super::fold::Fold;
use super::reader::State;
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, Nonce};

impl State<'_> {
    /// The id that all its acts carry. An empty log has none.
    pub fn project(self) -> Option<Nonce> {
        self.read("project")
    }

    /// The newest act of a stream.
    pub(crate) fn last_in(self, stream: &NonEmpty) -> Option<ActId> {
        self.read(&format!("stream/{stream}"))
    }
}

impl Fold<'_, '_> {
    pub(crate) fn envelope(&mut self) {
        if self.state().project().is_none() {
            self.put("project".into(), self.act.project.clone());
        }
        if self.act.can_be_continued() {
            self.put(format!("stream/{}", self.act.stream), self.id);
        }
    }
}
