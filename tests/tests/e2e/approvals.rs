//! Capturing, approving and checking in a 2.0.0 project.

use insta::assert_snapshot;
use observer_tests::{Reply, Site};
use serde_json::json;

use crate::common::prebuilt::{self, commit_two_pages};
use crate::common::shop::{approved_shop, page, shop};
use crate::common::{LOCK, fresh_clone};

#[test]
fn a_capture_is_no_baseline_until_it_is_approved() {
    let (_site, workspace) = shop();
    assert_snapshot!(workspace.transcript(&["capture baseline", "check"]), @"
    $ capture baseline
        Alias: baseline
        Scene: home@desktop
        Observation: [id]
        Request: [id]
        Completion: complete
        Artifact: [tmp]/project/.frontend-observer/evidence/observations/baseline/[id]
        Next: look at it with `view`, then run `approve baseline`
        [exit 0]
    $ check
        Check: REVIEW_REQUIRED
        Baseline: baseline
        Candidate: current
        Comparison: comparable, 0 differences
        Contract: PASS
        Reference: not configured
        Unexpected changes: 0
        Acceptance: `baseline` is not approved; look at it, then run `approve baseline`

        REVIEW_REQUIRED  home@desktop

        Inspect: frontend-observer show [id]
        [exit 2]
    ");
    let approved = workspace.line("approve baseline -m 'First look'");
    assert_snapshot!(approved, @"
    Approved: [id]
      home@desktop  captured [time], no commit
    Next: commit frontend-observer.lock with the code
    [exit 0]
    ");
    assert!(workspace.read(LOCK).ends_with(&format!("\nhome@desktop {}\n", approved.label("Approved"))));
    assert_snapshot!(workspace.line("check"), @"
    Check: PASS
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 0 differences
    Contract: PASS
    Reference: not configured
    Unexpected changes: 0

    PASS  home@desktop

    Inspect: frontend-observer show [id]
    [exit 0]
    ");
}

#[test]
fn a_changed_page_fails_even_after_it_is_captured_as_the_baseline() {
    let workspace = prebuilt::failed_check();
    assert_snapshot!(workspace.transcript(&["check", "capture baseline"]), @r#"
    $ check
        Check: FAIL
        Baseline: baseline
        Candidate: current
        Comparison: comparable, 2 differences
        Contract: FAIL
        Reference: not configured
        Unexpected changes: 3

        FAIL  home@desktop
          FAIL  unexpected  header: height 60px -> 72px on header, which moves or resizes 1 element
          FAIL  unexpected  main: y 60 -> 72
          diff  .frontend-observer/evidence/evaluations/baseline-vs-current/[id]/diff.png

        If all of this was intended, these clauses say so:
        Draft: --request "header.height +12" --expect "main.y +12"

        Inspect: frontend-observer show [id]
        [exit 1]
    $ capture baseline
        [stderr] error [alias-exists]: the alias `baseline` already exists; pass `--replace`, or choose another alias
        [exit 1]
    "#);
    workspace.line("capture baseline --replace").exits(0);
    let result = workspace.line("check --json").exits(1).json();
    assert_eq!(result["status"], "FAIL");
    assert_eq!(result["scenes"][0]["scene"], "home@desktop");
    assert_eq!(result["scenes"][0]["approval"], workspace.acts()[1]["id"]);
    assert_eq!(result["contract"]["unexpectedChanges"][0]["subject"], json!({ "type": "target", "target": "header" }));
}

#[test]
fn what_is_approved_is_the_last_check_and_not_the_live_page() {
    let (site, workspace) = shop();
    workspace.line("capture baseline").exits(0);
    let first = workspace.line("approve baseline").exits(0).label("Approved");
    site.page(&page(72));
    workspace.line("check").exits(1);
    site.page(&page(99));
    let second = workspace.line("approve").exits(0).label("Approved");
    assert_snapshot!(workspace.run(&["show", &second[..8]]).naming(&first[..12], "the first approval"), @"
    Act: [id]
    Kind: approve
    Entry: 4, hash [id]
    Time: [time]
    Actor: Tester <tester@example.test>
    Signed: no
    Branch: default
    Rests on: [id]
    Scene: home@desktop, http://127.0.0.1:[port]/ at 800x600, Chromium [version] on linux
      supersedes [the first approval]
    Evidence: .frontend-observer/evidence/observations/baseline/[id]
    Evidence: .frontend-observer/evidence/contracts/[id]
    [exit 0]
    ");
    assert_snapshot!(workspace.line("check"), @r#"
    Check: FAIL
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 2 differences
    Contract: FAIL
    Reference: not configured
    Unexpected changes: 3

    FAIL  home@desktop
      FAIL  unexpected  header: height 72px -> 99px on header, which moves or resizes 1 element
      FAIL  unexpected  main: y 72 -> 99
      diff  .frontend-observer/evidence/evaluations/baseline-vs-current/[id]/diff.png

    If all of this was intended, these clauses say so:
    Draft: --request "header.height +27" --expect "main.y +27"

    Inspect: frontend-observer show [id]
    [exit 1]
    "#);
    workspace.line("verify").exits(0);
}

#[test]
fn a_broken_clause_fails_and_is_named_when_an_approval_drops_it() {
    let (site, workspace) = approved_shop();
    site.page(&format!("{}<style>header {{ visibility: hidden }}</style>", page(60)));
    assert_snapshot!(workspace.transcript(&["check", "approve"]), @r#"
    $ check
        Check: FAIL
        Baseline: baseline
        Candidate: current
        Comparison: comparable, 6 differences
        Contract: FAIL
        Reference: not configured
        Unexpected changes: 7

        FAIL  home@desktop
          FAIL  header visible      hidden (baseline)
          open  header not-clipped  header is hidden (baseline)
          FAIL  unexpected          header: visibility visible -> hidden on header
          FAIL  unexpected          header: visible true -> false
          FAIL  unexpected          header to main: relationship horizontally-overlapping -> unavailable
          FAIL  unexpected          header to main: relationship above -> unavailable
          FAIL  unexpected          header to main: relationship does-not-overlap -> unavailable
          FAIL  unexpected          header to main: relationship equal-width-within-tolerance -> unavailable
          FAIL  unexpected          header to main: relationship does-not-fit-inside -> unavailable
          diff  .frontend-observer/evidence/evaluations/baseline-vs-current/[id]/diff.png

        If all of this was intended, these clauses say so:
        Draft: --request "header hidden"

        Inspect: frontend-observer show [id]
        [exit 1]
    $ approve
        Approved: [id]
          home@desktop  captured [time], no commit
        Note: home@desktop: dropped the clause header visible (hidden)
        Note: home@desktop: dropped the clause header not-clipped (header is hidden)
        Next: commit frontend-observer.lock with the code
        [exit 0]
    "#);
    workspace.line("check").exits(0);
}

#[test]
fn a_scene_that_is_new_drifted_or_dropped_is_blocked_until_it_is_approved() {
    let (site, workspace) = approved_shop();
    site.route("/about", Reply::new(page(30)));

    workspace.configure(json!({ "pages": { "home": { "path": "/" }, "about": { "path": "/about" } } }));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    Candidate: current
    Contract: NOT_RUN
    Reference: not configured
    Unexpected changes: 0
    Blocker: baseline-alias-not-found - there is no capture named `baseline` to check against; look at this capture and `approve` it

    BLOCKED  about@desktop
      stop  baseline-alias-not-found - there is no capture named `baseline` to check against; look at this capture and `approve` it

    PASS  home@desktop

    Inspect: frontend-observer show [id]
    [stderr] 1/2 about@desktop BLOCKED
    [stderr] 2/2 home@desktop PASS
    [exit 3]
    ");
    workspace.succeeds(&["approve", "check"]);

    workspace.configure(json!({ "mask": ["main"] }));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    Baseline: baseline
    Candidate: current
    Contract: NOT_RUN
    Reference: not configured
    Unexpected changes: 0
    Blocker: baseline-config-drifted - the scene's config is not the baseline's (mask changed); restore it, or look at this capture and `approve` it

    BLOCKED  home@desktop
      stop  baseline-config-drifted - the scene's config is not the baseline's (mask changed); restore it, or look at this capture and `approve` it

    BLOCKED  about@desktop
      stop  baseline-config-drifted - the scene's config is not the baseline's (mask changed); restore it, or look at this capture and `approve` it

    Inspect: frontend-observer show [id]
    [stderr] 1/2 about@desktop BLOCKED
    [stderr] 2/2 home@desktop BLOCKED
    [exit 3]
    ");
    workspace.succeeds(&["approve", "check"]);

    workspace.configure(json!({ "pages": { "about": { "path": "/about" } } }));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    Contract: NOT_RUN
    Reference: not configured
    Unexpected changes: 0
    Blocker: baseline-scene-dropped - frontend-observer.lock has a baseline for this scene, but the config no longer has the scene; restore it, or `approve` to retire it

    BLOCKED  home@desktop
      stop  baseline-scene-dropped - frontend-observer.lock has a baseline for this scene, but the config no longer has the scene; restore it, or `approve` to retire it

    PASS  about@desktop

    Inspect: frontend-observer show [id]
    [exit 3]
    ");
    workspace.succeeds(&["approve", "check"]);
    assert!(!workspace.read(LOCK).contains("home@desktop"));
}

#[test]
fn what_is_missing_ambiguous_or_outdated_cannot_be_approved() {
    let (site, workspace) = shop();
    site.page("<header>a</header><header>b</header><main>c</main>");
    assert_snapshot!(workspace.transcript(&["approve", "approve other", "capture baseline", "approve baseline"]), @"
    $ approve
        [stderr] error [alias-not-found]: this clone has no check on branch default; run `check` first, or name a capture, as in `approve baseline`
        [exit 1]
    $ approve other
        [stderr] error [alias-not-found]: there is no capture named `other`; `status` lists the aliases, and `capture` makes one
        [exit 1]
    $ capture baseline
        Alias: baseline
        Scene: home@desktop
        Observation: [id]
        Request: [id]
        Completion: partial
        Artifact: [tmp]/project/.frontend-observer/evidence/observations/baseline/[id]
        [target-ambiguous] several elements match the target; make its locator more specific (target: header)
        Next: look at it with `view`, then run `approve baseline`
        [exit 0]
    $ approve baseline
        [stderr] error [target-ambiguous]: in home@desktop, no single element is known for header; give each a locator that matches one element, and capture again
        [exit 1]
    ");
    workspace.configure(json!({ "targets": [] }));
    assert_snapshot!(workspace.line("approve baseline"), @"
    [stderr] error [capture-outdated]: the config of home@desktop has changed since it was captured (targets); run `check` or `capture` again
    [exit 1]
    ");
    assert_eq!(workspace.kinds(), "capture");
}

#[test]
fn a_failing_scene_is_blocked_and_the_others_finish() {
    let (site, workspace) = shop();
    site.route("/orders", Reply::new(page(30)));
    workspace.configure(json!({
        "viewports": { "desktop": "800x600", "phone": "320x500" },
        "pages": { "home": { "path": "/" }, "orders": { "path": "/orders", "viewports": ["phone"] } },
    }));
    let workspace = workspace.approved();
    site.route("/orders", Reply::new("oops").status(500));
    assert_snapshot!(workspace.transcript(&["check --jobs 2", "approve"]), @"
    $ check --jobs 2
        Check: BLOCKED
        Baseline: baseline
        Contract: NOT_RUN
        Reference: not configured
        Unexpected changes: 0
        Blocker: candidate-capture-failed - navigation-failure: http://127.0.0.1:[port]/orders answered with HTTP 500; fix the page, or expect that with `--expect-status 500` or `expectedStatus`

        BLOCKED  orders@phone
          stop  candidate-capture-failed - navigation-failure: http://127.0.0.1:[port]/orders answered with HTTP 500; fix the page, or expect that with `--expect-status 500` or `expectedStatus`

        PASS  home@desktop
        PASS  home@phone

        Inspect: frontend-observer show [id]
        [stderr] 1/3 home@desktop PASS
        [stderr] 2/3 home@phone PASS
        [stderr] 3/3 orders@phone BLOCKED
        [exit 3]
    $ approve
        [stderr] error [scene-not-captured]: `current` has no capture of orders@phone; capture again, or choose the other scenes with `--scene`
        [exit 1]
    ");

    let result = workspace.line("check --json").exits(3).json();
    let scenes = result["scenes"].as_array().unwrap();
    let statuses: Vec<_> = scenes.iter().map(|scene| [&scene["scene"], &scene["status"]]).collect();
    assert_eq!(statuses, [["home@desktop", "PASS"], ["home@phone", "PASS"], ["orders@phone", "BLOCKED"]]);
    assert!(result["blockers"][0]["message"].as_str().unwrap().contains("HTTP 500"), "{result}");

    assert_snapshot!(workspace.transcript(&["check --scene home", "status", "check --scene hom"]), @r#"
    $ check --scene home
        Check: PASS
        Baseline: baseline
        Candidate: current
        Comparison: comparable, 0 differences
        Contract: PASS
        Reference: not configured
        Unexpected changes: 0
        Flags: this result holds only with --scene "home"

        PASS  home@desktop
        PASS  home@phone

        Inspect: frontend-observer show [id]
        [stderr] 1/2 home@desktop PASS
        [stderr] 2/2 home@phone PASS
        [exit 0]
    $ status
        Branch: default
        Log: 5 acts, head [id]
        Baselines:
          home@desktop  approved by Tester <tester@example.test> at [time] ([id])
          home@phone    approved by Tester <tester@example.test> at [time] ([id])
          orders@phone  approved by Tester <tester@example.test> at [time] ([id])
        Policy: none; anyone with a shell can accept
        Aliases: baseline, current
        Last check: PASS at [time] ([id]), only with --scene "home"
        Next: change the page, then run `check`
        [exit 0]
    $ check --scene hom
        Check: BLOCKED
        Contract: NOT_RUN
        Reference: not configured
        Unexpected changes: 0
        Blocker: acceptance-config-invalid - no scene matches `hom`; the scenes are home@desktop, home@phone, orders@phone
        [exit 3]
    "#);
}

#[test]
fn another_origin_is_a_warning_and_is_recorded() {
    let workspace = prebuilt::approved();
    let preview = Site::with_page(&page(60)).url();
    assert_snapshot!(workspace.run(&["check", "--base-url", &preview]).naming(&preview, "the preview"), @"
    Check: PASS
    Baseline: baseline
    Candidate: current
    Comparison: comparable-with-warnings, 0 differences
    Contract: PASS
    Reference: not configured
    Unexpected changes: 0
    Flags: this result holds only with --base-url [the preview]

    PASS  home@desktop
      note  the origin was http://127.0.0.1:[port] and is [the preview]

    Inspect: frontend-observer show [id]
    [exit 0]
    ");
    assert_eq!(workspace.acts()[2]["body"]["overrides"], json!({ "baseUrl": preview }));
}

#[test]
fn baselines_follow_git_branches_and_merge_with_them() {
    let (site, workspace) = shop();
    site.route("/about", Reply::new(page(30)));
    commit_two_pages(&workspace);
    let start = workspace.git(&["rev-parse", "HEAD"]);

    workspace.git(&["checkout", "-b", "home", "main"]);
    site.page(&page(40));
    workspace.line("check --scene home").exits(1);
    assert_snapshot!(workspace.line("approve").naming(&start[..12], "the first commit"), @"
    Approved: [id]
      home@desktop  captured [time], commit [the first commit]
    Next: commit frontend-observer.lock with the code
    [exit 0]
    ");
    workspace.git(&["commit", "-am", "Home"]);

    workspace.git(&["checkout", "-b", "about", "main"]);
    assert_snapshot!(workspace.line("approve"), @"
    [stderr] error [alias-not-found]: this clone has no check on branch about; run `check` first, or name a capture, as in `approve baseline`
    [exit 1]
    ");
    site.route("/about", Reply::new(page(40)));
    workspace.line("check --scene about").exits(1);
    workspace.line("approve").exits(0);
    workspace.git(&["commit", "-am", "About"]);

    // On main, `baseline` means main's captures, although the other branches have moved the alias.
    workspace.git(&["checkout", "main"]);
    workspace.line("check").exits(1);
    workspace.line("approve baseline").exits(0);
    workspace.line("check").exits(1);
    workspace.git(&["checkout", "."]);

    workspace.git(&["merge", "home", "about", "-m", "Both"]);
    workspace.line("check").exits(0);
    let last = workspace.acts().pop().unwrap();
    assert_eq!(last["branch"], "main");
    assert_eq!(last["git"]["dirty"], false);
    assert_eq!(last["uses"].as_array().unwrap().len(), 2);
}

#[test]
fn a_fresh_clone_is_blocked_by_an_approval_that_it_lacks() {
    let origin = prebuilt::approved();
    let clone = fresh_clone(&origin);
    assert_snapshot!(clone.line("check"), @"
    Check: BLOCKED
    Candidate: current
    Contract: NOT_RUN
    Reference: not configured
    Unexpected changes: 0
    Blocker: baseline-approval-unknown - frontend-observer.lock names approval [id], which is not in this clone's log; run `sync --pull`, after whoever approved it has run `sync`

    BLOCKED  home@desktop

    Inspect: frontend-observer show [id]
    [exit 3]
    ");
    clone.succeeds(&["approve", "check"]);
    assert_eq!(clone.acts()[0]["project"], origin.acts()[0]["project"]);
}
