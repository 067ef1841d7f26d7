//! Which captures, checks and approvals may enter the log.

use crate::history::act::{AcceptanceBody, Act, ApproveBody, ByApproval, CaptureBody, CheckBody};
use crate::history::refusal::{Refusal, demand};
use crate::history::state::State;
use crate::model::id::ActId;
use crate::model::name::{Alias, SceneName};
use crate::model::status::Status;

pub(crate) fn admit_capture(body: &CaptureBody) -> Result<(), Refusal> {
    admit_alias_and_scenes(&body.alias, body.scenes.len())
}

pub(crate) fn admit_check(state: State, act: &Act, body: &CheckBody) -> Result<(), Refusal> {
    let statuses = body.statuses();
    admit_alias_and_scenes(&body.alias, statuses.len())?;
    demand(statuses.len() == body.scenes.len() + body.untouched.len(), "it has a scene twice")?;
    admit_references(state, &body.untouched)?;
    let worst = statuses.into_values().max();
    demand(worst == Some(body.status), "its status is not its worst scene's")?;
    demand(body.acceptance.is_none() || state.acceptance(&act.branch).is_some(), "its acceptance was never recorded")?;
    for (name, scene) in &body.scenes {
        let is_new = || {
            let change = body.change.and_then(|id| state.change(id));
            change.is_some_and(|change| state.request_as_logged(&change).new_scenes.contains_key(name))
        };
        let has_evidence = || scene.capture.is_some() && (scene.baseline.is_some() || is_new());
        demand(scene.status == Status::Blocked || has_evidence(), "it has a verdict without evidence")?;
        admit_baseline(state, name, scene.baseline, scene.approval)?;
    }
    Ok(())
}

pub(crate) fn admit_references(state: State, references: &ByApproval) -> Result<(), Refusal> {
    let are_known = references.groups().all(|(approval, scenes)| state.has_approved(approval, scenes));
    demand(are_known, "it refers to a scene that the approval which it names does not have")
}

/// Tests that the log has the capture that an act names as a baseline, and that `approval` approved that capture.
pub(crate) fn admit_baseline(
    state: State,
    scene: &SceneName,
    baseline: Option<ActId>,
    approval: Option<ActId>,
) -> Result<(), Refusal> {
    if let Some(act) = baseline
        && !state.is_kept(act, scene)
    {
        return Err(Refusal::UnknownCapture { act, scene: scene.clone() });
    }
    let Some(approval) = approval else { return Ok(()) };
    let approved = state.approved_source(approval, scene);
    demand(approved.is_some() && approved == baseline, "its baseline was not approved by the act that it names")
}

pub(crate) fn admit_approval(state: State, act: &Act, body: &ApproveBody) -> Result<(), Refusal> {
    admit_alias_and_scenes(&body.alias, body.scenes.len())?;
    for (name, scene) in &body.scenes {
        if state.approvable(act, scene.source, name).is_none_or(|known| known.capture != scene.capture) {
            return Err(Refusal::UnknownCapture { act: scene.source, scene: name.clone() });
        }
        if !scene.capture.ambiguous.is_empty() {
            return Err(Refusal::Ambiguous { scene: name.clone(), targets: scene.capture.ambiguous.clone() });
        }
        demand(!body.retired.contains(name), "it retires a scene that it approves")?;
    }
    Ok(())
}

pub(crate) fn admit_acceptance(body: &AcceptanceBody) -> Result<(), Refusal> {
    let has_all = body.block.files().iter().all(|file| body.files.contains_key(file));
    demand(has_all, "it lacks a file that its block names")
}

fn admit_alias_and_scenes(alias: &Alias, scene_count: usize) -> Result<(), Refusal> {
    if alias.is_current() {
        return Err(Refusal::AliasReserved);
    }
    demand(scene_count > 0, "it has no scene")
}
