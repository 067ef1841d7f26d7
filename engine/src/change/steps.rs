//! Deciding the acts that follow a start. Each takes the change as the actor saw it, and fails if it has moved on.

use std::collections::BTreeMap;

use super::snapshot::Snapshot;
use super::workflow::{Activation, BINDINGS, Disposition, ObservationPointer, ReviewState, Selection, WorkflowAttempt};
use super::{Change, Coordination, Governance, Message, Move, Situation, StepBody, Verdict, Workflow};
use crate::check::{Baseline, Report, Terms};
use crate::history::{Batch, Body, CheckBody, Decider, Kind, Refusal, Rule, State};
use crate::id::{ActId, ArtifactId};
use crate::observation::Observation;
use crate::project::{Alias, Config, Lock, SceneName};
use crate::reference::correction::{Correction, attempt_id};

impl Decider<'_> {
    pub(super) fn changed(&self, id: ActId) -> Result<Change, Refusal> {
        self.state().change(id).ok_or(Refusal::Malformed("its change is not in the log"))
    }

    /// Records a step, with a new revision of each workflow manifest that `edit` has brought up to date.
    pub(super) fn step(
        &mut self,
        change: &Change,
        step: Move,
        edit: impl Fn(&SceneName, &mut Workflow),
    ) -> Result<Change, Refusal> {
        let mut manifests = BTreeMap::new();
        for (scene, artifact) in self.state().manifests(change) {
            let mut workflow =
                artifact.read::<Workflow>(self).map_err(Refusal::Evidence)?.revised(&self.stamp(scene.as_str()));
            edit(&scene, &mut workflow);
            manifests.insert(scene, workflow.store(&mut self.blobs));
        }
        self.act(
            step.kind(),
            Body::Step(StepBody { change: change.id(), previous: change.revision, step, manifests }),
        )?;
        self.changed(change.id())
    }

    /// Makes this branch's checks use the change's scope. The config is never rewritten.
    pub fn activate(&mut self, change: &Change, replace: bool, now: Situation) -> Result<Change, Refusal> {
        let (state, activated_at) = (self.state(), self.stamp("").time);
        let (request, displaced) = (state.request(change), state.active(&self.context.branch).filter(|_| replace));
        let (earlier, written) = (displaced.as_ref().map(|other| state.request(other)), Selection::written(&request));
        let activated =
            self.step(change, Move::Activate { replaces: displaced.map(|other| other.id()) }, |scene, workflow| {
                let before = earlier.as_ref().map_or(written.clone(), |earlier| written.clone().under(earlier, scene));
                let after = written.clone().under(&request, scene);
                workflow.activation = Some(Activation { before, after, activated_at, restored_at: None });
            })?;
        request.is_current(self.state(), now, None).map(|()| activated)
    }

    /// Ends the activation on this branch, and brings back the change that it displaced.
    pub fn restore(&mut self, change: &Change) -> Result<Change, Refusal> {
        let time = self.stamp("").time;
        self.step(change, Move::Restore {}, |_, workflow| {
            workflow.activation.iter_mut().for_each(|it| it.restored_at = Some(time))
        })
    }

    /// Records a check as the next attempt. `judged` has each scene's baseline and terms.
    pub fn attempt(
        &mut self,
        change: &Change,
        (check, report): (CheckBody, &Report),
        judged: &BTreeMap<&SceneName, (&Baseline, &Terms)>,
        coordination: Option<&Coordination>,
    ) -> Result<Change, Refusal> {
        if let Some(lost) = report.scenes().iter().find(|scene| scene.result.candidate.is_none()) {
            let why = lost.result.blockers.first().map_or("", |blocker| &blocker.message);
            return Err(Rule::CandidateNotProduced.because(format!("{} was not captured ({why})", lost.scene)));
        }
        let (recorded_at, manifests) = (self.stamp("").time, self.state().manifests(change));
        let correction = |(scene, (baseline, terms)): (&&SceneName, &(&Baseline, &Terms))| {
            manifests.get(scene)?.file(BINDINGS)?;
            Some(((*scene).clone(), review_request_id(terms, &baseline.observation(self).ok()?)?))
        };
        let corrections: BTreeMap<_, _> = judged.iter().filter_map(correction).collect();
        let step = Move::Attempt { check: check.clone().into(), coordination: coordination.cloned() };
        self.step(change, step, |scene, workflow| {
            let capture = check.scenes.get(scene).and_then(|checked| checked.capture.as_ref());
            let (Some(capture), Some(report), Some((_, terms))) = (capture, report.scene(scene), judged.get(scene))
            else {
                return;
            };
            let sides = [&workflow.scope.baseline_observation.observation_id, &capture.observation_id];
            let attempt = WorkflowAttempt {
                visual_change_attempt_id: workflow.attempt_id(sides[1]),
                prior_visual_change_attempt_id: workflow
                    .attempts
                    .last()
                    .map(|prior| prior.visual_change_attempt_id.clone()),
                candidate_observation: ObservationPointer::of(&Alias::current(), capture),
                check: Snapshot::new(check.status, sides, &report.result, terms),
                reference_correction_attempt_id: corrections.get(scene).map(|review| attempt_id(review, sides[1])),
                coordination: coordination.cloned(),
                review: ReviewState { state: Disposition::Pending, decided_at: None },
                recorded_at,
            };
            workflow.attempts.push(attempt);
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
        let review = ReviewState { state: Disposition::Decided(decision), decided_at: Some(self.stamp("").time) };
        let step = Move::Review { attempt: change.last_attempt(), decision, message: message.cloned() };
        let reviewed = self.step(change, step, |_, workflow| {
            workflow.attempts.last_mut().into_iter().for_each(|last| last.review = review.clone())
        })?;
        now.iter()
            .try_for_each(|now| self.state().request(change).is_current(self.state(), *now, None))
            .map(|()| reviewed)
    }

    /// Approves the accepted captures, and records that on the change. A scene that nothing touched keeps its
    /// approval, so that work on other branches merges. The notes name the baseline clauses that were dropped.
    pub fn land(
        &mut self,
        change: &Change,
        message: Option<&Message>,
        config: &Config,
        lock: &Lock,
    ) -> Result<(Change, Vec<String>), Refusal> {
        change.may_govern(Governance::BaselineApproval)?;
        let (state, request) = (self.state(), self.state().request(change));
        request.baselines_stand(state, config, lock)?;
        let mut batch = Batch::new();
        for (name, frozen) in &request.scenes {
            let accepted = change.last_attempt().and_then(|attempt| state.kept(attempt, name));
            let accepted = accepted.ok_or(Refusal::Malformed("the accepted attempt lacks a capture"))?;
            let same = |before: crate::history::Captured| {
                before.capture.snapshot.is_some() && before.capture.snapshot == accepted.capture.snapshot
            };
            let touched = frozen.scope.as_ref().is_some_and(super::SceneScope::changes_something)
                || !state.kept(frozen.baseline, name).is_some_and(same)
                || request.acceptance.block.contract.is_some();
            batch.extend(touched.then(|| (name.clone(), accepted)));
        }
        let (mut notes, mut contracts, mut approval) = (Vec::new(), BTreeMap::new(), None);
        if !batch.is_empty() {
            let mut body = self.draft_approval(&config.default_baseline, lock, batch, &mut notes)?;
            (body.change, body.message) =
                (Some(change.id()), message.cloned().or_else(|| request.title.to_string().try_into().ok()));
            for (name, scene) in &mut body.scenes {
                scene.retires = Some(request.acceptance.digest());
                contracts.insert(name.clone(), scene.contract.clone());
            }
            approval = Some(self.act(Kind::Approve, Body::Approve(body))?);
        }
        let landed =
            self.step(change, Move::Land { approval }, |scene, workflow| workflow.approved(contracts.get(scene)))?;
        Ok((landed, notes))
    }
}

impl Lock {
    /// Adds a landing that was recorded elsewhere, or just before a crash, if the baselines are still those before it.
    pub fn catch_up(&mut self, state: State, change: &Change, config: &Config) -> bool {
        let (request, approval) = (state.request(change), change.landing.as_ref().and_then(|landing| landing.approval));
        let Some(act) = approval.filter(|_| request.baselines_stand(state, config, self).is_ok()) else { return false };
        self.baselines.extend(
            request.scenes.into_keys().filter(|scene| state.approval(act, scene).is_some()).map(|scene| (scene, act)),
        );
        true
    }
}

/// The id of the correction that these terms amount to, if they have both a design and contracts for this baseline.
pub(super) fn review_request_id(terms: &Terms, baseline: &Observation) -> Option<ArtifactId> {
    let (design, contracts) = (terms.design.as_ref()?.as_ref().ok()?, terms.contracts.as_ref()?);
    Correction { design, baseline, baseline_contract: &contracts.baseline, change_contract: &contracts.change }
        .review_request_id()
        .ok()
}
