//! Deciding the acts that follow a start. Each takes the change as the actor saw it, and fails if it has moved on.

use std::collections::BTreeMap;

use super::decider::Decider;
use crate::history::act::{Body, CheckBody, Coordination, Message, Move, StepBody, Verdict};
use crate::history::baseline::Baseline;
use crate::history::change::{Situation, known_change, review_request_id};
use crate::history::refusal::Refusal;
use crate::history::state::{Change, Stage};
use crate::history::workflow::{AttemptedScene, BINDINGS, Workflow};
use crate::judge::Terms;
use crate::judge::report::Report;
use crate::model::name::SceneName;
use crate::model::status::Rule;

impl Decider<'_> {
    /// Records a step, with a new revision of each workflow manifest that `edit` has brought up to date.
    pub(super) fn step(
        &mut self,
        change: &Change,
        step: Move,
        edit: impl Fn(&SceneName, &mut Workflow),
    ) -> Result<Change, Refusal> {
        let mut manifests = BTreeMap::new();
        for (scene, artifact) in self.state().manifests(change) {
            let previous: Workflow = artifact.read(self).map_err(Refusal::Evidence)?;
            let mut workflow = previous.revised(&self.stamp(scene.as_str()));
            edit(&scene, &mut workflow);
            manifests.insert(scene, workflow.store(&mut self.blobs));
        }
        let body = StepBody { change: change.id(), previous: change.revision, step, manifests };
        self.act(body.step.kind(), Body::Step(body))?;
        known_change(self.state(), change.id())
    }

    /// Makes this branch's checks use the change's scope. The config is never rewritten.
    pub fn activate(&mut self, change: &Change, replace: bool, now: Situation) -> Result<Change, Refusal> {
        let state = self.state();
        let time = self.time();
        let request = state.request(change);
        let displaced = if replace { state.active(&self.context.branch) } else { None };
        let displaced_request = displaced.as_ref().map(|other| state.request(other));
        let step = Move::Activate { replaces: displaced.as_ref().map(Change::id) };
        let activated = self.step(change, step, |scene, workflow| {
            workflow.note_activation(&request, displaced_request.as_ref(), scene, time);
        })?;
        // Drift is tested last, because a change that has landed has also drifted, and that says less.
        request.is_current(self.state(), now, None)?;
        Ok(activated)
    }

    /// Ends the activation on this branch, and brings back the change that it displaced, unless that one has ended too.
    pub fn restore(&mut self, change: &Change) -> Result<Change, Refusal> {
        let time = self.time();
        let restored = self.step(change, Move::Restore {}, |_, workflow| workflow.note_restoration(time))?;
        let has_ended = |other: &Change| other.stage() == Stage::Abandoned || other.amended_as.is_some();
        if let Some(displaced) = self.state().active(&self.context.branch).filter(has_ended) {
            self.restore(&displaced)?;
        }
        Ok(restored)
    }

    /// Records a check as the next attempt. `judged` has each scene's baseline and terms.
    pub fn attempt(
        &mut self,
        change: &Change,
        check: CheckBody,
        report: &Report,
        judged: &BTreeMap<&SceneName, (&Baseline, &Terms)>,
        coordination: Option<&Coordination>,
    ) -> Result<Change, Refusal> {
        if let Some(lost) = report.scenes().iter().find(|scene| scene.result.candidate.is_none()) {
            let why = lost.result.blockers.first().map_or("", |blocker| &blocker.message);
            return Err(Rule::CandidateNotProduced.because(format!("{} was not captured ({why})", lost.scene)));
        }
        // A scene with bindings has a design, so its attempt may be part of a correction.
        let mut review_request_ids = BTreeMap::new();
        for (scene, manifest) in self.state().manifests(change) {
            if manifest.file(BINDINGS).is_some()
                && let Some((baseline, terms)) = judged.get(&scene)
                && let Ok(page) = baseline.observation(self)
                && let Some(id) = review_request_id(terms, &page)
            {
                review_request_ids.insert(scene, id);
            }
        }
        let attempted = |scene: &SceneName| {
            let (_, terms) = judged.get(scene)?;
            Some(AttemptedScene {
                status: check.status,
                capture: check.scenes.get(scene)?.capture.as_ref()?,
                result: &report.scene(scene)?.result,
                terms,
                review_request_id: review_request_ids.get(scene),
                coordination,
            })
        };
        let time = self.time();
        let step = Move::Attempt { check: check.clone().into(), coordination: coordination.cloned() };
        self.step(change, step, |scene, workflow| {
            if let Some(attempted) = attempted(scene) {
                workflow.note_attempt(attempted, time);
            }
        })
    }

    /// Decides about the latest attempt. Only abandoning is possible without a working copy that has not drifted.
    pub fn review(
        &mut self,
        change: &Change,
        decision: Verdict,
        message: Option<&Message>,
        now: Option<Situation>,
    ) -> Result<Change, Refusal> {
        let time = self.time();
        let step = Move::Review { attempt: change.last_attempt(), decision, message: message.cloned() };
        let reviewed = self.step(change, step, |_, workflow| workflow.note_review(decision, time))?;
        if let Some(now) = now {
            change.request_in_force(self.state(), now.lock).is_current(self.state(), now, None)?;
        }
        Ok(reviewed)
    }
}
