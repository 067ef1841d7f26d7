//! The part of a fidelity result that an agent can act on.

use serde::{Deserialize, Serialize};

use super::{Losses, MAX_REFERENCES, OmissionReason};
use crate::comparison::Comparability;
use crate::contract::Category;
use crate::reference::{Adequacy, BlockedBy, Fidelity, FidelityState, RequirementResult, RequirementStatus, Sides};

const MAX_MISMATCHES: usize = 15;

/// The requirements that are not met, and those that must stay met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FidelityProjection {
    #[serde(flatten)]
    pub sides: Sides,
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
        mismatches.sort_by_key(|result| {
            (!is_required(result), is_required(result) && result.status != RequirementStatus::Fail)
        });
        for dropped in losses.cut("fidelity-mismatches", &mut mismatches, MAX_MISMATCHES, is_required) {
            if is_required(&dropped) {
                losses.crowd_out(format!("fidelity-mismatch:{}", dropped.requirement_id), true);
            }
        }
        protected.retain(|result| matches!(result.category, Category::Protected | Category::Preserved));
        // With nothing left to correct, cutting the reminders loses nothing.
        let mut unrecorded = Losses::default();
        let account = if fidelity.state == FidelityState::Pass { &mut unrecorded } else { losses };
        account.cut("fidelity-protected-context", &mut protected, MAX_REFERENCES, |_| false);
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
