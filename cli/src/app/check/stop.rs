//! Why a check ended early, and how any other failure becomes a blocker.

use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::status::{Blocker, BlockerCode};

use crate::app::project::{Error, Result};

pub(super) enum Stop {
    Blocked(Blocker),
    Interrupted,
}

impl From<Blocker> for Stop {
    fn from(blocker: Blocker) -> Self {
        Self::Blocked(blocker)
    }
}

/// Turns a failure into the blocker of the step that it happened in.
pub(super) fn or_block<T>(result: Result<T>, code: BlockerCode) -> Result<T, Stop> {
    result.map_err(|error| match error {
        Error::Interrupted => Stop::Interrupted,
        Error::Diagnostics(diagnostics) => capture_failed(&diagnostics[0]).into(),
        Error::Refused { rule, message } => BlockerCode::Rule(rule).because(message).into(),
        other => code.because(other).into(),
    })
}

pub(super) fn capture_failed(diagnostic: &Diagnostic) -> Blocker {
    BlockerCode::CandidateCaptureFailed.because(format!("{}: {}", diagnostic.code, diagnostic.message))
}
