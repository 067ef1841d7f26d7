//! The kinds of act.

use serde::{Deserialize, Serialize};

/// What an act does. It decides the type of its body, and who must sign it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    Capture,
    Check,
    Approve,
    Acceptance,
    Observe,
    Compare,
    ApproveBaseline,
    SaveChangeContract,
    EvaluateContract,
    ImportReference,
    ApproveReference,
    Annotate,
    Promote,
    Materialize,
    Start,
    Activate,
    Restore,
    Attempt,
    Review,
    Land,
    Govern,
    Trust,
    Redact,
    /// A folder of another tool, which is only kept.
    Import,
}

display_as_json!(Kind);
