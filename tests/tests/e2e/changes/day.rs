//! One whole story, as a team would live it.

use insta::assert_snapshot;
use observer_tests::Site;
use serde_json::json;

use super::{record_attempt, workflow};
use crate::common::{CONFIG, LOCK, blocker, empty_folder};

fn admin_page(sidebar_width: u32, header_height: u32) -> String {
    format!(
        "<body style='margin:0;display:flex'>\
         <nav id=sidebar style='width:{sidebar_width}px;height:100vh;background:#4e73df'><a>Orders</a></nav>\
         <div style='flex:1'>\
         <header style='height:{header_height}px;background:#eee'>Shop</header><main style='height:400px'>Tea</main>\
         </div>"
    )
}

#[test]
fn a_day_goes_from_init_through_a_correction_to_a_landed_change() {
    let site = Site::with_page(&admin_page(224, 70));
    let workspace = empty_folder();
    workspace.run(&["init", "--url", &site.url()]).exits(0);
    workspace.succeeds(&["capture baseline", "approve baseline -m 'Release 4.1 look'"]);
    let config = workspace.read(CONFIG);
    let first_lock = workspace.read(LOCK);

    // The change is asked for, and handed to an agent.
    assert_snapshot!(workspace.line(
        "change start 'Narrow the sidebar' --activate -m 'Keep the logo' \
         --request 'sidebar.width -30' --allow 'page reflow' --protect 'header.height unchanged'"
    ), @r#"
    Change: [id] Narrow the sidebar
    State: initial, active
    Origin: http://127.0.0.1:[port]
    Note: "Keep the logo"
    Scenes: home@desktop
      request   sidebar.width -30
      allow     page reflow
      protect   header.height unchanged
    Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
    [exit 0]
    "#);
    let handoff = workspace.line("change handoff").exits(0).json();
    let post_edit_check = json!({ "baselineAlias": "baseline", "command": "check", "json": true });
    assert_eq!(handoff["expectedPostEditCheck"], post_edit_check);
    assert_eq!(handoff["notes"], json!(["Keep the logo"]));
    assert_eq!(handoff["entryMode"], "actual-frontend");
    assert_eq!(handoff["confirmedScope"]["changeContract"]["clauses"][2]["category"], "protected");
    assert!(handoff.as_object().unwrap().keys().is_sorted());

    // The first edit meets the request, but breaks a protected measure.
    site.page(&admin_page(194, 82));
    assert_snapshot!(workspace.transcript(&[
        "check",
        "check --allow 'header reflow'",
        "change accept",
        "change check --scene home",
        "change check",
        "change accept",
    ]), @"
    $ check
        Check: FAIL
        1 of 1 scene failed
          FAIL  header.height unchanged: 70 -> 82  header
          ok    sidebar.width -30: 224 -> 194
          ok    page reflow (allowed): 4 changes
          edit  width 224px -> 194px               sidebar
        Change: [id] Narrow the sidebar
        Inspect: frontend-observer show [id]
        [exit 1]
    $ check --allow 'header reflow'
        Check: BLOCKED
        Blocker: clause-invalid - the active change [id] already says what may change; leave out the flags, alter it with `change amend`, or end it with `change restore`
        [exit 3]
    $ change accept
        [stderr] error [no-attempts]: change [id] has no attempt yet; run `change check`
        [exit 1]
    $ change check --scene home
        [stderr] error: unexpected argument '--scene' found
        [stderr]
        [stderr]   tip: to pass '--scene' as a value, use '-- --scene'
        [stderr]
        [stderr] Usage: frontend-observer change check [OPTIONS] [CHANGE]
        [stderr]
        [stderr] For more information, try '--help'.
        [exit 3]
    $ change check
        Check: FAIL
        1 of 1 scene failed
          FAIL  header.height unchanged: 70 -> 82  header
          ok    sidebar.width -30: 224 -> 194
          ok    page reflow (allowed): 4 changes
          edit  width 224px -> 194px               sidebar
        Change: [id] Narrow the sidebar
        Inspect: frontend-observer show [id]
        Attempt: 1 of at most 20
        Next: a person runs `change correct` to allow another attempt, or `change abandon`
        [exit 1]
    $ change accept
        [stderr] error [acceptance-requires-pass]: change [id] cannot be accepted, because its latest attempt is FAIL; run `change correct`, and try again
        [exit 1]
    ");
    let first_attempt = workflow(&workspace)["attempts"][0].take();
    assert_eq!(first_attempt["check"]["status"], "FAIL");
    assert_eq!(blocker(&workspace, "change check"), "review-required");
    workspace.line("change correct -m 'The `header` grew'").exits(0);
    assert_snapshot!(workspace.line("change handoff --markdown"), @"
    # Change [id]: `Narrow the sidebar`

    Lengths are in CSS pixels. `reflow` lets boxes move, resize and wrap, but never cuts off, covers, hides or restyles anything. All that is not listed must look exactly as it does now, in every scene.

    ## Notes

    - `Keep the logo`

    ## `home@desktop` at 1280x720, `http://127.0.0.1:[port]/`

    - Must happen: `sidebar.width -30`
    - May happen: `page reflow`
    - Must hold: `header.height unchanged`
    - Targets: `sidebar` is `#sidebar`, `header` is `header`, `main` is `main`

    ## Attempt 1 was FAIL

    - `header.height unchanged: 70 -> 82 | header`

    ## The reviewer says

    - `` The `header` grew ``

    ## What to do

    - Edit the source. frontend-observer never does, and its config, lock file and log must stay as they are.
    - Run the check as often as you like. It captures every scene again and compares it with the frozen baseline.
    - It passes only if every clause and requirement holds, and nothing changed that no clause accounts for.
    - Record an attempt when it passes. A person then accepts it or asks for a correction.
    - To check: `frontend-observer check baseline --json`
    - To record an attempt: `frontend-observer change check [id] --json`
    [exit 0]
    ");

    // The second edit is right. Accepting it moves no baseline, and leaves the first attempt as it was.
    site.page(&admin_page(194, 70));
    assert_eq!(workspace.line(record_attempt(&handoff)).exits(0).json()["status"], "PASS");
    assert_snapshot!(workspace.transcript(&["change land", "status", "change accept -m 'Looks right'"]), @r#"
    $ change land
        [stderr] error [governance-requires-accepted]: change [id] is review-required, and not accepted; see `change show`
        [exit 1]
    $ status
        Branch: default
        Log: 10 acts, head [id]
        Baselines:
          home@desktop  approved by Tester <tester@example.test> at [time] ([id]) "Release 4.1 look"
        Policy: none; anyone with a shell can accept
        Aliases: baseline, current
        Last check: PASS at [time] ([id])
        Change: [id] Narrow the sidebar
        State: review-required, active, 2 attempts, the last PASS
        Next: a person looks at the attempt, and runs `change accept`, `change correct` or `change abandon`
        [exit 0]
    $ change accept -m 'Looks right'
        Change: [id] Narrow the sidebar
        State: accepted, active, 2 attempts, the last PASS
        Next: run `change land`, to make the accepted captures the baseline
        [exit 0]
    "#);
    assert_eq!(workspace.read(LOCK), first_lock);
    let attempts = workflow(&workspace)["attempts"].take();
    assert_eq!(attempts[0]["check"], first_attempt["check"]);
    assert_eq!(attempts[0]["review"]["state"], "correction-requested");
    assert_eq!(attempts[1]["priorVisualChangeAttemptId"], first_attempt["visualChangeAttemptId"]);
    assert_eq!(attempts[1]["review"]["state"], "accepted");

    // Landing makes it the baseline, once.
    assert_snapshot!(workspace.transcript(&["change land", "check", "change land"]), @"
    $ change land
        Change: [id] Narrow the sidebar
        State: landed, 2 attempts, the last PASS
        Next: commit frontend-observer.lock with the code
        [exit 0]
    $ check
        Check: PASS
        1 scene passed
        Inspect: frontend-observer show [id]
        [exit 0]
    $ change land
        [stderr] error [workflow-landed]: change [id] has become the baseline; `change rebase ID --activate` asks for the same again
        [exit 1]
    ");
    assert!(workflow(&workspace)["governanceResults"]["baselineApproval"].is_object());
    assert_eq!(workspace.read(CONFIG), config);
    assert_eq!(
        workspace.kinds(),
        "capture approve annotate promote start activate check attempt review attempt review approve land check"
    );
    assert_snapshot!(workspace.transcript(&["blame home sidebar", "blame home nothing"]), @r#"
    $ blame home sidebar
        [id]  [time]  Tester <tester@example.test>  "Narrow the sidebar"
          Change: [id] "Narrow the sidebar", asked for by Tester <tester@example.test>
          Review: accepted by Tester <tester@example.test>: Looks right
          sidebar: width 224px -> 194px on nav#sidebar, which moves or resizes 3 elements

        [id]  [time]  Tester <tester@example.test>  "Release 4.1 look"
          Note: the first baseline
        [exit 0]
    $ blame home nothing
        [stderr] error [target-not-found]: home@desktop never had a target `nothing`; it has sidebar, header, main
        [exit 1]
    "#);

    // The lock file lags after a crash, or after a landing in another clone. Landing again brings it up to date.
    let landed_lock = workspace.read(LOCK);
    workspace.write(LOCK, first_lock);
    assert_snapshot!(workspace.line("change land"), @"
    Change: [id] Narrow the sidebar
    State: landed, 2 attempts, the last PASS
    Next: commit frontend-observer.lock with the code
    [stderr] note: it had landed already, and the lock file now says so
    [exit 0]
    ");
    assert_eq!(workspace.read(LOCK), landed_lock);
    workspace.line("verify").exits(0);
}
