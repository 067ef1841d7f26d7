//! Why something may not be done. The engine states the fact, and its caller adds the way forward.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bounded::{NonEmpty, listed};
use crate::id::{ActId, Nonce};
use crate::observation::TargetName;
use crate::project::{Alias, SceneName};

/// Why a command cannot be decided, or an act cannot be admitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("the log belongs to project {log}, not to {other}")]
    OtherProject { log: Nonce, other: Nonce },
    #[error("`current` is reserved for the last check")]
    AliasReserved,
    #[error("the alias `{0}` already exists")]
    AliasExists(Alias),
    #[error("there is no capture named `{0}`")]
    UnknownAlias(Alias),
    #[error("this clone has no check on branch {0}")]
    NoCheck(NonEmpty),
    #[error("`{alias}` has no capture of {}", listed(scenes))]
    NotCaptured { alias: Alias, scenes: Vec<SceneName> },
    #[error("the config of {scene} has changed since it was captured ({})", listed(keys))]
    Outdated { scene: SceneName, keys: Vec<String> },
    #[error("in {scene}, no single element is known for {}", listed(targets))]
    Ambiguous { scene: SceneName, targets: Vec<TargetName> },
    #[error("act {} has no such capture of {scene}", act.short())]
    UnknownCapture { act: ActId, scene: SceneName },
    #[error("the evidence cannot be read: {0}")]
    Evidence(String),
    #[error("{0}")]
    Selection(String),
    /// Something was named by the start of its id.
    #[error("{}", if *.found == 0 { format!("no {what} has an id like {typed}") } else { format!("{found} {what}s have an id like {typed}, so give more digits") })]
    Unknown { what: &'static str, typed: String, found: usize },
    #[error("{1}")]
    Rule(Rule, String),
    /// No command writes such an act.
    #[error("{0}")]
    Malformed(&'static str),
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

impl Rule {
    /// A refusal under this rule. `fact` says what is so, and not what to do.
    pub fn because(self, fact: impl std::fmt::Display) -> Refusal {
        Refusal::Rule(self, fact.to_string())
    }
}

pub(crate) fn demand(holds: bool, otherwise: &'static str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::Malformed(otherwise)) }
}
