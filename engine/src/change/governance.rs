//! Recording on an accepted change an approval that was made separately.

use std::collections::BTreeMap;

use super::workflow::Pointer;
use super::{Change, Governance, Move};
use crate::contract::BaselineContract;
use crate::history::{Artifact, Decider, Kind, KnownReference, Refusal, Rule};
use crate::id::ActId;
use crate::path::RelativePath;
use crate::project::{Lock, SceneName};

impl Decider<'_> {
    /// Records the approvals that the lock file has gained since the change was started.
    pub fn govern_locked(&mut self, change: &Change, lock: Option<&Lock>) -> Result<Change, Refusal> {
        let state = self.state();
        let (request, locked) = (state.request(change), lock.into_iter().flat_map(|lock| &lock.baselines));
        let newer = locked
            .filter(|(scene, act)| request.scenes.get(*scene).is_some_and(|frozen| frozen.approval != Some(**act)));
        let approved: Vec<_> =
            newer.filter_map(|(scene, act)| Some((*act, state.approval(*act, scene)?.contract))).collect();
        self.govern_baseline(change, &approved)
    }

    /// Records the `approve-baseline` that wrote `folder`. There is none for a folder outside the project.
    pub fn govern_contract(&mut self, change: &Change, folder: Option<&RelativePath>) -> Result<Change, Refusal> {
        let output = folder
            .and_then(|folder| self.state().output(folder))
            .filter(|output| output.kind == Kind::ApproveBaseline)
            .ok_or_else(|| Rule::GovernanceMismatch.because("the log has no `approve-baseline` of that folder"))?;
        self.govern_baseline(change, &[(output.act, output.artifact)])
    }

    /// Records baseline contracts that were approved separately, each with its act. All must be of accepted captures.
    fn govern_baseline(&mut self, change: &Change, approved: &[(ActId, Artifact)]) -> Result<Change, Refusal> {
        change.may_govern(Governance::BaselineApproval)?;
        let (mut approvals, mut contracts) = (Vec::new(), BTreeMap::new());
        for (act, artifact) in approved {
            let source = artifact.read::<BaselineContract>(self).map_err(Refusal::Evidence)?.source_observation;
            let is_of = |scene: &&SceneName| {
                let accepted = change.last_attempt().and_then(|attempt| self.state().kept(attempt, scene));
                accepted.is_some_and(|it| {
                    (&it.capture.observation_id, &it.capture.request_id) == (&source.observation_id, &source.request_id)
                })
            };
            let scene = change.attempts.iter().flat_map(|attempt| attempt.statuses.keys()).find(is_of);
            let mismatch = || {
                Rule::GovernanceMismatch
                    .because(format!("approval {} is not of the accepted attempt's capture", act.short()))
            };
            contracts.insert(scene.ok_or_else(mismatch)?.clone(), artifact.clone());
            approvals.extend((!approvals.contains(act)).then_some(*act));
        }
        if approvals.is_empty() {
            return Err(Rule::GovernanceMismatch.because("no baseline has been approved since the change was started"));
        }
        let step = Move::Govern { kind: Governance::BaselineApproval, approvals };
        self.step(change, step, |scene, workflow| workflow.approved(contracts.get(scene)))
    }

    /// Records that a successor of the change's design was approved.
    pub fn govern_reference(&mut self, change: &Change, known: &KnownReference) -> Result<Change, Refusal> {
        let (kind, request) = (Governance::ExternalReferenceApproval, self.state().request(change));
        change.may_govern(kind)?;
        let mut designs = request.scopes().filter_map(|(_, scope)| scope.design.as_ref());
        if known.body.approves.is_none() || !designs.any(|design| Some(&design.id) == known.body.supersedes.as_ref()) {
            let problem =
                format!("reference {} is not an approval that supersedes the change's design", known.body.id.short());
            return Err(Rule::GovernanceMismatch.because(problem));
        }
        self.step(change, Move::Govern { kind, approvals: vec![known.act] }, |_, workflow| {
            if workflow.scope.approved_reference.is_some() {
                let pointer = Pointer::new(&known.body.id, &known.body.artifact.path);
                workflow.governance_results.get_or_insert_default().external_reference_approval = Some(pointer);
            }
        })
    }
}
