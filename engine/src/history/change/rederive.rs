//! Deriving an attempt's verdict again from its evidence.

use std::collections::BTreeMap;

use crate::history::act::{Act, Body, CheckBody, StartBody};
use crate::history::baseline::{Baseline, Configured};
use crate::history::state::State;
use crate::judge::report::Report;
use crate::judge::{RULES, SceneCheck, commit_with_rules, judge_scene};
use crate::model::artifact::Stamp;
use crate::model::blob::Blobs;
use crate::model::id::Digest;
use crate::model::name::SceneName;
use crate::model::snapshot::Snapshot;
use crate::model::status::Status;

/// An attempt, with all that it needs of the state. It can be judged later, and on any thread.
pub struct Rederivation {
    check: CheckBody,
    request: StartBody,
    /// A new page has none.
    baselines: BTreeMap<SceneName, Option<Baseline>>,
    stamp: Stamp,
}

impl Act {
    /// Nothing, unless it is an attempt. `state` must admit it.
    pub fn rederivation(&self, state: State) -> Option<Rederivation> {
        let Body::Step(step) = &self.body else { return None };
        let check = step.check()?.clone();
        let request = state.request_as_logged(&state.change(step.change)?);
        let mut baselines = BTreeMap::new();
        for (name, scene) in &check.scenes {
            if let Some(captured) = scene.baseline.and_then(|act| state.kept(act, name)) {
                let approval = scene.approval.and_then(|act| state.approval(act, name));
                baselines.insert(name.clone(), Some(Baseline { captured, approval }));
            } else if request.new_scenes.contains_key(name) {
                baselines.insert(name.clone(), None);
            }
        }
        // Ids and times play no part in a verdict.
        let stamp = Stamp { time: self.time, nonce: self.clone.clone() };
        Some(Rederivation { check, request, baselines, stamp })
    }
}

/// What came of judging an attempt again.
#[derive(Debug, Default, PartialEq)]
pub struct Rederived {
    /// Each way in which the attempt says something else than its evidence does.
    pub disagreements: Vec<String>,
    /// Each status that names earlier rules, and that today's rules do not give. It is neither proved nor disproved.
    pub not_established: Vec<String>,
}

impl Rederivation {
    /// The blobs that judging it may read.
    pub fn evidence(&self) -> Vec<Digest> {
        let mut blobs = self.request.blobs();
        blobs.push(self.check.report);
        blobs.extend(self.check.captures().flat_map(|(_, capture)| capture.blobs()));
        for Baseline { captured, approval } in self.baselines.values().flatten() {
            blobs.extend(captured.capture.blobs());
            blobs.extend(approval.as_ref().and_then(|approval| approval.contract.manifest()));
        }
        blobs
    }

    /// Judges each scene by today's rules, whichever rules the attempt names.
    pub fn judge(&self, blobs: &dyn Blobs) -> Rederived {
        self.judge_scenes(blobs)
            .unwrap_or_else(|problem| Rederived { disagreements: vec![problem], not_established: Vec::new() })
    }

    fn judge_scenes(&self, blobs: &dyn Blobs) -> Result<Rederived, String> {
        let rules = self.check.rules;
        let earlier_commit = commit_with_rules(rules);
        if rules != RULES && earlier_commit.is_none() {
            return Err(format!("it was judged by rules version {rules}, which this program does not know"));
        }
        let unreadable = |problem: String| format!("its evidence cannot be read: {problem}");
        let configured = Configured::read(self.request.acceptance.clone(), false, blobs)
            .map_err(|blocker| unreadable(blocker.message))?;
        let report = Report::read(&self.check.report, blobs).map_err(unreadable)?;

        let mut rederived = Rederived::default();
        for (name, baseline) in &self.baselines {
            let recorded = self.check.scenes[name].status;
            let derived = match self.status(name, baseline.as_ref(), &configured, blobs) {
                Ok(derived) => derived.unwrap_or(recorded),
                Err(problem) => {
                    rederived.disagreements.push(format!("the evidence of {name} cannot be read: {problem}"));
                    continue;
                }
            };
            if derived != recorded {
                let Some(commit) = earlier_commit.filter(|_| !self.has_todays_evidence(name, blobs)) else {
                    let problem = format!("{name} is recorded as {recorded}, but its evidence gives {derived}");
                    rederived.disagreements.push(problem);
                    continue;
                };
                rederived.not_established.push(format!(
                    "{name} is recorded as {recorded} under rules version {rules}, and today's rules give {derived}; \
                     frontend-observer at commit {commit} can judge it by those rules"
                ));
            }
            if report.scene(name).is_none_or(|shown| shown.result.status != recorded) {
                rederived.disagreements.push(format!("its stored result does not say that {name} is {recorded}"));
            }
        }
        Ok(rederived)
    }

    /// No program with earlier rules could have made or read such a snapshot, so an attempt cannot hide behind them.
    fn has_todays_evidence(&self, scene: &SceneName, blobs: &dyn Blobs) -> bool {
        let digest = self.check.scenes[scene].capture.as_ref().and_then(|capture| capture.snapshot);
        let snapshot = digest.and_then(|digest| Snapshot::parse(&blobs.get(&digest).ok()?).ok());
        snapshot.is_some_and(|snapshot| snapshot.has_details())
    }

    /// Nothing for a scene that was not captured.
    fn status(
        &self,
        scene: &SceneName,
        baseline: Option<&Baseline>,
        configured: &Configured,
        blobs: &dyn Blobs,
    ) -> Result<Option<Status>, String> {
        let terms = self.request.terms(configured, scene, baseline, blobs)?;
        let Some(candidate) = &self.check.scenes[scene].capture else { return Ok(None) };
        let none = Baseline::of_new_page();
        let check = SceneCheck {
            scene,
            whole_page: self.request.whole_page,
            alias: &self.check.alias,
            baseline: baseline.map(Baseline::to_judge).ok_or(&none),
            candidate: Ok(candidate),
            terms: &terms,
            clauses: &[],
        };
        Ok(Some(judge_scene(&check, blobs, &self.stamp).record.status))
    }
}
