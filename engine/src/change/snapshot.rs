//! What a workflow manifest keeps of an attempt's check.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::workflow::Pointer;
use crate::check::{CheckResult, Status, Terms};
use crate::id::ArtifactId;
use crate::reference::FidelityState;

const MAX_LISTED: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Snapshot {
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

impl Snapshot {
    pub(super) fn new(
        status: Status,
        [baseline, candidate]: [&ArtifactId; 2],
        result: &CheckResult,
        terms: &Terms,
    ) -> Self {
        let (contract, design) = (&result.contract, &result.reference);
        let mut blockers: Vec<_> =
            result.blockers.iter().map(|blocker| (blocker.code.to_string(), blocker.message.clone())).collect();
        blockers.dedup_by(|later, earlier| later.0 == earlier.0);
        let (blocker_codes, blocker_reasons) = blockers.iter().take(MAX_LISTED).cloned().unzip();
        Self {
            status,
            baseline_observation_id: baseline.clone(),
            candidate_observation_id: candidate.clone(),
            comparison: result
                .comparison
                .persisted
                .as_ref()
                .map(|it| Pointer::new(&it.comparison_id, &it.artifact_path)),
            contract_evaluation: contract
                .persisted
                .as_ref()
                .map(|it| Pointer::new(&it.evaluation_id, &it.artifact_path)),
            active_baseline_contract_id: terms
                .contracts
                .as_ref()
                .map(|contracts| contracts.baseline.baseline_id.clone()),
            active_change_contract_id: terms.contracts.as_ref().map(|contracts| contracts.change.contract_id.clone()),
            external_reference_id: design.evaluated.as_ref().map(|measured| measured.reference_id.clone()),
            reference_fidelity_state: design.evaluated.as_ref().map(|measured| measured.fidelity_state),
            failed_clause_ids: contract.failed_clauses.iter().map(|problem| problem.clause_id.clone()).collect(),
            unavailable_clause_ids: contract
                .unavailable_clauses
                .iter()
                .map(|problem| problem.clause_id.clone())
                .collect(),
            failed_reference_requirement_ids: design
                .failed_requirements
                .iter()
                .map(|it| it.requirement_id.clone())
                .collect(),
            unavailable_reference_requirement_ids: design
                .unavailable_requirements
                .iter()
                .map(|it| it.requirement_id.clone())
                .collect(),
            unexpected_change_count: contract.unexpected_changes.len(),
            blocker_codes,
            blocker_reasons,
            truncated: result.limits.truncated || blockers.len() < result.blockers.len(),
        }
    }
}
