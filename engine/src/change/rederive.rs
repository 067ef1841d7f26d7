//! Deriving an attempt's verdict again from its evidence.

use std::collections::BTreeMap;

use super::{StartBody, StepBody};
use crate::artifact::Stamp;
use crate::blob::Blobs;
use crate::check::{Baseline, Configured, RULES, Report, SceneCheck, Status};
use crate::history::{Act, Body, CheckBody, CheckedScene, State};
use crate::project::SceneName;

/// An attempt, with all that it needs of the state. It can be judged later, and on any thread.
pub struct Rederivation {
    check: CheckBody,
    request: StartBody,
    baselines: BTreeMap<SceneName, Baseline>,
    stamp: Stamp,
}

impl Act {
    /// Nothing, unless it is an attempt. `state` must admit it.
    pub fn rederivation(&self, state: State) -> Option<Rederivation> {
        let Body::Step(step @ StepBody { change, .. }) = &self.body else { return None };
        let (check, request) = (step.check()?.clone(), state.request(&state.change(*change)?));
        let baseline = |(name, scene): (&SceneName, &CheckedScene)| {
            let approval = scene.approval.and_then(|act| state.approval(act, name));
            Some((name.clone(), Baseline { captured: state.kept(scene.baseline?, name)?, approval }))
        };
        let baselines = check.scenes.iter().filter_map(baseline).collect();
        // Ids and times play no part in a verdict.
        Some(Rederivation { check, request, baselines, stamp: Stamp { time: self.time, nonce: self.clone.clone() } })
    }
}

impl Rederivation {
    /// Each way in which the attempt says something else than its evidence does.
    pub fn disagreements(&self, blobs: &dyn Blobs) -> Vec<String> {
        let check = &self.check;
        if !(1..=RULES).contains(&check.rules) {
            return vec![format!("it was judged by rules version {}, which this program does not know", check.rules)];
        }
        let read = || Ok::<_, String>((self.configured(blobs)?, Report::read(&check.report, blobs)?));
        let (configured, report) = match read() {
            Ok(both) => both,
            Err(problem) => return vec![format!("its evidence cannot be read: {problem}")],
        };
        let disagreement = |(name, baseline): (&SceneName, _)| {
            let recorded = check.scenes[name].status;
            match self.status(check.rules, name, baseline, &configured, blobs) {
                Ok(Some(status)) if status != recorded => {
                    Some(format!("{name} is recorded as {recorded}, but its evidence gives {status}"))
                }
                Ok(_) if report.scene(name).is_none_or(|shown| shown.result.status != recorded) => {
                    Some(format!("its stored result does not say that {name} is {recorded}"))
                }
                Ok(_) => None,
                Err(problem) => Some(format!("the evidence of {name} cannot be read: {problem}")),
            }
        };
        self.baselines.iter().filter_map(disagreement).collect()
    }

    /// Each scene that passed only because the attempt names earlier rules. Whoever records it chooses those.
    pub fn outdated_passes(&self, blobs: &dyn Blobs) -> Vec<String> {
        let rules = self.check.rules;
        let Some(Ok(configured)) = (rules < RULES).then(|| self.configured(blobs)) else { return Vec::new() };
        let passed = self.baselines.iter().filter(|(name, _)| self.check.scenes[*name].status == Status::Pass);
        let outdated = |(name, baseline)| {
            let today = self.status(RULES, name, baseline, &configured, blobs).ok()??;
            (today != Status::Pass)
                .then(|| format!("{name} passed under rules version {rules}, and is {today} under version {RULES}"))
        };
        passed.filter_map(outdated).collect()
    }

    fn configured(&self, blobs: &dyn Blobs) -> Result<Configured, String> {
        Configured::read(self.request.acceptance.clone(), false, blobs).map_err(|blocker| blocker.message)
    }

    /// Nothing for a scene that was not captured.
    fn status(
        &self,
        rules: u32,
        scene: &SceneName,
        baseline: &Baseline,
        configured: &Configured,
        blobs: &dyn Blobs,
    ) -> Result<Option<Status>, impl std::fmt::Display> {
        self.request.terms(configured, scene, baseline, blobs).map(|terms| {
            let judged = SceneCheck {
                scene,
                rules,
                whole_page: self.request.whole_page,
                alias: &self.check.alias,
                baseline: Ok(baseline),
                candidate: Ok(self.check.scenes[scene].capture.as_ref()?),
                terms: &terms,
                clauses: &[],
            };
            Some(judged.run(blobs, &self.stamp).record.status)
        })
    }
}
