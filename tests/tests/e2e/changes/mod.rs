//! Changes, from a request to a new baseline.

mod activation;
mod attempts;
mod day;
mod designs;
mod model;
mod pages;
mod scope;

use observer_tests::Workspace;
use serde_json::Value;

/// The newest workflow manifest of the first scene of this branch's change.
fn workflow(workspace: &Workspace) -> Value {
    let shown = workspace.line("change show --json").exits(0).json();
    workspace.json(&format!("{}/manifest.json", shown["scenes"][0]["artifactPath"].as_str().unwrap()))
}

/// The command line with which a handoff tells its agent to record an attempt.
fn record_attempt(handoff: &Value) -> &str {
    handoff["commands"]["recordAttempt"].as_str().unwrap().strip_prefix("frontend-observer ").unwrap()
}
