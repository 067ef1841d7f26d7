//! Why a command failed, and what to do next.

use std::fmt;

use observer_engine::history::Refusal;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::status::Rule;
use observer_store::StoreError;

/// The outcome of a use case.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a use case failed. Its message says what to do next.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A flag or a file that cannot be read at all.
    #[error("{0}")]
    Usage(String),
    /// A format command's failure.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Diagnostics(Vec<Diagnostic>),
    /// A project command's failure. The code is fixed, and the message is not.
    #[error("{message}")]
    Project { code: &'static str, message: String },
    /// A rule about annotations, changes or trust forbids it.
    #[error("{message}")]
    Refused { rule: Rule, message: String },
    /// Only [interruptible](crate::app::Browsers::interruptible) browsers give it.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn project(code: &'static str, message: impl fmt::Display) -> Self {
        Self::Project { code, message: message.to_string() }
    }

    pub(crate) fn damaged(problem: impl fmt::Display) -> Self {
        Self::project(
            "log-damaged",
            format!("{problem}. Nothing was changed; run `verify`, and restore the file from a backup"),
        )
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Diagnostics(vec![diagnostic])
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Io { .. } | StoreError::Unacknowledged { .. } => Self::project(
                "project-state-write-failure",
                format!("{error}; check its permissions and the free space"),
            ),
            StoreError::TooLarge { .. } => {
                Self::project("project-state-write-failure", format!("{error}; narrow it with `--scene`"))
            }
            StoreError::NewerFormat { .. } => Self::project("log-too-new", format!("{error}; upgrade it")),
            _ => Self::damaged(error),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let (code, hint) = match &refusal {
            Refusal::OtherProject { .. } => (
                "project-mismatch",
                "restore this project's lock file. To start a new log, move the store away, which `doctor` names",
            ),
            Refusal::AliasReserved => ("alias-reserved", "choose another alias"),
            Refusal::AliasExists(_) => ("alias-exists", "pass `--replace`, or choose another alias"),
            Refusal::UnknownAlias(_) => ("alias-not-found", "`status` lists the aliases, and `capture` makes one"),
            Refusal::NoCheck(_) => {
                ("alias-not-found", "run `check` first, or name a capture, as in `approve baseline`")
            }
            Refusal::NotCaptured { .. } => {
                ("scene-not-captured", "capture again, or choose the other scenes with `--scene`")
            }
            Refusal::Outdated { .. } => ("capture-outdated", "run `check` or `capture` again"),
            Refusal::Ambiguous { .. } => {
                ("target-ambiguous", "give each a locator that matches one element, and capture again")
            }
            Refusal::Evidence(_) => ("evidence-unreadable", "run `verify`, and capture again"),
            Refusal::Selection(_) => ("scene-not-found", "correct `--scene`"),
            Refusal::Unknown { what, .. } => {
                return Self::project("not-found", format!("{refusal}; `{what} list` shows them"));
            }
            Refusal::Rule(rule, fact) => {
                let message = way_forward(*rule).map_or(fact.clone(), |hint| format!("{fact}; {hint}"));
                return Self::Refused { rule: *rule, message };
            }
            _ => ("act-refused", "run `verify`"),
        };
        Self::project(code, format!("{refusal}; {hint}"))
    }
}

/// Nothing, where the fact says it already.
fn way_forward(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::StaleParent => "edit its newest revision, which `annotation list` shows",
        Rule::InvalidSelection => "`annotation show` lists the items",
        Rule::BaselineAliasMissing | Rule::ContractNotConfigured => "`status` says how to get an approved baseline",
        Rule::ReferenceNotApproved => "run `approve-reference`, and use the id that it prints",
        Rule::ReferenceInadequate => "import it again with requirements that the image meets",
        Rule::IntentNotRepresented => "materialize the annotation, approve the result, and start from that",
        Rule::BindingCoverageIncomplete => "add `--bind REGION=TARGET`",
        Rule::BindingNotBound => "bind another target, or add a new one with `--target`",
        Rule::ChangeNotFound => "`change start` makes one, and `change list` shows those of other branches",
        Rule::WorkflowSuperseded | Rule::InvalidTransition | Rule::GovernanceRequiresAccepted => "see `change show`",
        Rule::WorkflowAccepted => "run `change land`",
        Rule::WorkflowAbandoned
        | Rule::WorkflowLanded
        | Rule::ActivationAlreadyRestored
        | Rule::ActivationRepeated
        | Rule::AttemptLimitReached => "`change rebase ID --activate` asks for the same again",
        Rule::ActivationDisplaced => {
            "`change restore` ends that one if it is still active; otherwise run `change rebase ID --activate`"
        }
        Rule::ActivationNotConfigured => "run `change activate`",
        Rule::ActivationConflict => {
            "end it with `change restore`, or give `--replace` to `change start` or `change activate`"
        }
        Rule::AcceptanceDrift => {
            "undo that. To keep it, stash the change's edit, and run `change restore`, `check`, `approve` and `change rebase --activate`"
        }
        Rule::BaselineDrift => {
            "run `change rebase --activate`. If its own captures were approved, run `change govern --baseline` instead"
        }
        Rule::ReviewRequired => "a person runs `change correct`, `change accept` or `change abandon`",
        Rule::NoAttempts => "run `change check`",
        Rule::AcceptanceRequiresPass => "run `change correct`, and try again",
        Rule::CandidateNotProduced => "mend that, and run `change check` again",
        Rule::SignatureRequired => "set FRONTEND_OBSERVER_SIGNING_KEY, or git's SSH signing key",
        Rule::SigningFailed => {
            "nothing was recorded. Name a key that can sign, or set FRONTEND_OBSERVER_SIGNING_KEY to nothing"
        }
        Rule::ActorMismatch => "set git's user.email, or FRONTEND_OBSERVER_ACTOR, to that address",
        Rule::UntrustedSigner | Rule::RoleRequired => {
            "`trust list` shows the signers, and an admin can `trust add` one"
        }
        Rule::SeparateReviewer => "run `sync`, and ask another approver",
        Rule::ChangeRequired => "run `change start --from-diff`",
        _ => return None,
    })
}
