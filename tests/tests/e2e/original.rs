//! A 1.x project, and the format commands inside it.

use observer_tests::{Site, Workspace};
use serde_json::{Value, json};

use crate::{change_contract, page};

pub fn project() -> (Site, Workspace) {
    let (site, workspace) = (Site::with_page(&page(60)), Workspace::default());
    let targets = json!([{ "name": "header", "selector": "header" }]);
    workspace.write(
        "frontend-observer.json",
        json!({ "schemaVersion": "1.1.0", "url": site.url(), "targets": targets, "defaultBaseline": "baseline" })
            .to_string(),
    );
    (site, workspace)
}

fn clause(id: &str, category: &str, primitive: Value) -> Value {
    json!({ "clauseId": id, "category": category, "primitive": primitive, "supportingEvidence": [] })
}

/// Captures a baseline and configures a contract that asks for a taller header.
pub fn with_contracts(workspace: &Workspace) {
    let captured = workspace.run(&["capture", "baseline"]).exits(0);
    let observation = captured.manifest();
    let baseline = json!({
        "artifactKind": "my-frontend-observer/frontend-contract", "schemaVersion": "1.0.0", "contractClass": "baseline", "baselineId": "b1",
        "sourceObservation": {
            "observationId": observation["observationId"], "requestId": observation["requestId"],
            "producer": observation["producer"], "observationSchemaVersion": "1.2.0",
        },
        "clauses": [{ "clauseId": "seen", "primitive": { "kind": "target-visible", "target": "header" }, "supportingEvidence": [] }],
        "provenance": { "approvedAt": "2026-01-31T09:00:00.000Z" },
    });
    workspace.write("baseline.json", baseline.to_string());
    let taller = clause(
        "taller",
        "requested",
        json!({ "kind": "property-increases", "target": "header", "property": "height" }),
    );
    workspace.write("change.json", change_contract("c1", json!([taller])));
    workspace
        .run(&[
            "approve-baseline",
            "--observation",
            &captured.label("Artifact"),
            "--contract-file",
            "baseline.json",
            "--output",
            "qa",
        ])
        .exits(0)
        .never_says("no log");
    workspace.run(&["save-change-contract", "--contract-file", "change.json", "--output", "qa"]).exits(0);
    workspace
        .configure(json!({ "acceptance": { "contract": { "baselineArtifact": "qa/b1", "changeArtifact": "qa/c1" } } }));
}

#[test]
fn without_acceptance_a_person_must_always_look() {
    let (site, workspace) = project();
    let blocker = |arguments: &[&str]| workspace.run(arguments).exits(3).json()["blockers"][0]["code"].clone();
    assert_eq!(blocker(&["check", "--json"]), "baseline-alias-not-found");
    assert_eq!(blocker(&["check", "current", "--json"]), "baseline-alias-reserved");
    assert_eq!(site.connections(), 0);

    let captured = workspace.run(&["capture", "baseline"]).exits(0);
    let labels: Vec<_> = captured.stdout.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(labels, ["Alias", "Observation", "Request", "Completion", "Artifact"]);
    let id = captured.label("Observation");
    let record = json!({ "observationId": id, "requestId": captured.label("Request"), "relativeArtifactDir": format!("observations/baseline/{id}") });
    assert_eq!(
        workspace.json(".frontend-observer/catalog.json"),
        json!({ "schemaVersion": "1.0.0", "observations": { "baseline": record } })
    );

    let text = workspace.run(&["check"]).exits(2).stdout;
    let expected = "Check: REVIEW_REQUIRED\nBaseline: baseline\nCandidate: current\nComparison: comparable, 0 differences\n\
                    Contract: not configured\nReference: not configured\nUnexpected changes: 0\nAcceptance: ";
    assert!(text.starts_with(expected), "{text}");
    let result = workspace.run(&["check", "--json"]).exits(2).json();
    let keys: Vec<_> = result.as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        [
            "schemaVersion",
            "status",
            "baseline",
            "candidate",
            "comparison",
            "contract",
            "reference",
            "blockers",
            "limits"
        ]
    );
}

#[test]
fn a_contract_decides_and_only_the_targets_are_compared() {
    let (site, workspace) = project();
    with_contracts(&workspace);
    workspace.run(&["check"]).exits(1).says("  requested taller: FAIL").says("header.height larger  60 -> 60");
    site.page(&format!("{}<style>main {{ color: red }}</style>", page(80)));
    workspace.run(&["check"]).exits(0).says("Contract: PASS");
    site.page(&format!("{}<style>header {{ width: 300px }}</style>", page(80)));
    workspace.run(&["check"]).exits(1).says("Unexpected changes: 1").says("width 1280 -> 300");
    site.page("<p>No header");
    let result = workspace.run(&["check", "--json"]).exits(3).json();
    assert_eq!(
        [&result["blockers"][0]["code"], &result["contract"]["state"], &result["contract"]["overallVerdict"]],
        ["contract-evidence-unavailable", "BLOCKED", "FAIL"]
    );
    site.page(&page(80));
    workspace.configure(json!({ "targets": [] }));
    workspace.run(&["check"]).exits(3).says("baseline-target-dropped");

    let kinds: Vec<_> = workspace.acts().iter().map(|act| act["kind"].as_str().unwrap().to_owned()).collect();
    assert_eq!(kinds[..6], ["capture", "approve-baseline", "save-change-contract", "acceptance", "check", "check"]);
}

#[test]
fn an_output_folder_is_a_view_and_a_hand_written_one_is_recorded() {
    let (_site, workspace) = project();
    with_contracts(&workspace);
    let (saved, empty) = (workspace.read("qa/c1/manifest.json"), change_contract("c1", json!([])));
    workspace.write("qa/c1/manifest.json", &empty);
    workspace.run(&["check"]).exits(1).says("qa/c1/manifest.json was edited");
    workspace.run(&["verify"]).exits(1).says("qa/c1/manifest.json differs");
    workspace.run(&["replay"]).exits(0);
    assert_eq!(workspace.read("qa/c1/manifest.json"), saved);

    workspace.write("by-hand/manifest.json", &empty);
    workspace.configure(
        json!({ "acceptance": { "contract": { "baselineArtifact": "qa/b1", "changeArtifact": "by-hand" } } }),
    );
    workspace.run(&["check"]).exits(0);
    let recorded: Vec<_> = workspace.acts().into_iter().filter(|act| act["kind"] == "acceptance").collect();
    assert_eq!(recorded.len(), 2);
    assert_eq!(workspace.acts().last().unwrap()["body"]["acceptance"], recorded[1]["id"]);
}

#[test]
fn an_acceptance_file_must_be_valid_and_inside_the_project() {
    let (_site, workspace) = project();
    workspace.run(&["capture", "baseline"]).exits(0);
    workspace.configure(json!({ "acceptance": { "comparisonConfigFile": "compare.json" } }));
    workspace
        .run(&["check"])
        .exits(3)
        .says("acceptance-config-invalid - compare.json: there is no such file")
        .says("Baseline: baseline");
    std::fs::write(workspace.temporary().join("outside.json"), r#"{"geometryTolerancePx": 1}"#).unwrap();
    std::os::unix::fs::symlink(workspace.temporary().join("outside.json"), workspace.path("compare.json")).unwrap();
    workspace.run(&["check"]).exits(3).says("a link leads out of the project");
    std::fs::remove_file(workspace.path("compare.json")).unwrap();
    workspace.write("compare.json", "{}");
    workspace.run(&["check"]).exits(3).says("missing field `geometryTolerancePx`");
    assert_eq!(workspace.acts().len(), 1);
}

#[test]
fn the_format_commands_chain_and_are_recorded() {
    let (site, workspace) = project();
    with_contracts(&workspace);
    let observe =
        || workspace.run(&["observe", "--url", &site.url(), "--target", "header=header"]).exits(0).label("Artifact");
    let before = observe();
    site.page(&page(80));
    let after = observe();
    let compared = workspace.run(&["compare", "--before", &before, "--after", &after, "--output", "out"]).exits(0);
    assert_eq!(compared.manifest()["differences"][0]["delta"], json!({ "width": 0, "height": 20 }));
    let inputs = [
        "--before",
        &before,
        "--after",
        &after,
        "--comparison",
        &compared.label("Artifact"),
        "--baseline",
        "qa/b1",
        "--change",
        "qa/c1",
    ];
    workspace
        .run(&[&["evaluate-contract", "--output", "out", "--enforce"], &inputs[..]].concat())
        .exits(0)
        .says("Verdict: PASS");
    workspace
        .run(&["save-change-contract", "--contract-file", "change.json", "--output", "qa"])
        .exits(1)
        .says("[artifact-write-failure]");

    let (written, acts) = (workspace.files("out"), workspace.acts());
    assert_eq!((acts.len(), acts[6]["body"]["inputs"].as_object().unwrap().len()), (7, 5));
    std::fs::remove_dir_all(workspace.path("out")).unwrap();
    workspace.run(&["replay"]).exits(0);
    assert!(workspace.files("out") == written);
}
