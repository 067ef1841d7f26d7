//! Which acts on a change may enter the log.

use std::collections::{BTreeMap, BTreeSet};

use crate::history::act::{
    AcceptanceBody, Act, ApproveBody, CheckBody, FrozenDesign, Governance, Move, StartBody, StepBody,
};
use crate::history::baseline::{admit_baseline, admit_check, admit_references};
use crate::history::refusal::{Refusal, demand};
use crate::history::state::{Change, State};
use crate::judge::CheckedScene;
use crate::model::id::ActId;
use crate::model::name::SceneName;
use crate::model::project::SceneConfig;
use crate::model::status::Rule;

pub(crate) fn admit_start(state: State, body: &StartBody) -> Result<(), Refusal> {
    demand(body.scopes().next().is_some(), "it asks for nothing")?;
    demand(body.manifests.keys().eq(body.scopes().map(|(name, _)| name)), "it lacks the manifest of a scene")?;
    for (name, scene) in &body.scenes {
        admit_baseline(state, name, Some(scene.baseline), scene.approval)?;
        demand(scene.approval.is_some() || !body.whole_page, "a baseline is not approved")?;
    }
    admit_references(state, &body.as_approved)?;
    let old = body.scenes.keys().chain(body.as_approved.scenes());
    let all: Vec<_> = old.chain(body.new_scenes.keys()).chain(body.dropped_scenes.keys()).collect();
    demand(BTreeSet::from_iter(&all).len() == all.len(), "a scene is more than one of old, new and dropped")?;
    demand(body.amends.is_none_or(|earlier| state.change(earlier).is_some()), "what it amends is not in the log")?;
    demand(body.designs().all(|design| is_approved(state, design)), "its design is not approved")
}

fn is_approved(state: State, design: &FrozenDesign) -> bool {
    let Some(known) = state.reference(&design.id) else { return false };
    known.act == design.approval && known.body.approves.is_some() && known.body.artifact == design.artifact
}

pub(crate) fn admit_step(state: State, act: &Act, body: &StepBody) -> Result<(), Refusal> {
    let change = known_change(state, body.change)?;
    demand(act.kind == body.step.kind(), "its kind is not that of its step")?;
    if body.previous != change.revision {
        return Err(superseded(&change));
    }
    demand(body.manifests.keys().eq(state.manifests(&change).keys()), "it lacks the manifest of a scene")?;
    match &body.step {
        Move::Activate { replaces } => change.may_activate(state, &act.branch, *replaces),
        Move::Restore {} => change.is_active(state, &act.branch),
        Move::Attempt { check, .. } => {
            change.may_attempt(state, &act.branch)?;
            admit_check(state, act, check)?;
            admit_scope(state, check, &change)
        }
        Move::Review { attempt, decision, .. } => {
            demand(*attempt == change.last_attempt(), "it is not about the latest attempt")?;
            change.may_decide(state, *decision)
        }
        Move::Land { approval } => {
            change.may_govern(Governance::BaselineApproval)?;
            let is_its_own = approval.is_none_or(|approval| is_approval_of(state, approval, &change));
            demand(is_its_own, "its approval is not of this change")
        }
        Move::Govern { kind, approvals } => {
            change.may_govern(*kind)?;
            demand(!approvals.is_empty(), "it names no approval")
        }
    }
}

/// An approval in a change's name is of its accepted captures, and replaces the baselines that they were judged by.
pub(crate) fn admit_landing_approval(state: State, body: &ApproveBody) -> Result<(), Refusal> {
    let Some(id) = body.change else { return Ok(()) };
    let change = known_change(state, id)?;
    change.may_govern(Governance::BaselineApproval)?;
    let request = state.request_as_logged(&change);
    let as_approved = BTreeMap::from_iter(request.as_approved.iter());
    let accepted = body.scenes.iter().all(|(name, scene)| {
        let replaces_its_baseline = match request.scenes.get(name) {
            Some(frozen) => frozen.approval == scene.supersedes,
            None if request.new_scenes.contains_key(name) => scene.supersedes.is_none(),
            None => scene.supersedes.is_some() && scene.supersedes == as_approved.get(name).copied(),
        };
        Some(scene.source) == change.last_attempt() && replaces_its_baseline
    });
    let has_its_block = body.acceptance.is_none() || body.acceptance == request.acceptance.as_approved();
    demand(
        accepted && has_its_block && body.retired.iter().eq(request.dropped_scenes.keys()),
        "it approves more than the change's accepted captures",
    )
}

pub(crate) fn known_change(state: State, id: ActId) -> Result<Change, Refusal> {
    state.change(id).ok_or(Refusal::Malformed("its change is not in the log"))
}

fn superseded(change: &Change) -> Refusal {
    let by = change.review().map(|review| format!(", by {}", review.by.actor)).unwrap_or_default();
    let fact = format!("someone acted on change {} first; it is now {}{by}", change.id().short(), change.stage());
    Rule::WorkflowSuperseded.because(fact)
}

fn is_approval_of(state: State, approval: ActId, change: &Change) -> bool {
    let mut approved = change.attempted_scenes().filter_map(|scene| state.approval(approval, scene));
    approved.any(|approved| approved.change == Some(change.id()))
}

/// An attempt covers every frozen scene as it was frozen, and no flag loosens it.
fn admit_scope(state: State, check: &CheckBody, change: &Change) -> Result<(), Refusal> {
    // A start that an earlier version wrote has every scene in full.
    let mut request = state.start_by_reference(state.request_as_logged(change));
    let mut untouched = BTreeMap::new();
    for (name, approval) in std::mem::take(&mut request.as_approved).iter() {
        if check.scenes.contains_key(name) {
            request.scenes.extend(state.scene_as_approved(name, approval).map(|scene| (name.clone(), scene)));
        } else {
            untouched.insert(name.clone(), approval);
        }
    }
    let flags = &check.overrides;
    let has_no_flags = flags.scenes.is_empty() && flags.clauses.is_empty() && flags.allow_origins.is_empty();
    let is_as_frozen = check.scenes.keys().eq(request.configs().into_keys())
        && check.scenes.iter().all(|(name, scene)| is_scene_as_frozen(name, scene, &request))
        && check.untouched.len() == untouched.len()
        && check.untouched.iter().all(|(name, approval)| untouched.get(name) == Some(&approval))
        && (untouched.is_empty() || request.acceptance == AcceptanceBody::default());
    if has_no_flags && is_as_frozen && check.change == Some(change.id()) {
        return Ok(());
    }
    Err(Rule::CheckScopeMismatch.because("the check is not of the scenes, baselines and origin that the change froze"))
}

fn is_scene_as_frozen(name: &SceneName, scene: &CheckedScene, request: &StartBody) -> bool {
    let Some(capture) = &scene.capture else { return false };
    let frozen = request.scenes.get(name);
    let config = frozen.map(|old| &old.config).or(request.new_scenes.get(name).map(|new| &new.config));
    scene.baseline == frozen.map(|frozen| frozen.baseline)
        && scene.approval == frozen.and_then(|frozen| frozen.approval)
        && config.map(SceneConfig::recorded) == Some(capture.config.recorded())
        && request.origin.serves(capture.url.as_str())
}
