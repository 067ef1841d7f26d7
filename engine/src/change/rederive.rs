//! Deriving an attempt's verdict again from its evidence.

use super::StepBody;
use crate::artifact::Stamp;
use crate::blob::Blobs;
use crate::check::{Baseline, Configured, RULES, Report, SceneCheck};
use crate::history::{Act, Body, State};

impl Act {
    /// For an attempt that `state` admits: each way in which it says something else than its evidence does.
    pub fn rederive(&self, state: State, blobs: &dyn Blobs) -> Option<Vec<String>> {
        let Body::Step(step @ StepBody { change, .. }) = &self.body else { return None };
        let (check, request) = (step.check()?, state.request(&state.change(*change)?));
        if !(1..=RULES).contains(&check.rules) {
            return Some(vec![format!(
                "it was judged by rules version {}, which this program does not know",
                check.rules
            )]);
        }
        let read = || {
            let configured =
                Configured::read(request.acceptance.clone(), false, blobs).map_err(|blocker| blocker.message)?;
            Ok::<_, String>((configured, Report::read(&blobs.get(&check.report)?)?))
        };
        let (configured, report) = match read() {
            Ok(both) => both,
            Err(problem) => return Some(vec![format!("its evidence cannot be read: {problem}")]),
        };
        // Ids and times play no part in a verdict.
        let stamp = Stamp { time: self.time, nonce: self.clone.clone() };
        let disagreement = |(name, scene): (_, &crate::history::CheckedScene)| {
            let baseline = Baseline {
                captured: state.kept(scene.baseline?, name)?,
                approval: scene.approval.and_then(|act| state.approval(act, name)),
            };
            let derived = request.terms(&configured, name, &baseline, blobs).map(|terms| {
                let (whole_page, alias, candidate) = (request.whole_page, &check.alias, Ok(scene.capture.as_ref()?));
                let judged = SceneCheck {
                    scene: name,
                    rules: check.rules,
                    whole_page,
                    alias,
                    baseline: Ok(&baseline),
                    candidate,
                    terms: &terms,
                    clauses: &[],
                };
                Some(judged.run(blobs, &stamp).record.status)
            });
            match derived {
                Ok(Some(status)) if status != scene.status => {
                    Some(format!("{name} is recorded as {}, but its evidence gives {status}", scene.status))
                }
                Ok(_) if report.scene(name).is_none_or(|shown| shown.result.status != scene.status) => {
                    Some(format!("its stored result does not say that {name} is {}", scene.status))
                }
                Ok(_) => None,
                Err(problem) => Some(format!("the evidence of {name} cannot be read: {problem}")),
            }
        };
        Some(check.scenes.iter().filter_map(disagreement).collect())
    }
}
