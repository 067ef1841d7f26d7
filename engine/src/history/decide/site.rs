//! Each scene as a change finds it when it starts.

use super::decider::Decider;
use crate::history::act::{FrozenScene, SceneScope};
use crate::history::baseline::Baseline;
use crate::history::change::{Situation, StartRequest};
use crate::history::refusal::Refusal;
use crate::judge::contracts::BaselinePage;
use crate::model::bounded::listed;
use crate::model::name::SceneName;
use crate::model::observation::Observation;
use crate::model::project::Config;
use crate::model::status::Rule;
use crate::model::target::{Target, Targets};

/// A scene as a change finds it.
pub(super) struct Site<'a> {
    pub name: &'a SceneName,
    pub baseline: Baseline,
    /// The baseline's observation, in which the request's new targets are absent.
    pub page: Observation,
}

impl Decider<'_> {
    /// The baseline of every scene that is not new. A change cannot start while a check of any would be blocked.
    pub(super) fn sites<'a>(&self, request: &StartRequest, now: Situation<'a>) -> Result<Vec<Site<'a>>, Refusal> {
        let pages = &request.pages;
        let is_dropped = |name: &SceneName| pages.dropped.iter().any(|page| name.is_of(page));
        let has_left = |name: &&SceneName| !now.config.scenes.contains_key(*name) && !is_dropped(name);
        if let Some(name) = now.lock.baselines.keys().find(has_left) {
            return Err(unready(format!("{name} has a baseline, but has left the config")));
        }
        let old = now.config.scenes.keys().filter(|name| !pages.new_names().any(|page| name.is_of(page)));
        old.map(|name| self.site(name, &request.targets, now)).collect()
    }

    fn site<'a>(&self, name: &'a SceneName, added: &Targets, now: Situation) -> Result<Site<'a>, Refusal> {
        let Situation { config, lock, .. } = now;
        let baseline = Baseline::resolve_default(self.state(), config, lock, name);
        let baseline = baseline.map_err(|blocker| unready(format!("{name}: {}", blocker.message)))?;
        if config.sees_whole_page() {
            if baseline.approval.is_none() {
                return Err(unready(format!("the baseline of {name} is not approved")));
            }
            let keys = config.scenes[name].drift(&baseline.captured.capture.config);
            if !keys.is_empty() {
                return Err(unready(format!(
                    "the config of {name} has changed since it was approved ({})",
                    listed(keys)
                )));
            }
        }
        let observation = baseline.observation(self).map_err(|blocker| Refusal::Evidence(blocker.message))?;
        let known = &observation.request_config.targets;
        let is_taken = |new: &&Target| new.name.is_page() || known.get(&new.name).is_some_and(|old| old != *new);
        if let Some(Target { name: taken, .. }) = added.iter().find(is_taken) {
            let problem = format!("in {name}, `{taken}` stands for something else already; choose another name");
            return Err(Rule::ScopeInvalid.because(problem));
        }
        let page = observation
            .with_absent(added)
            .map_err(|problem| Rule::ScopeInvalid.because(format!("{name}: {problem}")))?;
        Ok(Site { name, page, baseline })
    }
}

impl Site<'_> {
    pub(super) fn baseline_page(&self) -> BaselinePage {
        self.baseline.page(self.name, self.page.clone())
    }

    pub(super) fn frozen(
        &self,
        config: &Config,
        added: &Targets,
        scope: Option<SceneScope>,
    ) -> Result<FrozenScene, Refusal> {
        let Self { name, baseline, .. } = self;
        let scene =
            config.scenes[*name].following(&baseline.captured.capture.config, config.sees_whole_page()).recorded();
        Ok(FrozenScene {
            config: scene.adding(added).map_err(|problem| Rule::ScopeInvalid.because(format!("{name}: {problem}")))?,
            baseline: baseline.captured.act,
            approval: baseline.approval_act(),
            scope,
        })
    }
}

fn unready(problem: String) -> Refusal {
    Rule::BaselineAliasMissing.because(problem)
}
