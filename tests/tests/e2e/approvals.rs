//! Capturing, approving and checking in a 2.0.0 project.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace};
use serde_json::json;

use crate::common::prebuilt::{self, commit_two_pages};
use crate::common::shop::{approved_shop, page, shop};
use crate::common::{LOCK, fresh_clone};

#[test]
fn a_capture_is_no_baseline_until_it_is_approved() {
    let (_site, workspace) = shop();
    assert_snapshot!(workspace.transcript(&["capture baseline", "check"]), @"
    $ capture baseline
        Captured 1 scene as `baseline`
        Next: look at it with `view`, then run `approve baseline`
        [exit 0]
    $ check
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  `baseline` is not approved; look at it, then run `approve baseline`
        Inspect: frontend-observer show [id]
        [exit 2]
    ");
    let approved = workspace.line("approve baseline -m 'First look'");
    assert_snapshot!(approved, @"
    Approving 1 scene, captured [time], no commit
    First baseline of: home@desktop
    Approved: [id]
    Next: commit frontend-observer.lock with the code
    [exit 0]
    ");
    assert!(workspace.read(LOCK).ends_with(&format!("\nhome@desktop {}\n", approved.label("Approved"))));
    assert_snapshot!(workspace.line("check"), @"
    Check: PASS
    1 scene passed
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
        1 of 1 scene failed
          FAIL  height 60px -> 72px  header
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
    1 of 1 scene failed
      FAIL  height 72px -> 99px  header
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
        1 of 1 scene failed
          FAIL  header visible (as approved): hidden
          FAIL  visibility visible -> hidden  header
          look  header not-clipped (as approved): header is hidden
        If all of this was intended, these clauses say so:
        Draft: --request "header hidden"
        Inspect: frontend-observer show [id]
        [exit 1]
    $ approve
        Approving 1 scene, captured [time], no commit
          edit  visibility visible -> hidden  header
        Note: home@desktop: dropped the clause header visible (hidden)
        Note: home@desktop: dropped the clause header not-clipped (header is hidden)
        Approved: [id]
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
    1 of 2 scenes could not be judged
    Blocker: baseline-alias-not-found - there is no capture named `baseline` to check against; look at this capture and `approve` it (in about@desktop)
    Inspect: frontend-observer show [id]
    [exit 3]
    ");
    workspace.succeeds(&["approve", "check"]);

    workspace.configure(json!({ "mask": ["main"] }));
    assert_snapshot!(workspace.line("check"), @r#"
    Check: BLOCKED
    2 of 2 scenes could not be judged
    Blocker: baseline-config-drifted - the scene's config is not the baseline's (mask changed); restore it, or look at this capture and `approve` it (in all scenes)
      look  text "Tea" -> ""  main, in all scenes
    Inspect: frontend-observer show [id]
    [exit 3]
    "#);
    workspace.succeeds(&["approve", "check"]);

    workspace.configure(json!({ "pages": { "about": { "path": "/about" } } }));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    1 of 2 scenes could not be judged
    Blocker: baseline-scene-dropped - frontend-observer.lock has a baseline for this scene, but the config no longer has the scene; restore it, or `approve` to retire it (in home@desktop)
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
        Captured 1 scene as `baseline`
          note  header: several elements match the target; make its locator more specific (in home@desktop)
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
        1 of 3 scenes could not be judged
        Blocker: candidate-capture-failed - navigation-failure: http://127.0.0.1:[port]/orders answered with HTTP 500; fix the page, or expect that with `--expect-status 500` or `expectedStatus` (in orders@phone)
        Inspect: frontend-observer show [id]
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
        2 scenes passed
        Flags: this result holds only with --scene "home"
        Inspect: frontend-observer show [id]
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
    1 scene passed
      note  the origin was http://127.0.0.1:[port] and is [the preview]
    Flags: this result holds only with --base-url [the preview]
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
    Approving 1 scene, captured [time], commit [the first commit]
      edit  height 60px -> 40px  header
    Approved: [id]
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
    1 of 1 scene could not be judged
    Blocker: baseline-approval-unknown - frontend-observer.lock names approval [id], which is not in this clone's log; run `sync --pull`, after whoever approved it has run `sync`
    Inspect: frontend-observer show [id]
    [exit 3]
    ");
    clone.succeeds(&["approve", "check"]);
    assert_eq!(clone.acts()[0]["project"], origin.acts()[0]["project"]);
}

#[test]
fn a_new_target_hides_no_other_edit_from_a_check_or_an_approval() {
    let site = Site::with_page("<h1>Shop</h1><footer>Imprint</footer>");
    let workspace = Workspace::project(&site, json!({ "targets": [] })).approved();
    site.page("<h1>Shop</h1><footer style='width:1000px'>BROKEN</footer>");
    workspace.configure(json!({ "targets": [{ "name": "title", "selector": "h1" }] }));
    assert_snapshot!(workspace.transcript(&["check", "approve --dry-run", "check"]), @r#"
    $ check
        Check: BLOCKED
        1 of 1 scene could not be judged
        Blocker: baseline-config-drifted - the scene's config is not the baseline's (targets changed); restore it, or look at this capture and `approve` it
          look  text "Imprint" -> "BROKEN"  "BROKEN" (footer)
          look  width unset -> 1000px       "BROKEN" (footer)
        Inspect: frontend-observer show [id]
        [exit 3]
    $ approve --dry-run
        Approving 1 scene, captured [time], no commit
          DAMAGE  the page is 1008 px wide in a viewport of 800 px
          edit    text "Imprint" -> "BROKEN"  "BROKEN" (footer)
          edit    width unset -> 1000px       "BROKEN" (footer)
        Nothing was approved
        [exit 0]
    $ check
        Check: BLOCKED
        1 of 1 scene could not be judged
        Blocker: baseline-config-drifted - the scene's config is not the baseline's (targets changed); restore it, or look at this capture and `approve` it
          look  text "Imprint" -> "BROKEN"  "BROKEN" (footer)
          look  width unset -> 1000px       "BROKEN" (footer)
        Inspect: frontend-observer show [id]
        [exit 3]
    "#);
}
