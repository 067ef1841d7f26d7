//! Handing a change off, recording attempts, and reviewing them.

use std::fs::{self, File};

use insta::assert_snapshot;
use observer_tests::{Outcome, Site, Workspace, eventually};
use serde_json::{Value, json};

use super::{record_attempt, workflow};
use crate::common::shop::{TALLER, page, taller_shop};
use crate::common::{LOG, prebuilt};

#[test]
fn an_attempt_names_the_run_that_it_was_handed_to() {
    let workspace = prebuilt::started();
    assert_snapshot!(workspace.line("change handoff --run-id ../run"), @r#"
    [stderr] error: --run-id or --orchestrator-version: invalid value: "../run", expected 1 to 1000 characters without `/`, `\`, a drive prefix or a control character
    [stderr]
    [stderr] Usage: frontend-observer change [OPTIONS] <COMMAND>
    [exit 1]
    "#);
    let handoff = workspace.line("change handoff --run-id run-7 --orchestrator-version 1.2.3").exits(0).json();
    workspace.line(record_attempt(&handoff)).exits(0);
    let coordination = json!({ "packageVersion": "1.2.3", "provider": "my-dev-kit-orchestrator", "runId": "run-7" });
    let attempt = &workflow(&workspace)["attempts"][0];
    assert_eq!(handoff["externalCoordination"], coordination);
    assert_eq!(attempt["coordination"], coordination);
    assert_eq!(attempt["review"], json!({ "state": "pending" }));
    assert_snapshot!(workspace.line("change show"), @"
    Change: [id] Taller
    State: review-required, active, 1 attempt, the last PASS
    Origin: http://127.0.0.1:[port]
    Scenes: home@desktop
      request   header.height +10
      allow     page reflow
    History:
      [id]  [time]  started by Tester <tester@example.test> on default
      [id]  [time]  activated by Tester <tester@example.test> on default
      [id]  [time]  attempt 1, PASS, by Tester <tester@example.test> on default, in run run-7
    Next: a person looks at the attempt, and runs `change accept`, `change correct` or `change abandon`
    [exit 0]
    ");
}

#[test]
fn a_supplemental_context_must_be_about_the_frozen_scope() {
    let workspace = prebuilt::started();
    let hand_off_with = |context: &Value| {
        workspace.write("context.json", context.to_string());
        workspace.line("change handoff --context-file context.json")
    };
    let mut context = workspace.line("change handoff").exits(0).json()["boundedAgentContext"].take();
    assert_eq!(hand_off_with(&context).exits(0).json()["supplementalContext"], context);
    context["sources"]["changeContractId"] = json!("another");
    assert_snapshot!(hand_off_with(&context), @"
    [stderr] error [context-mismatch]: the context is about another baseline, contract or design than the change
    [exit 1]
    ");
    context["schemaVersion"] = json!("9.0.0");
    assert_snapshot!(hand_off_with(&context), @"
    [stderr] error [unsupported-context]: at $.schemaVersion: unknown variant `9.0.0`, expected `1.0.0` or `1.1.0`
    [exit 1]
    ");
}

#[test]
fn accepting_approves_nothing_and_a_separate_approval_can_be_recorded() {
    let workspace = prebuilt::started();
    workspace.line("change check").exits(0);
    assert_snapshot!(workspace.line("change govern --baseline"), @"
    [stderr] error [governance-requires-accepted]: change [id] is review-required, and not accepted; see `change show`
    [exit 1]
    ");
    workspace.line("change accept").exits(0);
    assert_snapshot!(workspace.line("change govern --baseline"), @"
    [stderr] error [governance-mismatch]: no baseline has been approved since the change was started
    [exit 1]
    ");
    workspace.line("approve").exits(0);
    assert_snapshot!(workspace.transcript(&["change land", "status", "change govern --baseline", "change show"]), @"
    $ change land
        [stderr] error [baseline-drift]: the baseline of home@desktop has moved since the change was started; run `change rebase --activate`. If its own captures were approved, run `change govern --baseline` instead
        [exit 1]
    $ status
        Branch: default
        Log: 9 acts, head [id]
        Baselines:
          home@desktop  approved by Tester <tester@example.test> at [time] ([id])
        Policy: none; anyone with a shell can accept
        Aliases: baseline, current
        Last check: PASS at [time] ([id])
        Change: [id] Taller
        State: accepted, active, 1 attempt, the last PASS
        Next: the baseline of home@desktop has moved since the change was started; run `change rebase --activate`. If its own captures were approved, run `change govern --baseline` instead
        [exit 0]
    $ change govern --baseline
        Change: [id] Taller
        State: accepted, 1 attempt, the last PASS
        [exit 0]
    $ change show
        Change: [id] Taller
        State: accepted, 1 attempt, the last PASS
        Origin: http://127.0.0.1:[port]
        Scenes: home@desktop
          request   header.height +10
          allow     page reflow
        History:
          [id]  [time]  started by Tester <tester@example.test> on default
          [id]  [time]  activated by Tester <tester@example.test> on default
          [id]  [time]  attempt 1, PASS, by Tester <tester@example.test> on default
          [id]  [time]  accepted by Tester <tester@example.test>
        Governance: baseline-approval
        [exit 0]
    ");
    workspace.line("check").exits(0);
}

#[test]
fn an_origin_that_was_given_at_the_start_is_used_and_kept() {
    let workspace = prebuilt::approved();
    let preview = Site::with_page(&page(70)).url();
    workspace.line(&format!("{TALLER} --base-url {preview}")).exits(0);
    assert_snapshot!(workspace.line("change rebase --activate").naming(&preview, "the preview"), @"
    Change: [id] Taller
    State: initial, active
    Origin: [the preview]
    Rebases: [id]
    Scenes: home@desktop
      request   header.height +10
      allow     page reflow
    Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
    [exit 0]
    ");
    assert_snapshot!(workspace.line("change check").naming(&preview, "the preview"), @"
    Check: PASS
    1 scene passed
      ok    header.height +10: 60 -> 70
      ok    page reflow (allowed): 2 changes
      edit  height 60px -> 70px  header
      note  the origin was http://127.0.0.1:[port] and is [the preview]
    Change: [id] Taller
    Flags: this result holds only with --base-url [the preview]
    Inspect: frontend-observer show [id]
    Attempt: 1 of at most 20
    Next: a person looks at the attempt, and runs `change accept`, `change correct` or `change abandon`
    [exit 0]
    ");
}

#[test]
fn the_twenty_first_attempt_is_refused_before_it_captures() {
    let (site, workspace) = taller_shop();
    for _ in 0..20 {
        workspace.succeeds(&["change check", "change correct"]);
    }
    let connections = site.connections();
    assert_snapshot!(workspace.line("change check"), @"
    Check: BLOCKED
    Blocker: attempt-limit-reached - change [id] has had 20 attempts; `change rebase ID --activate` asks for the same again
    [stderr] note: no attempt was recorded
    [exit 3]
    ");
    assert_eq!(site.connections(), connections);
    assert_eq!(workflow(&workspace)["attempts"].as_array().unwrap().len(), 20);
}

fn waits_for_a_lock(process: u32) -> bool {
    let locks = fs::read_to_string("/proc/locks").unwrap();
    locks.lines().any(|line| line.contains("->") && line.contains(&format!(" {process} ")))
}

/// Lets two reviewers decide on the same attempt, asserts that one act results, and gives the loser's outcome.
fn race(workspace: &Workspace, decisions: [&str; 2]) -> Outcome {
    workspace.line("change check").exits(0);
    let before = workspace.acts().len();
    // Holding the log's lock makes both decide before either can write.
    let log = File::open(workspace.path(LOG)).unwrap();
    log.lock().unwrap();
    let racers = decisions.map(|decision| workspace.spawn(&["change", decision]));
    eventually("both wait for the log", || racers.iter().all(|racer| waits_for_a_lock(racer.id())));
    drop(log);
    let mut outcomes = racers.map(Outcome::of_child);
    outcomes.sort_by_key(|outcome| outcome.code);
    let [winner, loser] = outcomes;
    winner.exits(0);
    assert_eq!(workspace.acts().len(), before + 1);
    loser
}

#[test]
fn racing_reviewers_make_one_decision() {
    let workspace = prebuilt::started();
    assert_snapshot!(race(&workspace, ["correct", "correct"]), @"
    [stderr] error [workflow-superseded]: someone acted on change [id] first; it is now correction-requested, by Tester <tester@example.test>; see `change show`
    [exit 1]
    ");
    assert_snapshot!(race(&workspace, ["correct", "correct"]), @"
    [stderr] error [workflow-superseded]: someone acted on change [id] first; it is now correction-requested, by Tester <tester@example.test>; see `change show`
    [exit 1]
    ");
    let loser = race(&workspace, ["accept", "abandon"]);
    let state = workspace.line("change show --json").exits(0).json()["state"].take();
    assert_snapshot!(loser.naming(state.as_str().unwrap(), "the winner's decision"), @"
    [stderr] error [workflow-superseded]: someone acted on change [id] first; it is now [the winner's decision], by Tester <tester@example.test>; see `change show`
    [exit 1]
    ");
}
