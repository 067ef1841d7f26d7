//! Which change a check is judged by: activating, replacing, restoring and rebasing.

use insta::assert_snapshot;
use observer_tests::Workspace;
use serde_json::json;

use super::workflow;
use crate::common::original::project_with_contracts;
use crate::common::shop::{TALLER, land, page, taller_shop};
use crate::common::{CONFIG, prebuilt};

fn on_another_branch(workspace: &Workspace) -> Workspace {
    workspace.with_variable("FRONTEND_OBSERVER_BRANCH", "other")
}

fn change_id(workspace: &Workspace) -> String {
    workspace.line("change show --json").exits(0).json()["id"].as_str().unwrap().into()
}

/// The title of the change that judges a plain check, which must end with this exit code.
#[track_caller]
fn judged_by(workspace: &Workspace, code: i32) -> String {
    workspace.line("check").exits(code).label("Change").split_once(' ').unwrap().1.into()
}

#[test]
fn a_change_is_active_on_its_own_branch_alone() {
    let workspace = prebuilt::started();
    let elsewhere = on_another_branch(&workspace);
    assert_snapshot!(elsewhere.transcript(&["check", "change show"]), @r#"
    $ check
        Check: FAIL
        1 of 1 scene failed
          FAIL  height 60px -> 70px  header
        If all of this was intended, these clauses say so:
        Draft: --request "header.height +10" --expect "main.y +10"
        Inspect: frontend-observer show [id]
        [exit 1]
    $ change show
        [stderr] error [change-not-found]: branch other has no change; `change start` makes one, and `change list` shows those of other branches
        [exit 1]
    "#);
    assert_snapshot!(elsewhere.line(&format!("change check {}", &change_id(&workspace)[..6])), @"
    Check: BLOCKED
    Blocker: activation-not-configured - change [id] is not active on branch other; run `change activate`
    [stderr] note: no attempt was recorded
    [exit 3]
    ");
}

#[test]
fn replacing_the_active_change_is_explicit_and_can_be_undone() {
    let workspace = prebuilt::started();
    let taller = change_id(&workspace);
    workspace.line("change start Shorter --request 'header.height -10' --allow 'page reflow'").exits(0);
    assert_eq!(judged_by(&workspace, 0), "Taller");
    assert_snapshot!(workspace.line("change activate"), @r#"
    [stderr] error [activation-conflict]: change [id] "Taller" is active on branch default; end it with `change restore`, or give `--replace` to `change start` or `change activate`
    [exit 1]
    "#);

    workspace.line("change activate --replace").exits(0);
    assert!(workflow(&workspace)["activation"]["before"]["changeContractArtifact"].is_string());
    assert_eq!(judged_by(&workspace, 1), "Shorter");

    let restore_taller = format!("change restore {taller}");
    assert_snapshot!(workspace.transcript(&[&restore_taller, "change abandon -m 'Wrong way'", "change restore"]), @"
    $ change restore [id]
        [stderr] error [activation-displaced]: change [id] has been displaced by another on branch default; `change restore` ends that one if it is still active; otherwise run `change rebase ID --activate`
        [exit 1]
    $ change abandon -m 'Wrong way'
        Change: [id] Shorter
        State: abandoned, active
        Next: run `change restore`, so that checks stop using its scope
        [exit 0]
    $ change restore
        Change: [id] Shorter
        State: abandoned
        [stderr] note: change [id] is active again: Taller
        [exit 0]
    ");
    assert_eq!(judged_by(&workspace, 0), "Taller");
}

#[test]
fn a_change_is_rebased_when_another_branch_lands_first() {
    let (site, workspace) = taller_shop();
    let taller = change_id(&workspace);

    let elsewhere = on_another_branch(&workspace);
    site.page(&page(65));
    elsewhere.line("check").exits(1);
    assert_snapshot!(elsewhere.line("change start 'As edited' --from-diff"), @"
    [stderr] Origin: http://127.0.0.1:[port]
    [stderr] Drafted: after the edit
    [stderr] Scenes: home@desktop
    [stderr]   request   header.height +5
    [stderr]   expect    main.y +5
    [stderr] error [confirmation-required]: nothing was started; pass `--yes` to confirm this scope
    [exit 1]
    ");
    let drafted = elsewhere.line("change start 'As edited' --from-diff --yes --activate --json").exits(0).json();
    assert_eq!(drafted["afterEdit"], true);
    elsewhere.succeeds(&["change check", "change accept", "change land"]);
    assert_snapshot!(elsewhere.line("change start Again --from-diff --yes"), @"
    [stderr] error [nothing-to-draft]: the baseline of home@desktop has moved since the last check; run `check`
    [exit 1]
    ");

    assert_snapshot!(workspace.line("change check"), @"
    Check: BLOCKED
    Blocker: baseline-drift - the baseline of home@desktop has moved since the change was started; run `change rebase --activate`. If its own captures were approved, run `change govern --baseline` instead
    [stderr] note: no attempt was recorded
    [exit 3]
    ");
    assert_snapshot!(workspace.line("change rebase --activate").naming(&taller[..12], "the first change"), @"
    Change: [id] Taller
    State: initial, active
    Origin: http://127.0.0.1:[port]
    Rebases: [the first change]
    Scenes: home@desktop
      request   header.height +10
      allow     page reflow
    Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
    [exit 0]
    ");
    site.page(&page(75));
    land(&workspace);
    assert_snapshot!(workspace.line("change list"), @"
    [id]  [time]  default  Taller  (initial, rebased as [id])
    [id]  [time]  other  As edited  (landed, 1 attempt, the last PASS)
    [id]  [time]  default  Taller  (landed, 1 attempt, the last PASS)
    [exit 0]
    ");
}

#[test]
fn landing_retires_hand_written_contracts_until_they_are_edited() {
    let (site, workspace) = project_with_contracts();
    assert_snapshot!(workspace.line(TALLER), @"
    [stderr] error [clause-invalid]: `page reflow` needs a config with `schemaVersion` 2.0.0
    [exit 1]
    ");
    workspace.line("change start Shorter --activate --request 'header.height -10'").exits(0);
    assert_eq!(workflow(&workspace)["activation"]["before"]["changeContractArtifact"], "qa/c1");
    site.page(&page(50));
    land(&workspace);

    // The hand-written contract would allow this taller header.
    site.page(&page(55));
    workspace.line("check").exits(1);
    let mut acceptance = workspace.json(CONFIG)["acceptance"].take();
    acceptance["comparisonConfigFile"] = json!("compare.json");
    workspace.write("compare.json", r#"{ "geometryTolerancePx": 0.5 }"#);
    workspace.configure(json!({ "acceptance": acceptance }));
    assert_snapshot!(workspace.line("check"), @"
    Check: PASS
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 1 difference
    Contract: PASS
    Reference: not configured
    Unexpected changes: 0
      ok    header.height larger  50 -> 55 (requested taller)
    Inspect: frontend-observer view
    [stderr] warning: the baseline contract was approved for observation [id], which is not `baseline`
    [exit 0]
    ");
}
