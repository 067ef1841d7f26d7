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
    assert_snapshot!(workspace.transcript(&[start, "check"]), @"");

    let damaged = "<!doctype html><h1>Reports</h1><p style='color:#fff'>Sales</p><p>NaN</p><p style='width:900px'>Wide";
    site.route("/reports", Reply::new(damaged));
    assert_snapshot!(workspace.line("check"), @"");

    site.route("/reports", Reply::new("<!doctype html><h1>Reports</h1>"));
    assert_snapshot!(workspace.line("change check"), @"");
    workspace.succeeds(&["change accept"]);
    assert_eq!(workspace.read(CONFIG), config);
    assert_snapshot!(workspace.transcript(&["change land", "check"]), @"");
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
    assert_snapshot!(transcript, @"");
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
    assert_snapshot!(workspace.transcript(&lines.each_ref().map(String::as_str)), @"");
}
