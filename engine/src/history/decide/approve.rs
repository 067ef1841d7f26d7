//! Deciding an approval.

use std::collections::BTreeMap;

use super::decider::{Context, Decider};
use crate::history::act::{ApproveBody, ApprovedScene, Body, Kind};
use crate::history::refusal::Refusal;
use crate::history::state::{Batch, Captured};
use crate::judge::RULES;
use crate::judge::contracts::draft_baseline;
use crate::model::blob;
use crate::model::bounded::Text;
use crate::model::contract::BaselineContract;
use crate::model::id::{ActId, Digest};
use crate::model::name::{Alias, Glob, SceneName};
use crate::model::project::{Config, Lock};
use crate::model::status::Rule;
use crate::model::view::Artifact;

/// Which captures to make the baseline, and the files that say what it is now.
pub struct ApprovalRequest<'a> {
    pub config: &'a Config,
    pub lock: &'a Lock,
    /// The [name](crate::history::AcceptanceBody::as_approved) of the config's `acceptance` block.
    pub acceptance: Option<Digest>,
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
        let request = &ApprovalRequest { config: &self.with_scenes_of_run(request)?, ..*request };
        let ApprovalRequest { config, lock, .. } = request;
        let mut retired: Vec<SceneName> = lock.baselines.keys().cloned().collect();
        retired.retain(|scene| !config.scenes.contains_key(scene) && Glob::select(request.scenes, scene));
        if let Some(seen) = request.seen {
            let last = self.state().last_check(&self.context.clone, &self.context.branch);
            if !retired.is_empty() || last.is_none_or(|last| last.act != seen) {
                let fact = "another check has run since, or a scene has left the config; look at a new check";
                return Err(Rule::CheckSuperseded.because(fact));
            }
        }
        let batch = self.selected_captures(request)?;
        let mut notes = Vec::new();
        let mut body = self.draft_approval(&config.default_baseline, lock, batch, &mut notes)?;
        notes.extend(retired.iter().map(|scene| format!("{scene} has left the config, so its baseline is retired")));
        body.retired = retired;
        let earlier =
            body.scenes.iter().map(|(name, scene)| self.state().approval(scene.supersedes?, name)?.acceptance);
        if earlier.into_iter().any(|earlier| earlier != request.acceptance) {
            notes.push("this also approves the config's `acceptance` block as it is now".into());
        }
        body.acceptance = request.acceptance;
        body.message = request.message.cloned();
        Ok((self.act(Kind::Approve, Body::Approve(body))?, notes))
    }

    /// An approval of these captures, each with a contract of what holds on it.
    pub(super) fn draft_approval(
        &mut self,
        alias: &Alias,
        lock: &Lock,
        batch: Batch,
        notes: &mut Vec<String>,
    ) -> Result<ApproveBody, Refusal> {
        let mut body = ApproveBody {
            alias: alias.clone(),
            message: None,
            rules: RULES,
            overrides: BTreeMap::new(),
            scenes: BTreeMap::new(),
            retired: Vec::new(),
            acceptance: None,
            change: None,
        };
        for (name, Captured { act: source, capture, overrides, .. }) in batch {
            self.require(capture.blobs())?;
            let supersedes = lock.baselines.get(&name).copied();
            let superseded = supersedes.and_then(|act| self.state().approval(act, &name));
            let mut earlier: Option<BaselineContract> = None;
            if let Some(digest) = superseded.as_ref().and_then(|approval| approval.contract.manifest()) {
                match blob::manifest(self, &digest) {
                    Ok(contract) => earlier = Some(contract),
                    Err(problem) => notes.push(format!("{name}: no earlier clause is kept, because {problem}")),
                }
            }
            let observation = blob::manifest(self, &capture.manifest).map_err(Refusal::Evidence)?;
            let draft = draft_baseline(&observation, earlier.as_ref(), &self.stamp(name.as_str()));
            notes.extend(draft.dropped.iter().map(|clause| format!("{name}: dropped the clause {clause}")));
            let contract = Artifact::contract(&draft.contract.baseline_id, &draft.contract, &mut self.blobs);
            let retires = superseded.and_then(|approval| approval.retires);
            body.overrides.insert(source, overrides);
            body.scenes.insert(name, ApprovedScene { source, capture, contract, supersedes, retires });
        }
        Ok(body)
    }

    /// The config with the stories and the scenes of tests that there were when the captures were made.
    fn with_scenes_of_run(&self, request: &ApprovalRequest) -> Result<Config, Refusal> {
        let ApprovalRequest { config, lock, alias, .. } = *request;
        if !config.finds_scenes() {
            return Ok(config.clone());
        }
        let state = self.state();
        let last_check = state.last_check(&self.context.clone, &self.context.branch).filter(|_| alias.is_current());
        let is_gone = |scene: &SceneName| match &last_check {
            Some(check) => check.body.gone.contains(scene),
            None => state.was_gone(alias, scene),
        };
        let mut still_there = lock.clone();
        still_there.baselines.retain(|scene, _| !is_gone(scene));
        let mut batch = self.captures_of_alias(request)?;
        // Another branch may have approved a story that this one does not have.
        batch.retain(|scene, _| lock.baselines.contains_key(scene) || !state.moved_by_approval(alias, scene));
        Ok(config.with_baselines(state, &still_there).with_captured(&batch))
    }

    /// What the request's alias means in this working copy.
    fn captures_of_alias(&self, request: &ApprovalRequest) -> Result<Batch, Refusal> {
        let state = self.state();
        let alias = request.alias;
        if alias.is_current() {
            let Context { clone, branch, .. } = self.context;
            let check = state.last_check(clone, branch).ok_or_else(|| Refusal::NoCheck(branch.clone()))?;
            return Ok(check.captures());
        }
        let mut batch = state.alias(alias);
        if batch.is_empty() {
            return Err(Refusal::UnknownAlias(alias.clone()));
        }
        // Another branch's approval moves the alias too. Here it still means what this lock file names.
        for (scene, captured) in &mut batch {
            if state.moved_by_approval(alias, scene)
                && let Some(locked) = request.lock.baselines.get(scene)
                && let Some(approval) = state.approval(*locked, scene)
            {
                *captured = approval.captured;
            }
        }
        Ok(batch)
    }

    /// The alias's captures of the selected scenes. None may be missing, unless the run that made them left it out.
    fn selected_captures(&self, request: &ApprovalRequest) -> Result<Batch, Refusal> {
        let mut wanted = request.config.select(request.scenes).map_err(Refusal::Selection)?;
        let mut batch = self.captures_of_alias(request)?;
        let was_in_a_run =
            |scene: &SceneName| batch.values().any(|captured| Glob::select(&captured.overrides.scenes, scene));
        if request.scenes.is_empty() && wanted.iter().any(|(scene, _)| was_in_a_run(scene)) {
            wanted.retain(|(scene, _)| was_in_a_run(scene));
        }
        let names: Vec<&SceneName> = wanted.iter().map(|(name, _)| *name).collect();
        let missing: Vec<SceneName> =
            names.iter().copied().filter(|name| !batch.contains_key(*name)).cloned().collect();
        if !missing.is_empty() {
            return Err(Refusal::NotCaptured { alias: request.alias.clone(), scenes: missing });
        }
        if request.config.sees_whole_page() {
            for (scene, config) in wanted {
                let keys = config.drift(&batch[scene].capture.config);
                if !keys.is_empty() {
                    return Err(Refusal::Outdated { scene: scene.clone(), keys });
                }
            }
        }
        batch.retain(|scene, _| names.contains(&scene));
        Ok(batch)
    }
}
