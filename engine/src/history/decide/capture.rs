//! Recording a capture, and the `acceptance` block that a check is about to use.

use super::decider::Decider;
use crate::history::act::{AcceptanceBody, Body, CaptureBody, Kind};
use crate::history::baseline::Configured;
use crate::history::refusal::Refusal;
use crate::history::state::State;
use crate::model::blob::NewBlobs;
use crate::model::id::ActId;
use crate::model::name::{Alias, SceneName};

impl Decider<'_> {
    /// Points an alias at these captures. Without `replace`, it refuses to move one.
    pub fn capture(&mut self, body: CaptureBody, replace: bool) -> Result<ActId, Refusal> {
        may_capture(self.state(), &body.alias, body.scenes.keys(), replace)?;
        self.act(Kind::Capture, Body::Capture(body))
    }

    /// The act that holds a block, which is recorded now if the last on this branch differs. `files` has its files.
    pub fn acceptance(&mut self, configured: &Configured, files: &NewBlobs) -> Result<Option<ActId>, Refusal> {
        let body = &configured.body;
        let is_empty = *body == AcceptanceBody::default();
        let act = match self.state().acceptance(&self.context.branch) {
            None if is_empty => return Ok(None),
            Some(last) if last.body == *body => last.act,
            None | Some(_) => {
                self.blobs.0.extend(files.0.clone());
                self.act(Kind::Acceptance, Body::Acceptance(body.clone()))?
            }
        };
        // An empty block only ends the last one, so no check rests on it.
        Ok(if is_empty { None } else { Some(act) })
    }
}

/// Guards against replacing a capture by accident. It is no rule of the log: two clones may use one alias.
pub fn may_capture<'a>(
    state: State,
    alias: &Alias,
    mut scenes: impl Iterator<Item = &'a SceneName>,
    replace: bool,
) -> Result<(), Refusal> {
    let taken = state.alias(alias);
    if alias.is_current() {
        Err(Refusal::AliasReserved)
    } else if !replace && scenes.any(|scene| taken.contains_key(scene)) {
        Err(Refusal::AliasExists(alias.clone()))
    } else {
        Ok(())
    }
}
