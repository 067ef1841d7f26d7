//! How this crate fails: always with a diagnostic.

use observer_engine::model::diagnostic::{Code, Diagnostic};

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

pub(crate) fn runtime_failure(message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BrowserRuntimeFailure, message)
}
