//! Changes that must match a design.

use insta::assert_snapshot;

use super::workflow;
use crate::common::hero::{approve_design, configure_as_1x, designed, hero_page, hero_project, import_hero};
use crate::common::shop::land;

#[test]
fn a_design_must_be_approved_and_each_of_its_regions_bound() {
    let (_site, workspace) = hero_project();
    let imported = import_hero(&workspace, "").label("Reference");
    assert_snapshot!(workspace.line(&format!("change start Wider --reference {imported} --bind hero=hero")), @"
    [stderr] error [reference-not-approved]: reference [id] is only imported; run `approve-reference`, and use the id that it prints
    [exit 1]
    ");
    let start = format!("change start Wider --reference {}", approve_design(&workspace, &imported));
    assert_snapshot!(workspace.transcript(&[
        &start,
        &format!("{start} --bind hero=footer"),
        &format!("{start} --bind nav=hero"),
        &format!("{start} --bind hero=hero --activate"),
    ]), @"
    $ change start Wider --reference [id]
        [stderr] error [binding-coverage-incomplete]: region `hero` is required, but bound to no target; add `--bind REGION=TARGET`
        [exit 1]
    $ change start Wider --reference [id] --bind hero=footer
        [stderr] error [binding-not-bound]: in home@desktop, `footer` is not a configured target; bind another target, or add a new one with `--target`
        [exit 1]
    $ change start Wider --reference [id] --bind nav=hero
        [stderr] error [bindings-invalid]: binding nav=hero: there is no region `nav`; the regions are hero
        [exit 1]
    $ change start Wider --reference [id] --bind hero=hero --activate
        Change: [id] Wider
        State: initial, active
        Origin: http://127.0.0.1:[port]
        Scenes: home@desktop
          match     design [id], with hero=hero
          allow     hero.width changes
          allow     page reflow
        Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
        [exit 0]
    ");
}

#[test]
fn a_design_is_missed_by_a_measured_amount_and_then_matched() {
    let (site, workspace, design) = designed();
    workspace.line(&format!("change start Wider --reference {design} --bind hero=hero --activate")).exits(0);
    let handoff = workspace.line("change handoff").exits(0).json();
    assert_eq!(handoff["boundedAgentContext"]["fidelity"]["mismatches"][0]["delta"], -14);
    assert_eq!(handoff["entryMode"], "reference");
    assert_eq!(handoff["referenceCorrection"]["status"], "available");

    assert_snapshot!(workspace.line("change check"), @"
    Check: FAIL
    1 of 1 scene failed
      FAIL  hero.width: design 424, page 410, off by -14, allowed 2 (image pixels; the page has 205 CSS px)
      ok    hero.width changes (allowed): 205 -> 205
      ok    page reflow (allowed): 0 changes
      ok    hero.x: design 40, page 40, off by 0, allowed 0 (image pixels; the page has 20 CSS px)
    Change: [id] Wider
    Inspect: frontend-observer show [id]
    Attempt: 1 of at most 20
    Next: a person runs `change correct` to allow another attempt, or `change abandon`
    [exit 1]
    ");
    let manifest = workflow(&workspace);
    assert_eq!(manifest["attempts"][0]["check"]["referenceFidelityState"], "fail");
    assert!(manifest["attempts"][0]["referenceCorrectionAttemptId"].is_string());
    assert_eq!(manifest["bindings"]["declarationCount"], 1);
    assert_eq!(manifest["scope"].get("changeContract"), None);
    let bindings = workspace.read(manifest["activation"]["after"]["bindingsFile"].as_str().unwrap());
    assert_eq!(bindings, "[{\"referenceRegion\":\"hero\",\"runtimeTarget\":\"hero\"}]\n");
    workspace.line("change correct").exits(0);
    site.page(&hero_page(212, 30));
    land(&workspace);

    // Approving the design's successor is an act of its own, which the change only records.
    let govern = |design: &str| workspace.line(&format!("change govern --reference {design}"));
    let successor = import_hero(&workspace, &format!("--supersedes {design}")).label("Reference");
    assert_snapshot!(govern(&successor), @"
    [stderr] error [governance-mismatch]: reference [id] is not an approval that supersedes the change's design
    [exit 1]
    ");
    let approved = approve_design(&workspace, &successor);
    govern(&approved).exits(0);
    assert_snapshot!(govern(&approved), @"
    [stderr] error [governance-already-recorded]: change [id] already has its external-reference-approval
    [exit 1]
    ");
    assert_eq!(workflow(&workspace)["governanceResults"]["externalReferenceApproval"]["artifactId"], approved);
}

#[test]
fn a_matched_design_with_a_broken_contract_cannot_be_accepted() {
    let (site, workspace, design) = designed();
    let terms = format!("--reference {design} --bind hero=hero --protect 'header unchanged'");
    workspace.line(&format!("change start Wider {terms} --activate")).exits(0);
    site.page(&hero_page(212, 44));
    let result = workspace.line("change check --json").exits(1).json();
    assert_eq!(result["reference"]["state"], "PASS");
    assert_eq!(result["contract"]["state"], "FAIL");
    assert_snapshot!(workspace.line("change accept"), @"
    [stderr] error [acceptance-requires-pass]: change [id] cannot be accepted, because its latest attempt is FAIL; run `change correct`, and try again
    [exit 1]
    ");
}

#[test]
fn in_a_1x_project_a_design_does_not_excuse_an_approved_clause() {
    let (site, workspace, design) = designed();
    configure_as_1x(&site, &workspace);
    let start = format!("change start Wider --reference {design} --bind hero=hero --activate");
    workspace.succeeds(&["capture baseline", "approve baseline", &start]);
    site.page(&hero_page(212, 0));
    assert_snapshot!(workspace.line("check"), @r#"
    Check: REVIEW_REQUIRED
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 8 differences
    Contract: not configured
    Reference: PASS
    Unexpected changes: 0
      ok    hero.width: design 424, page 424, off by 0, allowed 2 (image pixels; the page has 212 CSS px)
      ok    hero.x: design 40, page 40, off by 0, allowed 0 (image pixels; the page has 20 CSS px)
      look  changed  hero: width 205 -> 212
      look  changed  header: height 30 -> 0
      look  changed  header: visible true -> false
      look  changed  hero to header: relationship left-of -> unavailable
      look  changed  hero to header: relationship vertically-overlapping -> unavailable
      look  changed  hero to header: relationship does-not-overlap -> unavailable
      look  changed  hero to header: relationship wider-than -> unavailable
      look  changed  hero to header: relationship does-not-fit-inside -> unavailable
    Acceptance: the approved baseline's clause "header-visible" (header visible) does not hold on this observation: hidden; the approved baseline's clause "header-not-clipped" (header not-clipped) does not hold on this observation: header is hidden
    Change: [id] Wider
    Inspect: frontend-observer view
    [exit 2]
    "#);
    site.page(&hero_page(212, 30));
    land(&workspace);
}
