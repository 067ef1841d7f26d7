//! How a check can end, and what can keep it from a verdict.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::history::Rule;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    Pass,
    ReviewRequired,
    Fail,
    Blocked,
}

impl Status {
    /// 0 for `PASS`, 1 for `FAIL`, 2 for `REVIEW_REQUIRED` and 3 for `BLOCKED`.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::ReviewRequired => 2,
            Self::Blocked => 3,
        }
    }
}

/// The fixed code of what kept a check from a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BlockerCode {
    ProjectNotInitialized,
    AcceptanceConfigInvalid,
    ClauseInvalid,
    BaselineArtifactInvalid,
    BaselineAliasNotFound,
    BaselineAliasReserved,
    BaselineApprovalUnknown,
    BaselineConfigDrifted,
    BaselineSceneDropped,
    BaselineTargetDropped,
    CandidateCaptureFailed,
    ComparisonFailed,
    ComparisonIncomparable,
    TargetNotCompared,
    ContractEvaluationFailed,
    ContractEvidenceUnavailable,
    ReferenceNotApproved,
    ReferenceEvaluationFailed,
    ReferenceNotEvaluated,
    ReferenceEvidenceUnavailable,
    ProjectStateWriteFailure,
    /// A rule of the active change.
    #[serde(untagged)]
    Rule(Rule),
}

display_as_json!(Status, BlockerCode);

/// Something that makes a scene `BLOCKED`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Blocker {
    pub code: BlockerCode,
    pub message: String,
}

impl BlockerCode {
    /// A blocker with this code. The message names the way forward, if there is one.
    pub fn because(self, message: impl fmt::Display) -> Blocker {
        Blocker { code: self, message: message.to_string() }
    }
}
