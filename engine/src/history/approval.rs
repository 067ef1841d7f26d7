//! Deciding an approval.

use std::collections::BTreeMap;

use super::{ApproveBody, ApprovedScene, Artifact, Batch, Body, Context, Decision, Kind, Refusal, State, decide};
use crate::artifact::Stamp;
use crate::blob::{self, Blobs, NewBlobs};
use crate::bounded::Text;
use crate::check::RULES;
use crate::contract::{BaselineContract, draft_baseline};
use crate::project::{Alias, Config, Glob, Lock, SceneName};

pub struct ApprovalRequest<'a> {
    pub config: &'a Config,
    pub lock: &'a Lock,
    /// The captures to approve.
    pub alias: &'a Alias,
    pub scenes: &'a [Glob],
    pub message: Option<&'a Text<1, 10_000>>,
}

/// Makes an alias's captures the baseline, each with a contract of what holds on it.
pub fn decide_approval(
    state: State,
    context: &Context,
    request: &ApprovalRequest,
    blobs: &dyn Blobs,
    stamp: &Stamp,
) -> Result<Decision, Refusal> {
    let ApprovalRequest { config, lock, .. } = request;
    let (mut new_blobs, mut notes) = (NewBlobs::default(), Vec::new());
    let (mut scenes, mut overrides) = (BTreeMap::new(), BTreeMap::new());
    for (name, captured) in chosen(state, context, request)? {
        let capture = captured.capture;
        // What an approval pins must be there.
        capture.blobs().try_for_each(|digest| blobs.get(&digest).map(drop)).map_err(Refusal::Evidence)?;
        let supersedes = lock.baselines.get(&name).copied();
        let earlier = supersedes.and_then(|act| state.approval(act, &name)).and_then(|approval| {
            let contract = blob::manifest::<BaselineContract>(blobs, &approval.contract.manifest()?);
            contract
                .inspect_err(|problem| notes.push(format!("{name}: no earlier clause is kept, because {problem}")))
                .ok()
        });
        let observation = blob::manifest(blobs, &capture.manifest).map_err(Refusal::Evidence)?;
        let draft = draft_baseline(&observation, earlier.as_ref(), &stamp.derive(name.as_str()));
        notes.extend(draft.dropped.iter().map(|clause| format!("{name}: dropped the clause {clause}")));
        let contract = Artifact::contract(&draft.contract.baseline_id, &draft.contract, &mut new_blobs);
        overrides.insert(captured.act, captured.overrides);
        scenes.insert(name, ApprovedScene { source: captured.act, capture, contract, supersedes });
    }
    let gone = |scene: &&SceneName| !config.scenes.contains_key(*scene) && Glob::select(request.scenes, scene);
    let retired: Vec<_> = lock.baselines.keys().filter(gone).cloned().collect();
    notes.extend(retired.iter().map(|scene| format!("{scene} has left the config, so its baseline is retired")));
    let body = ApproveBody {
        alias: config.default_baseline.clone(),
        message: request.message.cloned(),
        rules: RULES,
        overrides,
        scenes,
        retired,
    };
    Ok(Decision { blobs: new_blobs, notes, ..decide(state, context, Kind::Approve, Body::Approve(body), stamp)? })
}

/// The alias's captures of the selected scenes. None may be missing, unless the run that made them left it out.
fn chosen(state: State, context: &Context, request: &ApprovalRequest) -> Result<Batch, Refusal> {
    let alias = request.alias;
    let mut wanted = request.config.select(request.scenes).map_err(Refusal::Selection)?;
    let mut batch = if alias.is_current() {
        state
            .last_check(&context.clone, &context.branch)
            .ok_or_else(|| Refusal::NoCheck(context.branch.clone()))?
            .captures
    } else {
        Some(state.alias(alias))
            .filter(|batch| !batch.is_empty())
            .ok_or_else(|| Refusal::UnknownAlias(alias.clone()))?
    };
    // Another branch's approval moves the alias too. Here it still means what this lock file names.
    for (scene, captured) in batch.iter_mut().filter(|(scene, _)| state.moved_by_approval(alias, scene)) {
        if let Some(approval) = request.lock.baselines.get(scene).and_then(|act| state.approval(*act, scene)) {
            *captured = approval.captured;
        }
    }
    let in_a_run = |scene: &SceneName| batch.values().any(|captured| Glob::select(&captured.overrides.scenes, scene));
    if request.scenes.is_empty() && wanted.iter().any(|(scene, _)| in_a_run(scene)) {
        wanted.retain(|(scene, _)| in_a_run(scene));
    }
    let missing: Vec<_> =
        wanted.iter().filter(|(scene, _)| !batch.contains_key(*scene)).map(|(scene, _)| (*scene).clone()).collect();
    if !missing.is_empty() {
        return Err(Refusal::NotCaptured { alias: alias.clone(), scenes: missing });
    }
    for (scene, config) in wanted.iter().filter(|_| request.config.sees_whole_page()) {
        let keys = config.drift(&batch[*scene].capture.config);
        if !keys.is_empty() {
            return Err(Refusal::Outdated { scene: (*scene).clone(), keys });
        }
    }
    batch.retain(|scene, _| wanted.iter().any(|(name, _)| *name == scene));
    Ok(batch)
}
