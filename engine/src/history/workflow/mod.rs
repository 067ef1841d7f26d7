//! The visual-change workflow manifest: one scene of a change, as of one act. It is a view, and decides nothing.

mod activation;
mod check_summary;
mod manifest;
mod pointer;
mod scope;

pub(super) use manifest::AttemptedScene;
pub use manifest::Workflow;
pub use scope::WorkflowScope;
pub(super) use scope::{BINDINGS, EntryMode, ScopeManifests};
