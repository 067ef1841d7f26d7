//! Landing a change: making its accepted captures the baseline.

use std::collections::BTreeMap;

use super::decider::Decider;
use crate::history::act::{Body, Governance, Kind, Message, Move, SceneScope, StartBody};
use crate::history::refusal::Refusal;
use crate::history::state::{Batch, Change, State};
use crate::model::project::{Config, Lock};
use crate::model::sides::Sides;

impl Decider<'_> {
    /// Approves the accepted captures, and records that on the change. A scene that nothing touched keeps its
    /// approval, so that work on other branches merges. The notes name the baseline clauses that were dropped.
    pub fn land(
        &mut self,
        change: &Change,
        message: Option<&Message>,
        config: &Config,
        lock: &Lock,
    ) -> Result<(Change, Vec<String>), Refusal> {
        change.may_govern(Governance::BaselineApproval)?;
        let request = change.request_in_force(self.state(), lock);
        request.baselines_stand(self.state(), config, lock)?;
        let batch = touched_captures(self.state(), change, &request)?;

        let mut notes = Vec::new();
        let mut contracts = BTreeMap::new();
        let mut approval = None;
        if !batch.is_empty() {
            let mut body = self.draft_approval(&config.default_baseline, lock, batch, &mut notes)?;
            body.acceptance = request.acceptance.as_approved();
            body.change = Some(change.id());
            body.retired = request.dropped_scenes.keys().cloned().collect();
            body.message = message.cloned().or_else(|| request.title.as_str().parse().ok());
            for (name, scene) in &mut body.scenes {
                scene.retires = Some(request.acceptance.digest());
                contracts.insert(name.clone(), scene.contract.clone());
            }
            approval = Some(self.act(Kind::Approve, Body::Approve(body))?);
        }
        let landed = self.step(change, Move::Land { approval }, |scene, workflow| {
            workflow.note_baseline_approval(contracts.get(scene));
        })?;
        Ok((landed, notes))
    }
}

/// The accepted captures of the scenes that need a new baseline.
fn touched_captures(state: State, change: &Change, request: &StartBody) -> Result<Batch, Refusal> {
    let has_written_contracts = request.acceptance.block.contract.is_some();
    let mut batch = Batch::new();
    for name in request.new_scenes.keys() {
        let accepted = state.attempted_capture(change, name);
        batch.insert(name.clone(), accepted.ok_or(Refusal::Malformed("the accepted attempt lacks a capture"))?);
    }
    let as_started = state.request(change).scenes;
    // The attempt says nothing of a baseline that has moved since.
    for (name, frozen) in request.scenes.iter().filter(|(name, frozen)| as_started.get(*name) == Some(frozen)) {
        let Some(accepted) = state.attempted_capture(change, name) else { continue };
        let before = state.kept(frozen.baseline, name).and_then(|baseline| baseline.capture.snapshot);
        let snapshots = Sides::new(before, accepted.capture.snapshot);
        let is_same = snapshots.before.is_some() && !snapshots.differ();
        let was_to_change = frozen.scope.as_ref().is_some_and(SceneScope::changes_something);
        // Only an approval can retire a baseline, and an approval has a scene.
        let is_needed = batch.is_empty() && !request.dropped_scenes.is_empty();
        if was_to_change || !is_same || has_written_contracts || is_needed {
            batch.insert(name.clone(), accepted);
        }
    }
    Ok(batch)
}
