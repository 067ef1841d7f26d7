//! Whether what a context holds will do for the task.

use serde::{Deserialize, Serialize};

use crate::judge::design::AdequacyStatus;

/// Whether what is left will do for the task, and if not, why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adequacy {
    pub state: AdequacyStatus,
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub code: ReasonCode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// Why a context is less than adequate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReasonCode {
    RequiredRuntimeTargetUnavailable,
    RequiredRuntimePropertyUnavailable,
    RequiredContractEvidenceUnavailable,
    RequiredEvidenceOmittedByBound,
    StaticCorrelationAmbiguous,
    StaticEvidenceUnavailable,
    RequiredSourceEvidenceTruncated,
    UnsupportedEvidenceVersion,
    ConsumerIncompatibility,
}

display_as_json!(ReasonCode);

impl Adequacy {
    /// Makes the state at least `state`. Each code is given once.
    pub(super) fn lower(&mut self, state: AdequacyStatus, code: ReasonCode, detail: &str) {
        self.state = self.state.max(state);
        if self.reasons.iter().all(|reason| reason.code != code) {
            self.reasons.push(Reason { code, detail: Some(detail.into()) });
        }
    }
}
