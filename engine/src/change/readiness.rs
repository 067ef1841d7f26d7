//! Whether a working copy still is what a change froze, and what then judges each scene.

use super::{SceneScope, StartBody};
use crate::blob::Blobs;
use crate::bounded::listed;
use crate::check::{Baseline, Configured, Contracts, Terms};
use crate::contract::Accounting;
use crate::history::{Refusal, Rule, State};
use crate::observation::Origin;
use crate::project::{Alias, Config, Lock, SceneName};
use crate::reference::Design;

/// What the files of a working copy say now.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub config: &'a Config,
    pub lock: &'a Lock,
    pub configured: &'a Configured,
}

impl StartBody {
    /// Tests that nothing has been loosened or moved. `origin` is where a capture would come from, if that matters.
    pub fn is_current(&self, state: State, now: Situation, origin: Option<&Origin>) -> Result<(), Refusal> {
        let drift = |what: String| Err(Rule::AcceptanceDrift.because(format!("since the change was started, {what}")));
        let gone = self.scenes.keys().filter(|name| !now.config.scenes.contains_key(*name));
        let others: Vec<_> =
            gone.chain(now.config.scenes.keys().filter(|name| !self.scenes.contains_key(*name))).collect();
        if !others.is_empty() {
            return drift(format!("the config has lost or gained {}", listed(others)));
        }
        for (name, frozen) in &self.scenes {
            let keys = now.config.scenes[name].following(&frozen.config, self.whole_page).drift(&frozen.config);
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

    /// Tests that its scope may judge a check against `alias`, with the origin that `--base-url` gives, if any.
    pub fn may_judge(
        &self,
        state: State,
        now: Situation,
        (alias, flagged): (&Alias, Option<&Origin>),
        is_attempt: bool,
    ) -> Result<(), Refusal> {
        if *alias != now.config.default_baseline {
            return Err(Rule::BaselineDrift.because(format!("`{alias}` is not the baseline of the active change")));
        }
        // A plain check may look at a preview, and its result says so. An attempt may not.
        let origin = flagged.map_or(Some(self.default_origin(now.config)), |origin| is_attempt.then_some(origin));
        self.is_current(state, now, origin)
    }

    /// Where a check without `--base-url` captures from.
    pub fn default_origin<'a>(&'a self, config: &'a Config) -> &'a Origin {
        if self.own_origin { &self.origin } else { &config.origin }
    }

    pub(crate) fn baselines_stand(&self, state: State, config: &Config, lock: &Lock) -> Result<(), Refusal> {
        let moved = |name: &&SceneName| {
            let now = Baseline::resolve(state, config, lock, &config.default_baseline, name).ok();
            let now = now.map(|baseline| (baseline.captured.act, baseline.approval.map(|approval| approval.act)));
            now.is_none() || now != self.scenes.get(*name).map(|frozen| (frozen.baseline, frozen.approval))
        };
        match self.scenes.keys().chain(lock.baselines.keys()).find(moved) {
            Some(name) => {
                Err(Rule::BaselineDrift
                    .because(format!("the baseline of {name} has moved since the change was started")))
            }
            None => Ok(()),
        }
    }

    /// The change's own contracts and design, on top of the `acceptance` block that it froze.
    pub fn terms(
        &self,
        configured: &Configured,
        scene: &SceneName,
        baseline: &Baseline,
        blobs: &dyn Blobs,
    ) -> Result<Terms, String> {
        let mut terms = configured.written(scene, Some(baseline));
        if self.scopes().any(|(_, scope)| scope.change_contract.is_some()) {
            terms.contracts = None;
        }
        let Some(scope) = self.scenes.get(scene).and_then(|frozen| frozen.scope.as_ref()) else { return Ok(terms) };
        Ok(Terms {
            configured: true,
            contracts: scope.contracts(blobs)?.or(terms.contracts),
            design: scope.design(blobs)?.map(Ok).or(terms.design),
            ..terms
        })
    }
}

impl SceneScope {
    fn contracts(&self, blobs: &dyn Blobs) -> Result<Option<Contracts>, String> {
        let Some((baseline, change)) = self.baseline_contract.as_ref().zip(self.change_contract.as_ref()) else {
            return Ok(None);
        };
        let (accounting, approved) = (self.accounting, self.accounting == Accounting::ChangeClauses);
        Ok(Some(Contracts { baseline: baseline.read(blobs)?, change: change.read(blobs)?, accounting, approved }))
    }

    fn design(&self, blobs: &dyn Blobs) -> Result<Option<Design>, String> {
        self.design
            .as_ref()
            .map(|frozen| Design::new(frozen.artifact.read(blobs)?, frozen.bindings.clone()))
            .transpose()
    }

    /// Whether it asks for or permits anything, and does not only protect.
    pub fn changes_something(&self) -> bool {
        self.design.is_some() || self.clauses.iter().any(|clause| !clause.purpose.guards())
    }
}
