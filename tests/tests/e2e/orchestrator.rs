//! The boundary with my-dev-kit-orchestrator, against its published package. `make test-orchestrator` runs it.

use crate::common::shop::{TALLER, approved_shop, page};

#[test]
#[ignore = "needs Node 24 and the orchestrator's package"]
fn a_run_carries_the_handoff_and_is_named_by_the_attempt_but_accepts_nothing() {
    let package = std::env::var("ORCHESTRATOR_PACKAGE").expect("run `make test-orchestrator`");
    let (site, workspace) = approved_shop();
    let node = |arguments: &[&str]| workspace.tool("node", arguments).exits(0).stdout;
    let orchestrator = |arguments: &[&str]| node(&[&[format!("{package}/dist/cli.js").as_str()], arguments].concat());
    let change = workspace.line(&format!("{TALLER} --json")).exits(0).json()["id"].as_str().unwrap()[..12].to_owned();

    orchestrator(&["init"]);
    orchestrator(&["start", &workspace.line("change handoff --markdown").exits(0).stdout]);
    let exported = orchestrator(&["export"]);
    assert!(exported.contains(&format!("frontend-observer change check {change} --json")), "{exported}");
    let run = exported.lines().find_map(|line| line.trim().strip_prefix("Run ID:")).unwrap().trim();
    let coordination = format!("--run-id {run} --orchestrator-version {}", orchestrator(&["--version"]).trim());

    workspace.write("task.json", workspace.line(&format!("change handoff {coordination}")).exits(0).stdout);
    let consume = "const { consumeBoundedObserverEvidence: consume } = require(process.argv[1]);
        console.log(consume({ artifact: require('./task.json').boundedAgentContext }).readiness)";
    assert_eq!(node(&["-e", consume, &package]).trim(), "READY");

    let runs = workspace.files(".my-dev-kit-orchestrator");
    site.page(&page(70));
    workspace.line(&format!("change check {coordination}")).exits(0);
    let shown = workspace.line("change show --json").exits(0).json();
    assert_eq!([&shown["attempts"][0]["coordination"]["runId"], &shown["state"]], [run, "review-required"]);
    assert_eq!(workspace.files(".my-dev-kit-orchestrator"), runs);
}
