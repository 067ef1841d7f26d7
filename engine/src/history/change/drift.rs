//! Whether a working copy still is what a change froze.

use crate::history::act::StartBody;
use crate::history::baseline::{Baseline, Configured};
use crate::history::refusal::Refusal;
use crate::history::state::{Approval, Change, Stage, State};
use crate::model::bounded::listed;
use crate::model::name::Alias;
use crate::model::observation::Origin;
use crate::model::project::{Config, Lock};
use crate::model::status::Rule;

/// What the files of a working copy say now.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub config: &'a Config,
    pub lock: &'a Lock,
    pub configured: &'a Configured,
}

impl Change {
    /// Its request, for a working copy with this lock file. Once an attempt has been made, the scenes that the change
    /// is not about follow the lock file, so other work can land on them without costing it its review.
    pub fn request_in_force(&self, state: State, lock: &Lock) -> StartBody {
        let mut request = state.request(self);
        if !request.whole_page || matches!(self.stage(), Stage::Initial | Stage::CorrectionRequested) {
            return request;
        }
        request.scenes.retain(|name, frozen| frozen.scope.is_some() || lock.baselines.contains_key(name));
        for (name, &act) in &lock.baselines {
            let is_own = request.new_scenes.contains_key(name) || request.dropped_scenes.contains_key(name);
            let stays = request.scenes.get(name).is_some_and(|it| it.scope.is_some() || it.approval == Some(act));
            if !is_own && !stays {
                request.scenes.extend(state.scene_as_approved(name, act).map(|scene| (name.clone(), scene)));
            }
        }
        request
    }
}

impl StartBody {
    /// Tests that nothing has been loosened or moved. `origin` is where a capture would come from, if that matters.
    pub fn is_current(&self, state: State, now: Situation, origin: Option<&Origin>) -> Result<(), Refusal> {
        let drift = |what: String| Err(Rule::AcceptanceDrift.because(format!("since the change was started, {what}")));
        let config = match now.config.with_pages(&self.pages) {
            Ok(config) => config,
            Err(problem) => return drift(format!("the config has changed: {problem}")),
        };
        let frozen = self.configs();
        let gone = frozen.keys().copied().filter(|name| !config.scenes.contains_key(*name));
        let gained = config.scenes.keys().filter(|name| !frozen.contains_key(*name));
        let others: Vec<_> = gone.chain(gained).collect();
        if !others.is_empty() {
            return drift(format!("the config has lost or gained {}", listed(others)));
        }
        for (name, frozen) in frozen {
            let keys = config.scenes[name].following(frozen, self.whole_page).drift(frozen);
            if !keys.is_empty() {
                return drift(format!("the config of {name} has changed ({})", listed(keys)));
            }
        }
        if now.configured.body != self.acceptance {
            return drift("the `acceptance` block, or a file that it names, has changed".into());
        }
        if let Some(other) = origin.filter(|origin| **origin != self.origin) {
            return drift(format!("the origin has gone from {} to {other}", self.origin));
        }
        self.baselines_stand(state, now.config, now.lock)
    }

    /// Tests that its scope may judge a check against `alias`. `base_url` is the origin that a flag gives, if any.
    pub fn may_judge(
        &self,
        state: State,
        now: Situation,
        alias: &Alias,
        base_url: Option<&Origin>,
        is_attempt: bool,
    ) -> Result<(), Refusal> {
        if *alias != now.config.default_baseline {
            return Err(Rule::BaselineDrift.because(format!("`{alias}` is not the baseline of the active change")));
        }
        let origin = match base_url {
            None => Some(self.default_origin(now.config)),
            Some(origin) if is_attempt => Some(origin),
            // A plain check may look at a preview, and its result says so.
            Some(_) => None,
        };
        self.is_current(state, now, origin)
    }

    /// Where a check without `--base-url` captures from.
    pub fn default_origin<'a>(&'a self, config: &'a Config) -> &'a Origin {
        if self.own_origin { &self.origin } else { &config.origin }
    }

    /// Tests that the baselines are the frozen ones, and that no other scene has gained one.
    pub(crate) fn baselines_stand(&self, state: State, config: &Config, lock: &Lock) -> Result<(), Refusal> {
        for name in self.scenes.keys().chain(self.dropped_scenes.keys()).chain(lock.baselines.keys()) {
            let stands = match (self.scenes.get(name), Baseline::resolve_default(state, config, lock, name)) {
                (Some(frozen), Ok(now)) => now.captured.act == frozen.baseline && now.approval_act() == frozen.approval,
                (Some(_), Err(_)) => false,
                (None, _) => lock.baselines.get(name) == self.dropped_scenes.get(name),
            };
            if !stands {
                let fact = format!("the baseline of {name} has moved since the change was started");
                return Err(Rule::BaselineDrift.because(fact));
            }
        }
        Ok(())
    }
}

impl Lock {
    /// Adds a landing that was recorded elsewhere, or just before a crash, if the baselines are still those before it.
    pub fn catch_up(&mut self, state: State, change: &Change, config: &Config) -> bool {
        let Some(approval) = change.landing.as_ref().and_then(|landing| landing.approval) else { return false };
        let request = change.request_in_force(state, self);
        if request.baselines_stand(state, config, self).is_err() {
            return false;
        }
        self.baselines.retain(|scene, _| !request.dropped_scenes.contains_key(scene));
        for scene in request.configs().into_keys() {
            let replaces = |landed: Approval| landed.supersedes == self.baselines.get(scene).copied();
            if state.approval(approval, scene).is_some_and(replaces) {
                self.baselines.insert(scene.clone(), approval);
            }
        }
        true
    }
}
