//! Why a command failed, and what to do next.

use std::fmt;

use observer_engine::diagnostic::Diagnostic;
use observer_engine::history::Refusal;
use observer_store::StoreError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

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
            StoreError::Io { .. } => Self::project(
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
                "restore this project's lock file, or move `.frontend-observer` away to start a new log",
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
            _ => ("act-refused", "run `verify`"),
        };
        Self::project(code, format!("{refusal}; {hint}"))
    }
}
