//! How a clause, a contract and a check can end, and the fixed codes of what can stop one.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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

/// `PASS` only if every clause passes and nothing is unexpected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Pass,
    Fail,
}

/// How one clause came out. Only `pass` lets an evaluation pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ClauseStatus {
    Pass,
    Fail,
    Unavailable,
    Conflict,
}

display_as_json!(Verdict, ClauseStatus);

impl ClauseStatus {
    /// Whether the clause neither holds nor fails.
    pub(crate) fn is_undecided(self) -> bool {
        matches!(self, Self::Unavailable | Self::Conflict)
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
    LogNotVerified,
    BaseNotFound,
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

/// The fixed code of a rule about annotations, changes or trust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    InvalidAnnotation,
    InvalidSelection,
    InvalidMaterializedReference,
    SourceMismatch,
    StaleParent,

    ScopeInvalid,
    ClauseInvalid,
    BaselineAliasMissing,
    ContractNotConfigured,
    ReferenceNotApproved,
    ReferenceInadequate,
    AnnotationSourceMismatch,
    IntentNotRepresented,
    BindingsInvalid,
    BindingCoverageIncomplete,
    BindingNotBound,
    Incomparable,

    ChangeNotFound,
    WorkflowSuperseded,
    WorkflowAccepted,
    WorkflowAbandoned,
    WorkflowLanded,
    ActivationNotConfigured,
    ActivationAlreadyRestored,
    ActivationRepeated,
    ActivationConflict,
    ActivationDisplaced,
    AcceptanceDrift,
    BaselineDrift,
    ReviewRequired,
    AttemptLimitReached,
    CandidateNotProduced,
    CheckScopeMismatch,
    CheckSuperseded,
    NoAttempts,
    InvalidTransition,
    AcceptanceRequiresPass,
    GovernanceRequiresAccepted,
    GovernanceAlreadyRecorded,
    GovernanceMismatch,
    UnsupportedContext,
    ContextMismatch,
    BoundedContextFailed,

    TrustInvalid,
    TrustRewritten,
    SigningFailed,
    SignatureRequired,
    ActorMismatch,
    UntrustedSigner,
    RoleRequired,
    SeparateReviewer,
    ChangeRequired,
}

display_as_json!(Rule);
