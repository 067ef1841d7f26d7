//! The evidence that a context is made from.

use super::Sources;
use crate::bounded::NonEmpty;
use crate::check::SceneReport;
use crate::comparison::Comparison;
use crate::contract::{BaselineContract, ChangeContract, Clause, ClauseResult, Evaluation};
use crate::observation::Observation;
use crate::reference::Fidelity;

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
        let sides = Some((self.before.map(|before| &before.observation_id), &self.current.observation_id));
        let compared = self.comparison.map(|c| (Some(&c.before.source.observation_id), &c.after.source.observation_id));
        let belongs = |evaluation: &Evaluation| {
            Some((Some(&evaluation.before.observation_id), &evaluation.after.observation_id)) == sides
                && Some(&evaluation.comparison_id) == self.comparison.map(|comparison| &comparison.comparison_id)
                && Some(&evaluation.contracts.baseline_id)
                    == self.baseline_contract.map(|contract| &contract.baseline_id)
                && Some(&evaluation.contracts.contract_id) == self.change_contract.map(|contract| &contract.contract_id)
        };
        if compared.is_some() && compared != sides {
            Err("a comparison needs the two observations that it is of".into())
        } else if !self.evaluation.is_none_or(belongs) {
            Err("an evaluation needs the observations, the comparison and the contracts that it is of".into())
        } else if self
            .fidelity
            .is_some_and(|fidelity| fidelity.sides.candidate_observation_id != self.current.observation_id)
        {
            Err("the fidelity result is of another observation".into())
        } else {
            Ok(())
        }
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
