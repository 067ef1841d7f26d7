//! Deciding an approval.

use std::collections::BTreeMap;

use super::{ApproveBody, ApprovedScene, Artifact, Batch, Body, Context, Decider, Kind, Refusal, Rule, State};
use crate::blob;
use crate::bounded::Text;
use crate::check::RULES;
use crate::contract::{BaselineContract, draft_baseline};
use crate::id::ActId;
use crate::project::{Alias, Config, Glob, Lock, SceneName};

/// Which captures to make the baseline, and the files that say what it is now.
pub struct ApprovalRequest<'a> {
    pub config: &'a Config,
    pub lock: &'a Lock,
    /// The captures to approve.
    pub alias: &'a Alias,
    pub scenes: &'a [Glob],
    pub message: Option<&'a Text<1, 10_000>>,
    /// The check that the approver looked at. It must still be the last, and no baseline may retire unseen.
    pub seen: Option<ActId>,
}

impl Decider<'_> {
    /// Makes an alias's captures the baseline, and retires those of scenes that have left the config.
    /// The notes name the clauses that were dropped and the scenes that were retired.
    pub fn approve(&mut self, request: &ApprovalRequest) -> Result<(ActId, Vec<String>), Refusal> {
        let ApprovalRequest { config, lock, .. } = request;
        let gone = |scene: &&SceneName| !config.scenes.contains_key(*scene) && Glob::select(request.scenes, scene);
        let retired: Vec<_> = lock.baselines.keys().filter(gone).cloned().collect();
        let last = || self.state().last_check(&self.context.clone, &self.context.branch).map(|check| check.act);
        if request.seen.is_some() && (!retired.is_empty() || request.seen != last()) {
            let fact = "another check has run since, or a scene has left the config; look at a new check";
            return Err(Rule::CheckSuperseded.because(fact));
        }
        let (batch, mut notes) = (chosen(self.state(), self.context, request)?, Vec::new());
        let mut body = self.draft_approval(&config.default_baseline, lock, batch, &mut notes)?;
        (body.retired, body.message) = (retired, request.message.cloned());
        notes.extend(
            body.retired.iter().map(|scene| format!("{scene} has left the config, so its baseline is retired")),
        );
        Ok((self.act(Kind::Approve, Body::Approve(body))?, notes))
    }

    /// An approval of these captures, each with a contract of what holds on it.
    pub(crate) fn draft_approval(
        &mut self,
        alias: &Alias,
        lock: &Lock,
        batch: Batch,
        notes: &mut Vec<String>,
    ) -> Result<ApproveBody, Refusal> {
        let (mut scenes, mut overrides) = (BTreeMap::new(), BTreeMap::new());
        for (name, captured) in batch {
            let (capture, supersedes) = (captured.capture, lock.baselines.get(&name).copied());
            self.require(capture.blobs())?;
            let superseded = supersedes.and_then(|act| self.state().approval(act, &name));
            let earlier = superseded.as_ref().and_then(|approval| {
                let contract = blob::manifest::<BaselineContract>(self, &approval.contract.manifest()?);
                contract
                    .inspect_err(|problem| notes.push(format!("{name}: no earlier clause is kept, because {problem}")))
                    .ok()
            });
            let observation = blob::manifest(self, &capture.manifest).map_err(Refusal::Evidence)?;
            let draft = draft_baseline(&observation, earlier.as_ref(), &self.stamp(name.as_str()));
            notes.extend(draft.dropped.iter().map(|clause| format!("{name}: dropped the clause {clause}")));
            let contract = Artifact::contract(&draft.contract.baseline_id, &draft.contract, &mut self.blobs);
            overrides.insert(captured.act, captured.overrides);
            scenes.insert(
                name,
                ApprovedScene {
                    source: captured.act,
                    capture,
                    contract,
                    supersedes,
                    retires: superseded.and_then(|it| it.retires),
                },
            );
        }
        Ok(ApproveBody {
            alias: alias.clone(),
            message: None,
            rules: RULES,
            overrides,
            scenes,
            retired: Vec::new(),
            change: None,
        })
    }
}

impl Lock {
    /// Makes it name an approval that has entered the log.
    pub fn follow(&mut self, act: ActId, approval: &ApproveBody) {
        self.baselines.retain(|scene, _| !approval.retired.contains(scene));
        self.baselines.extend(approval.scenes.keys().map(|scene| (scene.clone(), act)));
    }
}

/// The alias's captures of the selected scenes. None may be missing, unless the run that made them left it out.
fn chosen(state: State, context: &Context, request: &ApprovalRequest) -> Result<Batch, Refusal> {
    let alias = request.alias;
    let mut wanted = request.config.select(request.scenes).map_err(Refusal::Selection)?;
    let mut batch = if alias.is_current() {
        state
            .last_check(&context.clone, &context.branch)
            .ok_or_else(|| Refusal::NoCheck(context.branch.clone()))?
            .captures()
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
