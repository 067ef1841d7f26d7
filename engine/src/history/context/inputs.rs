//! The evidence that a context is made from.

use serde::{Deserialize, Serialize};

use crate::judge::comparison::Comparison;
use crate::judge::contracts::{ClauseResult, Evaluation};
use crate::judge::design::Fidelity;
use crate::judge::report::SceneReport;
use crate::model::bounded::NonEmpty;
use crate::model::contract::{BaselineContract, ChangeContract, Clause};
use crate::model::id::ArtifactId;
use crate::model::observation::Observation;
use crate::model::sides::Sides;

/// The evidence that a context is made from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub current: &'a Observation,
    pub focus: &'a [NonEmpty],
    pub before: Option<&'a Observation>,
    pub comparison: Option<&'a Comparison>,
    pub baseline_contract: Option<&'a BaselineContract>,
    pub change_contract: Option<&'a ChangeContract>,
    pub evaluation: Option<&'a Evaluation>,
    pub fidelity: Option<&'a Fidelity>,
    /// Whether the task depends on the fidelity having been evaluated.
    pub fidelity_required: bool,
    /// The check that these came from. It has the values that each clause found.
    pub report: Option<&'a SceneReport>,
}

impl<'a> Inputs<'a> {
    /// Only an observation. The caller fills in what else it has.
    pub fn of(current: &'a Observation) -> Self {
        Self {
            current,
            focus: &[],
            before: None,
            comparison: None,
            baseline_contract: None,
            change_contract: None,
            evaluation: None,
            fidelity: None,
            fidelity_required: true,
            report: None,
        }
    }

    /// Tests that they all are about the same observations.
    pub(super) fn check(&self) -> Result<(), String> {
        if let Some(comparison) = self.comparison {
            let compared =
                Sides::new(&comparison.before.source.observation_id, &comparison.after.source.observation_id);
            if !self.has_observations(compared) {
                return Err("a comparison needs the two observations that it is of".into());
            }
        }
        if self.evaluation.is_some_and(|evaluation| !self.has_all_of(evaluation)) {
            return Err("an evaluation needs the observations, the comparison and the contracts that it is of".into());
        }
        if self.fidelity.is_some_and(|fidelity| fidelity.sides.candidate_observation_id != self.current.observation_id)
        {
            return Err("the fidelity result is of another observation".into());
        }
        Ok(())
    }

    fn has_observations(&self, ids: Sides<&ArtifactId>) -> bool {
        self.before.is_some_and(|before| before.observation_id == *ids.before)
            && self.current.observation_id == *ids.after
    }

    fn has_all_of(&self, evaluation: &Evaluation) -> bool {
        self.has_observations(Sides::new(&evaluation.before.observation_id, &evaluation.after.observation_id))
            && self.comparison.is_some_and(|comparison| comparison.comparison_id == evaluation.comparison_id)
            && self.baseline_contract.is_some_and(|contract| contract.baseline_id == evaluation.contracts.baseline_id)
            && self.change_contract.is_some_and(|contract| contract.contract_id == evaluation.contracts.contract_id)
    }

    pub(super) fn sources(&self) -> Sources {
        let mut observation_ids: Vec<_> =
            self.before.into_iter().chain([self.current]).map(|side| side.observation_id.clone()).collect();
        observation_ids.sort();
        observation_ids.dedup();
        Sources {
            observation_ids,
            comparison_id: self.comparison.map(|comparison| comparison.comparison_id.clone()),
            comparison_request_id: self.comparison.map(|comparison| comparison.comparison_request_id.clone()),
            baseline_contract_id: self.baseline_contract.map(|contract| contract.baseline_id.clone()),
            change_contract_id: self.change_contract.map(|contract| contract.contract_id.clone()),
            evaluation_id: self.evaluation.map(|evaluation| evaluation.evaluation_id.clone()),
            evaluation_request_id: self.evaluation.map(|evaluation| evaluation.evaluation_request_id.clone()),
            reference_id: self.fidelity.map(|fidelity| fidelity.sides.reference_id.clone()),
            reference_request_id: self.fidelity.map(|fidelity| fidelity.sides.reference_request_id.clone()),
        }
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = Clause<'a>> + use<'a> {
        let of_baseline =
            self.baseline_contract.into_iter().flat_map(|contract| &contract.clauses).map(Clause::Baseline);
        of_baseline.chain(self.change_contract.into_iter().flat_map(|contract| &contract.clauses).map(Clause::Change))
    }

    pub(super) fn result(&self, clause: Clause) -> Option<&'a ClauseResult> {
        self.evaluation?.clause_results.iter().find(|result| result.clause_id == clause.id())
    }
}

/// The ids of the artifacts that a context was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sources {
    pub observation_ids: Vec<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison_request_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_contract_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change_contract_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation_request_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_request_id: Option<ArtifactId>,
}
