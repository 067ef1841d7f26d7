//! The shop as a 1.x project, with contracts that are written by hand.

use observer_tests::{Site, Workspace};
use serde_json::{Value, json};

use super::shop::page;
use super::{CONFIG, change_contract, empty_folder};

/// The site of `page(60)`, and a 1.1.0 project whose one target is `header`.
pub fn original_project() -> (Site, Workspace) {
    let site = Site::with_page(&page(60));
    let workspace = empty_folder();
    let config = json!({
        "schemaVersion": "1.1.0", "url": site.url(), "defaultBaseline": "baseline",
        "targets": [{ "name": "header", "selector": "header" }],
    });
    workspace.write(CONFIG, config.to_string());
    (site, workspace)
}

/// The baseline contract `b1`, about the observation with this manifest.
pub fn baseline_contract(observation: &Value, clauses: Value) -> Value {
    json!({
        "artifactKind": "my-frontend-observer/frontend-contract", "schemaVersion": "1.0.0", "contractClass": "baseline",
        "baselineId": "b1", "clauses": clauses, "provenance": { "approvedAt": "2026-01-31T09:00:00.000Z" },
        "sourceObservation": {
            "observationId": observation["observationId"], "requestId": observation["requestId"],
            "producer": observation["producer"], "observationSchemaVersion": "1.2.0",
        },
    })
}

/// That project, with a baseline and the contracts `qa/b1` and `qa/c1`. They ask for a visible, taller header.
pub fn project_with_contracts() -> (Site, Workspace) {
    let (site, workspace) = original_project();
    let captured = workspace.line("capture baseline").exits(0);
    let seen = json!({
        "clauseId": "seen", "supportingEvidence": [], "primitive": { "kind": "target-visible", "target": "header" },
    });
    let taller = json!({
        "clauseId": "taller", "category": "requested", "supportingEvidence": [],
        "primitive": { "kind": "property-increases", "target": "header", "property": "height" },
    });
    workspace.write("baseline.json", baseline_contract(&captured.manifest(), json!([seen])).to_string());
    workspace.write("change.json", change_contract("c1", json!([taller])));
    let observation = captured.label("Artifact");
    let approve = format!("approve-baseline --observation {observation} --contract-file baseline.json --output qa");
    assert_eq!(workspace.line(&approve).exits(0).never_says("no log").stderr, "");
    workspace.line("save-change-contract --contract-file change.json --output qa").exits(0);
    let contract = json!({ "baselineArtifact": "qa/b1", "changeArtifact": "qa/c1" });
    workspace.configure(json!({ "acceptance": { "contract": contract } }));
    (site, workspace)
}
