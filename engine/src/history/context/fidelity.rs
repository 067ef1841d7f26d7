//! The part of a fidelity result that an agent can act on.

use serde::{Deserialize, Serialize};

use super::losses::{Losses, MAX_REFERENCES, OmissionReason};
use crate::judge::comparison::Comparability;
use crate::judge::design::{
    Adequacy, BlockedBy, DesignAndPage, Fidelity, FidelityState, RequirementResult, RequirementStatus,
};
use crate::model::contract::Category;

const MAX_MISMATCHES: usize = 15;

/// The requirements that are not met, and those that must stay met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FidelityProjection {
    #[serde(flatten)]
    pub sides: DesignAndPage,
    pub adequacy: Adequacy,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compatibility: Option<Comparability>,
    pub state: FidelityState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<BlockedBy>,
    /// The most pressing first.
    pub mismatches: Vec<RequirementResult>,
    /// What passes, and must go on passing.
    pub protected_context: Vec<RequirementResult>,
}

pub(super) fn is_required(result: &RequirementResult) -> bool {
    result.category.binds(result.expected_dependent_mode)
}

impl FidelityProjection {
    pub(super) fn new(fidelity: &Fidelity, required: bool, losses: &mut Losses) -> Self {
        if let Some(detail) = fidelity.obstacle() {
            losses.omit("fidelity".into(), OmissionReason::UnsupportedOrUnavailable, required, Some(detail));
        }
        let (mut protected, mut mismatches): (Vec<_>, Vec<_>) =
            fidelity.requirement_results.iter().cloned().partition(|result| result.status == RequirementStatus::Pass);
        // Required ones that fail come first, then the other required ones, and then the rest.
        mismatches.sort_by_key(|result| match (is_required(result), result.status == RequirementStatus::Fail) {
            (true, true) => 0,
            (true, false) => 1,
            (false, _) => 2,
        });
        for dropped in losses.cut("fidelity-mismatches", &mut mismatches, MAX_MISMATCHES, is_required) {
            if is_required(&dropped) {
                losses.crowd_out(format!("fidelity-mismatch:{}", dropped.requirement_id), true);
            }
        }
        protected.retain(|result| matches!(result.category, Category::Protected | Category::Preserved));
        if fidelity.state == FidelityState::Pass {
            // With nothing left to correct, cutting the reminders loses nothing.
            protected.truncate(MAX_REFERENCES);
        } else {
            losses.cut("fidelity-protected-context", &mut protected, MAX_REFERENCES, |_| false);
        }
        Self {
            sides: fidelity.sides.clone(),
            adequacy: fidelity.adequacy.clone(),
            compatibility: fidelity.compatibility.clone(),
            state: fidelity.state,
            blocked_by: fidelity.blocked_by,
            mismatches,
            protected_context: protected,
        }
    }
}
