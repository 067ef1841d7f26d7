//! Forging a log, and asking which levels of `verify` notice.

use observer_tests::{Forged, Workspace};
use serde_json::json;

/// The levels that fail, with a space between them.
#[track_caller]
pub fn failing_levels(workspace: &Workspace, flags: &str) -> String {
    let outcome = workspace.line(&format!("verify --json {flags}"));
    let result = outcome.json();
    let levels = result["levels"].as_object().unwrap();
    let failed: Vec<_> = levels.keys().map(String::as_str).filter(|level| levels[*level] == "failed").collect();
    outcome.exits(if failed.is_empty() { 0 } else { 1 });
    failed.join(" ")
}

/// The place of the first act of this kind.
pub fn first(entries: &[Forged], kind: &str) -> usize {
    entries.iter().position(|entry| entry.act["kind"] == kind).unwrap()
}

/// Ends the log at its first attempt, which failed, and records that attempt as a pass.
pub fn forge_a_pass(workspace: &Workspace) {
    workspace.forge(|entries| {
        entries.truncate(first(entries, "attempt") + 1);
        let check = &mut entries.last_mut().unwrap().act["body"]["step"]["attempt"]["check"];
        check["status"] = json!("PASS");
        check["scenes"]["home@desktop"]["status"] = json!("PASS");
    });
}
