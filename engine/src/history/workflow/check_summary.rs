//! What a workflow manifest keeps of an attempt's check.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pointer::Pointer;
use crate::judge::Terms;
use crate::judge::design::FidelityState;
use crate::judge::report::CheckResult;
use crate::model::id::ArtifactId;
use crate::model::sides::Sides;
use crate::model::status::Status;

const MAX_LISTED: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Snapshot")]
pub(super) struct CheckSummary {
    /// That of the whole attempt, so that one scene's manifest never shows a pass that another scene denies.
    pub status: Status,
    pub baseline_observation_id: ArtifactId,
    pub candidate_observation_id: ArtifactId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Pointer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contract_evaluation: Option<Pointer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_baseline_contract_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active_change_contract_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_reference_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_fidelity_state: Option<FidelityState>,
    pub failed_clause_ids: Vec<String>,
    pub unavailable_clause_ids: Vec<String>,
    pub failed_reference_requirement_ids: Vec<ArtifactId>,
    pub unavailable_reference_requirement_ids: Vec<ArtifactId>,
    pub unexpected_change_count: usize,
    pub blocker_codes: Vec<String>,
    pub blocker_reasons: Vec<String>,
    pub truncated: bool,
}

impl CheckSummary {
    pub(super) fn new(
        status: Status,
        observation_ids: Sides<&ArtifactId>,
        result: &CheckResult,
        terms: &Terms,
    ) -> Self {
        let CheckResult { comparison, contract, reference, .. } = result;
        let compared = comparison.persisted.as_ref();
        let evaluated = contract.persisted.as_ref();
        let measured = reference.evaluated.as_ref();
        let contracts = terms.contracts.as_ref();

        let mut blockers: Vec<_> = result.blockers.iter().collect();
        blockers.dedup_by_key(|blocker| blocker.code.to_string());
        let truncated = result.limits.truncated || blockers.len() < result.blockers.len();
        blockers.truncate(MAX_LISTED);
        Self {
            status,
            baseline_observation_id: observation_ids.before.clone(),
            candidate_observation_id: observation_ids.after.clone(),
            comparison: compared.and_then(|it| Some(Pointer::new(&it.comparison_id, it.artifact_path.as_ref()?))),
            contract_evaluation: evaluated
                .and_then(|it| Some(Pointer::new(&it.evaluation_id, it.artifact_path.as_ref()?))),
            active_baseline_contract_id: contracts.map(|contracts| contracts.baseline.baseline_id.clone()),
            active_change_contract_id: contracts.map(|contracts| contracts.change.contract_id.clone()),
            external_reference_id: measured.map(|measured| measured.reference_id.clone()),
            reference_fidelity_state: measured.map(|measured| measured.fidelity_state),
            failed_clause_ids: contract.failed_clauses.iter().map(|problem| problem.clause_id.clone()).collect(),
            unavailable_clause_ids: contract
                .unavailable_clauses
                .iter()
                .map(|problem| problem.clause_id.clone())
                .collect(),
            failed_reference_requirement_ids: reference
                .failed_requirements
                .iter()
                .map(|problem| problem.requirement_id.clone())
                .collect(),
            unavailable_reference_requirement_ids: reference
                .unavailable_requirements
                .iter()
                .map(|problem| problem.requirement_id.clone())
                .collect(),
            unexpected_change_count: contract.unexpected_changes.len(),
            blocker_codes: blockers.iter().map(|blocker| blocker.code.to_string()).collect(),
            blocker_reasons: blockers.iter().map(|blocker| blocker.message.clone()).collect(),
            truncated,
        }
    }
}
