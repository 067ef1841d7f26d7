//! The viewer says what is so: of who is signed in, of each scene, of the past, and of the evidence.

use observer_tests::{Tab, Viewer};
use serde_json::{Value, json};

use crate::common::keys::Keys;
use crate::common::prebuilt;
use crate::common::shop::{page, shop, taller_shop};
use crate::common::viewing::{LONG_PAGE, long_pages, open, serve_both};

#[test]
fn a_sign_in_lasts_and_a_new_link_opens_where_one_was() {
    let workspace = prebuilt::approved();
    let mut viewer = Viewer::start(&workspace, "");
    let origin = viewer.origin.clone();
    let tab = Tab::open(&format!("{origin}/designs"));
    tab.shows("This browser is not signed in").load(&viewer.invitation()).shows("Run a check");
    assert_eq!(tab.run("return [location.hash, document.cookie]"), json!(["", ""]));
    tab.click("designs").shows("Import a design…").load("about:blank").run("history.back()");
    tab.shows("Import a design…").another(&format!("{origin}/changes")).shows("Start from clauses…");
    tab.click("history").shows("1 capture");

    drop(viewer);
    let mut viewer = Viewer::start(&workspace, &format!("--port {}", origin.rsplit(':').next().unwrap()));
    tab.shows("This browser is not signed in").another(&viewer.invitation()).shows("1 capture");
}

#[test]
fn a_first_run_ends_in_a_baseline_without_the_terminal() {
    let (_site, workspace) = shop();
    let (tab, _viewer) = open(&workspace);
    tab.shows("1 not captured").click("Capture and review").shows("no earlier baseline");
    tab.click("Approve…").click("Approve").shows("Now the baseline").click("overview").shows("1 approved");
    workspace.line("check").exits(0);
    tab.shows("1 passed");
}

#[test]
fn the_overview_keeps_each_scenes_latest_result_and_names_the_flags() {
    let (site, workspace) = long_pages();
    site.page(&LONG_PAGE.replace("height: 60px", "height: 70px"));
    let first = workspace.line("check --json").exits(1).json();
    workspace.line("check --scene about").exits(0);
    let (tab, viewer) = open(&workspace);
    tab.shows("1 failed").shows("1 passed").shows("The last check ran with --scene");
    tab.load(&format!("{}/checks/{:.8}", viewer.origin, first["act"].as_str().unwrap()));
    tab.shows("Only the last check of this branch");
    assert!(!tab.text().contains("Approve…"));

    workspace.line("check --request 'header.height +10 in home' --allow 'page reflow'").exits(0);
    tab.click("overview").shows("1 passed with flags").click("Review").shows("holds only with");
    tab.click("Approve…").click("Approve").shows("Now the baseline").click("overview").shows("1 approved");
}

#[test]
fn the_baselines_of_the_past_are_those_of_the_acts_own_branch() {
    let (site, workspace) = long_pages();
    workspace.write(".gitignore", ".frontend-observer/\n");
    workspace.git(&["init", "--quiet", "--initial-branch=main"]);
    workspace.git(&["add", "."]);
    workspace.git(&["commit", "--quiet", "--message=Start"]);
    workspace.line("check").exits(0);
    workspace.git(&["switch", "--quiet", "--create", "taller"]);
    serve_both(&site, &LONG_PAGE.replace("height: 60px", "height: 70px"));
    workspace.line("check --scene home").exits(1);
    workspace.line("approve").exits(0);
    workspace.git(&["commit", "--quiet", "--all", "--message=Taller"]);
    workspace.git(&["switch", "--quiet", "main"]);
    workspace.git(&["merge", "--quiet", "taller"]);

    let ids: Vec<Value> = workspace.acts().iter().map(|act| act["id"].clone()).collect();
    let (old, new) = (&ids[1], &ids[4]);
    let approvals = |flags: &str| {
        let scenes = workspace.line(&format!("status --json {flags}")).json()["scenes"].clone();
        json!([scenes[0]["approval"]["act"], scenes[1]["approval"]["act"]])
    };
    assert_eq!([approvals(""), approvals("--at 5")], [json!([new, old]), json!([new, old])]);
    workspace.line("check --scene home").exits(0);
    workspace.git(&["switch", "--quiet", "--create", "fresh"]);
    workspace.line("check --scene home").exits(0);
    let past = ["--at 3", "--at 4", "--at 5", "--at 6"].map(approvals);
    assert_eq!(past, [json!([old, old]), json!([old, old]), json!([new, old]), json!([new, old])]);

    let (tab, _viewer) = open(&workspace);
    let links =
        "return [...document.querySelectorAll('.tile > a')].map((it) => new URL(it.href).searchParams.get('approval'))";
    tab.click("history").click("3 check").shows("baselines of main").finds(links, json!([old, old]));
    tab.click("history").click("5 approve").shows("baselines of taller").finds(links, json!([old, new]));
    tab.click("history").click("6 check").shows("baselines of main").finds(links, json!([old, new]));
}

#[test]
fn altered_evidence_an_edited_view_and_a_damaged_log_are_called_so() {
    let (_site, workspace) = taller_shop();
    let attempt = workspace.line("change check --json").exits(0).json();
    let acts = workspace.acts();
    let scene = &acts.last().unwrap()["body"]["step"]["attempt"]["check"]["scenes"]["home@desktop"];
    let digest = scene["capture"]["fullPage"].as_str().unwrap();
    let blobs = workspace.files(".frontend-observer/blobs");
    let blob = blobs.keys().find(|file| file.to_str().unwrap().contains(&digest[2..])).unwrap();
    workspace.remove(&format!(".frontend-observer/blobs/{}", blob.display()));
    workspace.write(&format!(".frontend-observer/blobs/{}", blob.display()), "another picture");
    let manifest = format!("{}/manifest.json", attempt["baseline"]["artifactPath"].as_str().unwrap());
    workspace.write(&manifest, workspace.read(&manifest).replace("127.0.0.1", "localhost"));

    let (tab, _viewer) = open(&workspace);
    tab.click("Go to the change").click("Review attempt 1").shows("has been altered since it was recorded");
    tab.click("overview").click("Annotate").shows("does not match the log");
    tab.click("evidence").shows("Altered").click("designs").shows("No design yet");
    let mut log = workspace.bytes(".frontend-observer/log/events.log");
    log[300] ^= 1;
    workspace.write(".frontend-observer/log/events.log", log);
    tab.shows("The log is damaged").click("overview").shows("The log is damaged");
}

#[test]
fn history_tells_keys_apart_and_takes_filters_as_people_type_them() {
    let (keys, workspace) = (Keys::new(), prebuilt::started());
    keys.acting_as("author", &workspace).line("change abandon").exits(0);
    keys.acting_as("admin", &workspace).line(&keys.add("admin", "admin")).exits(0);
    let (tab, viewer) = open(&workspace);
    // Its day begins 14 hours before that of UTC.
    tab.devtools("Emulation.setTimezoneOverride", json!({ "timezoneId": "Pacific/Kiritimati" }));
    tab.load(&format!("{}/history", viewer.origin)).shows("GMT+14");
    tab.has("//tr[contains(., 'review')][contains(., 'Key not trusted')]").has("//tr[contains(., 'Trusted key')]");

    let first = workspace.acts()[0]["time"].clone();
    let day = tab.run(&format!("return new Date({first}).toLocaleDateString('sv')"));
    let day = day.as_str().unwrap();
    tab.load(&format!("{}/history?kind=capture&since={day}&until={day}", viewer.origin)).shows("1 capture");
    tab.click("history").write("change", "taller ").click("Filter").has("//tbody[not(contains(., 'capture'))]");
    tab.write("change", "shorter")
        .click("Filter")
        .has("//input[@name='change'][@aria-invalid]")
        .shows("as its id or title");
    tab.write("change", " ").write("scene", "[").click("Filter").has("//input[@name='scene'][@aria-invalid]");
}

#[test]
fn context_names_its_scene_and_a_failure_does_not_outlive_its_screen() {
    let (site, workspace) = long_pages();
    site.page(&page(60));
    workspace.line("check").exits(1);
    let (tab, _viewer) = open(&workspace);
    tab.click("context").shows("home@desktop in the last check").choose("scene", "about@desktop");
    tab.shows("about@desktop in the last check").click("overview");
    workspace.configure(json!({ "server": { "command": "false" }, "baseUrl": "http://127.0.0.1:1" }));
    tab.click("Run a check").shows("Dismiss").click("history").shows("1 capture");
    assert!(!tab.text().contains("Dismiss"));
}
