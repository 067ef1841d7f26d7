//! Pages that a change adds or drops, amending its scope, and scopes that nothing could meet.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace};
use serde_json::json;

use crate::common::{CONFIG, project};

const HOME: &str = "<nav style='width:200px'><a href=/>Home</a></nav><h1>Tea</h1>";

fn shop() -> (Site, Workspace) {
    let site = Site::with_page(HOME);
    site.route("/old", Reply::new("<!doctype html><h1>Old</h1>"));
    let pages = json!({ "home": { "path": "/" }, "old": { "path": "/old" } });
    let workspace = project(&site, json!({ "pages": pages })).approved();
    (site, workspace)
}

#[test]
fn a_new_page_is_judged_for_damage_and_joins_the_config_when_it_lands() {
    let (site, workspace) = shop();
    let config = workspace.read(CONFIG);
    let start = "change start Reports --activate --page reports=/reports --drop-page old --request \"{h1}.text = 'Reports' in reports\"";
    assert_snapshot!(workspace.transcript(&[start, "check"]), @r#"
    $ change start Reports --activate --page reports=/reports --drop-page old --request "{h1}.text = 'Reports' in reports"
        Change: [id] Reports
        State: initial, active
        Origin: http://127.0.0.1:[port]
        Scenes: home@desktop
          protect   page unchanged
        New, at /reports: reports@desktop
          request   {h1}.text = 'Reports'
        Dropped: old@desktop
        Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
        [exit 0]
    $ check
        Check: BLOCKED
        1 of 2 scenes could not be judged
        Blocker: candidate-capture-failed - navigation-failure: http://127.0.0.1:[port]/reports answered with HTTP 404; fix the page, or expect that with `--expect-status 404` or `expectedStatus` (in reports@desktop)
          ok    page unchanged: 0 changes  in home@desktop
        Change: [id] Reports
        Note: old@desktop is dropped, and was not checked
        Inspect: frontend-observer show [id]
        [exit 3]
    "#);

    let damaged = "<!doctype html><h1>Reports</h1><p style='color:#fff'>Sales</p><p>NaN</p><p style='width:900px'>Wide";
    site.route("/reports", Reply::new(damaged));
    assert_snapshot!(workspace.line("check"), @r#"
    Check: FAIL
    1 of 2 scenes failed
      FAIL  page fits-viewport: 908 px wide in a viewport of 800 px  in reports@desktop
      FAIL  shows NaN                                   "NaN" (p), in reports@desktop
      FAIL  unreadable, at a contrast of 1.0:1          "Sales" (p), in reports@desktop
      ok    page unchanged: 0 changes                   in home@desktop
      ok    {h1}.text = 'Reports': absent -> "Reports"  in reports@desktop
      edit  the page /reports is new                    in reports@desktop
    Change: [id] Reports
    Note: old@desktop is dropped, and was not checked
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);

    site.route("/reports", Reply::new("<!doctype html><h1>Reports</h1>"));
    assert_snapshot!(workspace.line("change check"), @r#"
    Check: PASS
    2 scenes passed
      ok    page unchanged: 0 changes                   in home@desktop
      ok    {h1}.text = 'Reports': absent -> "Reports"  in reports@desktop
      ok    page fits-viewport: 800 px wide in a viewport of 800 px  in reports@desktop
      edit  the page /reports is new                    in reports@desktop
    Change: [id] Reports
    Note: old@desktop is dropped, and was not checked
    Inspect: frontend-observer show [id]
    Attempt: 1 of at most 20
    Next: a person looks at the attempt, and runs `change accept`, `change correct` or `change abandon`
    [exit 0]
    "#);
    workspace.succeeds(&["change accept"]);
    assert_eq!(workspace.read(CONFIG), config);
    assert_snapshot!(workspace.transcript(&["change land", "check"]), @"
    $ change land
        Change: [id] Reports
        State: landed, 1 attempt, the last PASS
        Next: commit frontend-observer.json and frontend-observer.lock with the code
        [exit 0]
    $ check
        Check: PASS
        2 scenes passed
        Inspect: frontend-observer show [id]
        [exit 0]
    ");
    assert_eq!(workspace.json(CONFIG)["pages"], json!({ "home": { "path": "/" }, "reports": { "path": "/reports" } }));
    workspace.succeeds(&["verify", "bundle --output all.zip", "verify all.zip"]);
}

#[test]
fn a_page_can_be_dropped_alone_and_a_stale_checkout_catches_up() {
    let (_site, workspace) = shop();
    let stale = [CONFIG, "frontend-observer.lock"].map(|file| (file, workspace.read(file)));
    workspace.succeeds(&[
        "change start Tidy --activate --drop-page old",
        "change check",
        "change accept",
        "change land",
    ]);
    let landed = stale.each_ref().map(|(file, _)| workspace.read(file));
    assert!(!landed[1].contains("old@"));
    stale.iter().for_each(|(file, text)| workspace.write(file, text));
    workspace.succeeds(&["change land", "check", "verify"]);
    assert_eq!(stale.map(|(file, _)| workspace.read(file)), landed);
}

#[test]
fn an_amendment_takes_the_place_of_its_change_and_says_so_in_the_result() {
    let (site, workspace) = shop();
    workspace.succeeds(&["change start Heading --activate --request \"{h1}.text = 'Teas' in home\""]);
    site.page(&HOME.replace("Tea", "Our teas"));
    workspace.line("change check").exits(1);
    let transcript = workspace.transcript(&[
        "change amend --drop 'page reflow'",
        "change amend --drop \"{h1}.text = 'Teas' in home\" --request \"{h1}.text = 'Our teas' in home\" -m 'Marketing says so'",
        "change check",
        "change restore",
        "change list",
    ]);
    assert_snapshot!(transcript, @r#"
    $ change amend --drop 'page reflow'
        [stderr] error [clause-invalid]: the change has no clause "page reflow"; it has `{h1}.text = 'Teas' in home`
        [exit 1]
    $ change amend --drop "{h1}.text = 'Teas' in home" --request "{h1}.text = 'Our teas' in home" -m 'Marketing says so'
        Change: [id] Heading
        State: initial, active
        Origin: http://127.0.0.1:[port]
        Amends: [id], after the work on that had begun
        Note: "Marketing says so"
        Scenes: home@desktop
          request   {h1}.text = 'Our teas'
        Must not change: old@desktop
        Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
        [exit 0]
    $ change check
        Check: PASS
        2 scenes passed
          ok    {h1}.text = 'Our teas': "Tea" -> "Our teas"  in home@desktop
          edit  text "Tea" -> "Our teas"                     "Our teas" (h1), in home@desktop
        Change: [id] Heading
        Note: the scope was amended after the work began; before that, it was change [id]
        Inspect: frontend-observer show [id]
        Attempt: 1 of at most 20
        Next: a person looks at the attempt, and runs `change accept`, `change correct` or `change abandon`
        [exit 0]
    $ change restore
        Change: [id] Heading
        State: review-required, 1 attempt, the last PASS
        Next: it is no longer active; `change rebase [id] --activate` asks for the same again
        [exit 0]
    $ change list
        [id]  [time]  default  Heading  (review-required, 1 attempt, the last FAIL, amended as [id])
        [id]  [time]  default  Heading  (review-required, 1 attempt, the last PASS)
        [exit 0]
    "#);
}

#[test]
fn restoring_never_brings_back_an_abandoned_change() {
    let (_site, workspace) = shop();
    workspace.succeeds(&[
        "change start First --activate --allow 'page restyle'",
        "change abandon",
        "change start Second --activate --replace --allow 'page reflow'",
        "change restore",
    ]);
    assert_eq!(workspace.line("check --json").exits(0).json().get("change"), None);
}

#[test]
fn a_scope_that_nothing_could_meet_is_refused() {
    let (_site, workspace) = shop();
    let scopes = [
        "--request '{nav}.width -30' --request '{nav}.width +30'",
        "--request '{nav}.width -300'",
        "--request '{nav}.width = 100' --protect '{nav}.width >= 150'",
        "--request '{a}.color = red' --protect '{nav} unchanged'",
        "--request \"text 'Home' -> 'Start'\" --protect '{nav} unchanged'",
        "--request '{nav} removed' --request '{a}.color = red'",
        "--request '{h1}.color = red' --request '{h1}.color = blue'",
        "--protect 'page scrolls'",
        "--page home=/",
        "--drop-page gone",
        "--drop-page home --drop-page old",
    ];
    let lines = scopes.map(|scope| format!("change start Ticket {scope}"));
    assert_snapshot!(workspace.transcript(&lines.each_ref().map(String::as_str)), @r#"
    $ change start Ticket --request '{nav}.width -30' --request '{nav}.width +30'
        [stderr] error [scope-invalid]: `{nav}.width -30` and `{nav}.width +30` cannot both hold in home@desktop; leave one out
        [exit 1]
    $ change start Ticket --request '{nav}.width -300'
        [stderr] error [scope-invalid]: `{nav}.width -300` cannot be met in home@desktop: its width is 200, and cannot go below 0
        [exit 1]
    $ change start Ticket --request '{nav}.width = 100' --protect '{nav}.width >= 150'
        [stderr] error [scope-invalid]: `{nav}.width = 100` and `{nav}.width >= 150` cannot both hold in home@desktop; leave one out
        [exit 1]
    $ change start Ticket --request '{a}.color = red' --protect '{nav} unchanged'
        [stderr] error [scope-invalid]: `{a}.color = red` and `{nav} unchanged` cannot both hold in home@desktop; leave one out
        [exit 1]
    $ change start Ticket --request "text 'Home' -> 'Start'" --protect '{nav} unchanged'
        [stderr] error [scope-invalid]: `text 'Home' -> 'Start'` and `{nav} unchanged` cannot both hold in home@desktop; leave one out
        [exit 1]
    $ change start Ticket --request '{nav} removed' --request '{a}.color = red'
        [stderr] error [scope-invalid]: `{nav} removed` and `{a}.color = red` cannot both hold in home@desktop; leave one out
        [exit 1]
    $ change start Ticket --request '{h1}.color = red' --request '{h1}.color = blue'
        [stderr] error [scope-invalid]: `{h1}.color = red` and `{h1}.color = blue` cannot both hold in home@desktop; leave one out
        [exit 1]
    $ change start Ticket --protect 'page scrolls'
        [stderr] error [scope-invalid]: `page scrolls` cannot be met in home@desktop: it needs a `scrollScenario` in the config
        [exit 1]
    $ change start Ticket --page home=/
        [stderr] error [scope-invalid]: the page `home` is not new; choose another name
        [exit 1]
    $ change start Ticket --drop-page gone
        [stderr] error [scope-invalid]: there is no page `gone` to drop; the scenes are home@desktop, old@desktop
        [exit 1]
    $ change start Ticket --drop-page home --drop-page old
        [stderr] error [scope-invalid]: with those pages, the config would be invalid at $.pages: expected at least one page, like {"home": {"path": "/"}}
        [exit 1]
    "#);
}
