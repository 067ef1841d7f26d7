//! Recording on an accepted change an approval that was made separately.

use std::collections::BTreeMap;

use super::decider::Decider;
use crate::history::act::{Governance, Kind, Move};
use crate::history::refusal::Refusal;
use crate::history::state::{Captured, Change, KnownReference, State};
use crate::model::contract::BaselineContract;
use crate::model::id::ActId;
use crate::model::name::SceneName;
use crate::model::path::RelativePath;
use crate::model::project::Lock;
use crate::model::status::Rule;
use crate::model::view::Artifact;

impl Decider<'_> {
    /// Records the approvals that the lock file has gained since the change was started.
    pub fn govern_locked(&mut self, change: &Change, lock: Option<&Lock>) -> Result<Change, Refusal> {
        let request = self.state().request(change);
        let mut approved = Vec::new();
        for (scene, &act) in lock.iter().flat_map(|lock| &lock.baselines) {
            let is_newer = request.new_scenes.contains_key(scene)
                || request.scenes.get(scene).is_some_and(|frozen| frozen.approval != Some(act));
            if is_newer && let Some(approval) = self.state().approval(act, scene) {
                approved.push((act, approval.contract));
            }
        }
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
        let mut approvals = Vec::new();
        let mut contracts = BTreeMap::new();
        for (act, artifact) in approved {
            let contract: BaselineContract = artifact.read(self).map_err(Refusal::Evidence)?;
            let Some(scene) =
                change.attempted_scenes().find(|scene| is_of_attempt(self.state(), &contract, change, scene))
            else {
                let fact = format!("approval {} is not of the accepted attempt's capture", act.short());
                return Err(Rule::GovernanceMismatch.because(fact));
            };
            contracts.insert(scene.clone(), artifact.clone());
            if !approvals.contains(act) {
                approvals.push(*act);
            }
        }
        if approvals.is_empty() {
            return Err(Rule::GovernanceMismatch.because("no baseline has been approved since the change was started"));
        }
        let step = Move::Govern { kind: Governance::BaselineApproval, approvals };
        self.step(change, step, |scene, workflow| workflow.note_baseline_approval(contracts.get(scene)))
    }

    /// Records that a successor of the change's design was approved.
    pub fn govern_reference(&mut self, change: &Change, known: &KnownReference) -> Result<Change, Refusal> {
        let kind = Governance::ExternalReferenceApproval;
        change.may_govern(kind)?;
        let request = self.state().request(change);
        let is_successor = request.designs().any(|design| known.body.supersedes.as_ref() == Some(&design.id));
        if known.body.approves.is_none() || !is_successor {
            let problem =
                format!("reference {} is not an approval that supersedes the change's design", known.body.id.short());
            return Err(Rule::GovernanceMismatch.because(problem));
        }
        let step = Move::Govern { kind, approvals: vec![known.act] };
        self.step(change, step, |_, workflow| workflow.note_design_approval(&known.body))
    }
}

/// Whether a contract was made of this scene's capture in the latest attempt.
fn is_of_attempt(state: State, contract: &BaselineContract, change: &Change, scene: &SceneName) -> bool {
    let Some(Captured { capture, .. }) = state.attempted_capture(change, scene) else { return false };
    let source = &contract.source_observation;
    capture.observation_id == source.observation_id && capture.request_id == source.request_id
}
