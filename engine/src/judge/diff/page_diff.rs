//! Every visible change between two snapshots, each with its cause.

use super::compare::node_changes;
use super::direct_causes::trace_direct_causes;
use super::layout_causes::trace_layout;
use super::semantics::semantic_changes;
use super::{Alignment, Cause, NodeChange};
use crate::model::geometry::Rect;
use crate::model::observation::Observation;
use crate::model::sides::Sides;

/// Two snapshots, aligned, with every visible change between them.
pub struct PageDiff<'a> {
    pub(crate) aligned: Alignment<'a>,
    pub changes: Vec<NodeChange>,
    pub(crate) causes: Vec<Cause>,
    /// Where the pictures show other content, if a clause asks.
    pub(crate) repainted: Vec<Rect>,
}

impl<'a> PageDiff<'a> {
    /// `damage` is what the rules have found wrong with the later page.
    pub(crate) fn new(aligned: Alignment<'a>, damage: Vec<NodeChange>) -> Self {
        let mut changes = node_changes(&aligned);
        changes.extend(damage);
        let mut causes = trace_direct_causes(&aligned, &mut changes);
        trace_layout(&aligned, &mut changes, &mut causes);
        Self { aligned, changes, causes, repainted: Vec::new() }
    }

    /// Adds the changes of the targets' roles, names and states.
    pub(crate) fn with_semantics(mut self, observations: Sides<&Observation>) -> Self {
        for cause in semantic_changes(&self.aligned, observations) {
            let change = NodeChange::new(cause.kind, cause.nodes);
            self.changes.push(NodeChange { cause: Some(self.causes.len()), ..change });
            self.causes.push(cause);
        }
        self
    }

    pub(crate) fn cause(&self, change: &NodeChange) -> Option<&Cause> {
        change.cause.map(|cause| &self.causes[cause])
    }
}
