//! What keeps a scene from passing although its page is as its terms say: nobody has reviewed those terms.

use observer_engine::history::change::Situation;
use observer_engine::history::gate::{Ruling, awaited};
use observer_engine::history::{Baseline, State};
use observer_engine::judge::SceneOutcome;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::capture::Capture;
use observer_engine::model::status::Status;

/// The reasons of one check.
#[derive(Default)]
pub(super) struct Unreviewed {
    pub ruling: Ruling,
    /// Holds for each scene that differs from its baseline.
    of_changed_scenes: Option<String>,
}

impl Unreviewed {
    pub fn of_gate(ruling: Ruling) -> Self {
        Self { ruling, of_changed_scenes: None }
    }

    /// A plain check in CI must not pass a pull request on the author's own word, if the policy demands a review.
    pub fn in_ci(state: State, now: Situation, branch: &NonEmpty) -> Self {
        let mut unreviewed = Self::default();
        if !state.trust().policy.demands_review() {
            return unreviewed;
        }
        let objections = &mut unreviewed.ruling.objections;
        for (scene, act) in now.lock.baselines.iter().filter(|(scene, _)| now.config.scenes.contains_key(*scene)) {
            if state.approval(*act, scene).is_some_and(|approval| !now.configured.is_approved_with(&approval)) {
                objections.insert(scene.clone(), "the `acceptance` block is not the one that was approved".into());
            }
        }
        if let Some(change) = state.active(branch) {
            let reason = format!("in CI, change {} excuses nothing until it has landed", change.id().short());
            objections.extend(state.request(&change).dropped_scenes.into_keys().map(|scene| (scene, reason.clone())));
            unreviewed.ruling.remarks.extend(awaited(state, branch, now.lock));
            unreviewed.of_changed_scenes = Some(reason);
        }
        unreviewed
    }

    /// Makes the outcome `REVIEW_REQUIRED` at best, if there is a reason to.
    pub fn hold_back(&self, outcome: &mut SceneOutcome, baseline: Option<&Baseline>) {
        let look = |capture: &Capture| (capture.snapshot, capture.picture());
        let has_changed = outcome.record.capture.as_ref().map(look) != baseline.map(|it| look(&it.captured.capture));
        let is_excused = has_changed && outcome.record.status == Status::Pass;
        let own = self.ruling.objections.get(&outcome.report.scene);
        if let Some(reason) = own.or(self.of_changed_scenes.as_ref().filter(|_| is_excused)) {
            outcome.report.review.push(reason.clone());
            outcome.record.status = outcome.record.status.max(Status::ReviewRequired);
            outcome.report.result.status = outcome.record.status;
        }
    }
}
