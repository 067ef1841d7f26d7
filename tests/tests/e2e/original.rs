//! A 1.x project, and the format commands inside it.

use insta::assert_snapshot;
use serde_json::json;

use crate::common::original::{original_project, project_with_contracts};
use crate::common::shop::page;
use crate::common::{blocker, change_contract};

#[test]
fn without_acceptance_a_person_must_always_look() {
    let (site, workspace) = original_project();
    assert_eq!(blocker(&workspace, "check"), "baseline-alias-not-found");
    assert_eq!(blocker(&workspace, "check current"), "baseline-alias-reserved");
    assert_eq!(site.connections(), 0);

    let captured = workspace.line("capture baseline");
    assert_snapshot!(captured, @"
    Alias: baseline
    Observation: [id]
    Request: [id]
    Completion: complete
    Artifact: [tmp]/project/.frontend-observer/evidence/observations/baseline/[id]
    [exit 0]
    ");
    let id = captured.label("Observation");
    let record = json!({
        "observationId": id,
        "requestId": captured.label("Request"),
        "relativeArtifactDir": format!("observations/baseline/{id}"),
    });
    let catalog = json!({ "schemaVersion": "1.0.0", "observations": { "baseline": record } });
    assert_eq!(workspace.json(".frontend-observer/catalog.json"), catalog);

    assert_snapshot!(workspace.line("check"), @"
    Check: REVIEW_REQUIRED
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 0 differences
    Contract: not configured
    Reference: not configured
    Unexpected changes: 0
    Acceptance: no contract is configured, so a person must judge the differences
    Inspect: frontend-observer view
    [exit 2]
    ");
    let result = workspace.line("check --json").exits(2).json();
    let keys: Vec<_> = result.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(keys.join(" "), "schemaVersion status baseline candidate comparison contract reference blockers limits");
}

#[test]
fn a_contract_decides_and_only_the_targets_are_compared() {
    let (site, workspace) = project_with_contracts();
    assert_snapshot!(workspace.line("check"), @"
    Check: FAIL
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 0 differences
    Contract: FAIL
      requested taller: FAIL
    Reference: not configured
    Unexpected changes: 0
      FAIL  header.height larger  60 -> 60 (requested taller)
    Inspect: frontend-observer view
    [exit 1]
    ");
    site.page(&format!("{}<style>main {{ color: red }}</style>", page(80)));
    assert_snapshot!(workspace.line("check"), @"
    Check: PASS
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 1 difference
    Contract: PASS
    Reference: not configured
    Unexpected changes: 0
      ok    header.height larger  60 -> 80 (requested taller)
    Inspect: frontend-observer view
    [exit 0]
    ");
    site.page(&format!("{}<style>header {{ width: 300px }}</style>", page(80)));
    assert_snapshot!(workspace.line("check"), @"
    Check: FAIL
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 1 difference
    Contract: FAIL
    Reference: not configured
    Unexpected changes: 1
      ok    header.height larger  60 -> 80 (requested taller)
      FAIL  unexpected            header: width 1280 -> 300, height 60 -> 80
    Inspect: frontend-observer view
    [exit 1]
    ");

    site.page("<p>No header");
    let result = workspace.line("check --json").exits(3).json();
    assert_eq!(result["blockers"][0]["code"], "contract-evidence-unavailable");
    assert_eq!(result["contract"]["state"], "BLOCKED");
    assert_eq!(result["contract"]["overallVerdict"], "FAIL");

    site.page(&page(80));
    workspace.configure(json!({ "targets": [] }));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    Baseline: baseline
    Candidate: current
    Comparison: comparable-with-warnings, 0 differences
    Contract: BLOCKED
    Reference: not configured
    Unexpected changes: 0
      open  header visible        header is not a configured target (baseline seen)
      open  header.height larger  header is not a configured target (requested taller)
    Blocker: baseline-target-dropped - the baseline's target `header` is gone from the config; restore it, or capture a new baseline
    Blocker: contract-evidence-unavailable - no verdict is possible on seen, taller, coverage:header
    Inspect: frontend-observer view
    [exit 3]
    ");
    assert_snapshot!(workspace.kinds(), @"capture approve-baseline save-change-contract acceptance check check check check check");
}

#[test]
fn an_output_folder_is_a_view_and_a_hand_written_one_is_recorded() {
    let (_site, workspace) = project_with_contracts();
    let saved = workspace.read("qa/c1/manifest.json");
    let asks_nothing = change_contract("c1", json!([]));
    workspace.write("qa/c1/manifest.json", &asks_nothing);
    assert_snapshot!(workspace.transcript(&["check", "verify", "replay"]), @"
    $ check
        Check: FAIL
        Baseline: baseline
        Candidate: current
        Comparison: comparable, 0 differences
        Contract: FAIL
          requested taller: FAIL
        Reference: not configured
        Unexpected changes: 0
          FAIL  header.height larger  60 -> 60 (requested taller)
        Inspect: frontend-observer view
        [stderr] warning: qa/c1/manifest.json was edited, and is only a view: the content in the log is used. `replay` restores it
        [exit 1]
    $ verify
        Intact: failed (1 finding)
        Re-derived: ok (0 attempts judged again from the evidence)
        Signed: not established (no act is signed)
        Trusted: not established (give `--trust-root`, the first admin's public key)
        Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
        Checked: 5 acts, [some] blobs, 6 views
        Head: 5 [id]
        Finding: qa/c1/manifest.json differs from the log
        Next: `replay` restores a view, and `import .` takes in my-frontend-observer's. The log and the blobs must come from a backup
        [exit 1]
    $ replay
        Replayed: 5 acts, 1 view written
        Note: qa/c1 did not match the log, and was moved to .frontend-observer/set-aside/[id]/qa/c1
        [exit 0]
    ");
    assert_eq!(workspace.read("qa/c1/manifest.json"), saved);

    workspace.write("by-hand/manifest.json", &asks_nothing);
    let contract = json!({ "baselineArtifact": "qa/b1", "changeArtifact": "by-hand" });
    workspace.configure(json!({ "acceptance": { "contract": contract } }));
    workspace.line("check").exits(0);
    let acts = workspace.acts();
    let recorded: Vec<_> = acts.iter().filter(|act| act["kind"] == "acceptance").collect();
    assert_eq!(recorded.len(), 2);
    assert_eq!(acts.last().unwrap()["body"]["acceptance"], recorded[1]["id"]);
}

#[test]
fn an_acceptance_file_must_be_valid_and_inside_the_project() {
    let (_site, workspace) = original_project();
    workspace.line("capture baseline").exits(0);
    workspace.configure(json!({ "acceptance": { "comparisonConfigFile": "compare.json" } }));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    Baseline: baseline
    Contract: not configured
    Reference: not configured
    Unexpected changes: 0
    Blocker: acceptance-config-invalid - compare.json: there is no such file; check the path
    Inspect: frontend-observer view
    [exit 3]
    ");

    workspace.write("../outside.json", r#"{"geometryTolerancePx": 1}"#);
    std::os::unix::fs::symlink(workspace.path("../outside.json"), workspace.path("compare.json")).unwrap();
    assert_snapshot!(workspace.line("check").exits(3).label("Blocker"), @"acceptance-config-invalid - compare.json: a link leads out of the project; copy the file into it");

    workspace.remove("compare.json");
    workspace.write("compare.json", "{}");
    assert_snapshot!(workspace.line("check").exits(3).label("Blocker"), @"acceptance-config-invalid - compare.json: at $: missing field `geometryTolerancePx`");
    assert_eq!(workspace.kinds(), "capture");
}

#[test]
fn the_format_commands_chain_and_are_recorded() {
    let (site, workspace) = project_with_contracts();
    let observe = format!("observe --url {} --target header=header", site.url());
    let before = workspace.line(&observe).exits(0).label("Artifact");
    site.page(&page(80));
    let after = workspace.line(&observe).exits(0).label("Artifact");
    let sides = format!("--before {before} --after {after} --output out");

    let compared = workspace.line(&format!("compare {sides}"));
    assert_snapshot!(compared, @"
    Comparison: [id]
    State: comparable
    Artifact: [tmp]/project/out/[id]
    Differences: 1
    Relationship changes: 0
    Diagnostics: 0
    [exit 0]
    ");
    assert_eq!(compared.manifest()["differences"][0]["delta"], json!({ "width": 0, "height": 20 }));
    let inputs = format!("--comparison {} --baseline qa/b1 --change qa/c1", compared.label("Artifact"));
    assert_snapshot!(workspace.line(&format!("evaluate-contract {sides} {inputs} --enforce")), @"
    Evaluation: [id]
    Verdict: PASS
    Artifact: [tmp]/project/out/[id]
    Clauses: 2
    Unexpected: 0
    Enforced: yes
    [exit 0]
    ");
    assert_snapshot!(workspace.line("save-change-contract --contract-file change.json --output qa"), @"
    [stderr] [artifact-write-failure] [tmp]/project/qa/c1 already exists, and artifacts are never replaced; use another id or `--output`
    [exit 1]
    ");

    let acts = workspace.acts();
    assert_eq!(acts.len(), 7);
    assert_eq!(acts[6]["body"]["inputs"].as_object().unwrap().len(), 5);
    let written = workspace.files("out");
    workspace.remove("out");
    workspace.line("replay").exits(0);
    assert!(workspace.files("out") == written);
}
