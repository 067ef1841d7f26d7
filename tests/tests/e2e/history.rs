//! The log as a record: `verify`, `replay`, `export`, `log` and points in the past.

use std::fs;

use observer_tests::Workspace;
use serde_json::{Value, json};

use crate::{page, shop};

const STATE: &str = ".frontend-observer";

/// A capture, its approval and a failing check.
fn project_with_history() -> (observer_tests::Site, Workspace) {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    site.page(&page(72));
    workspace.run(&["check"]).exits(1);
    (site, workspace)
}

fn blob_file(workspace: &Workspace, digest: &Value) -> std::path::PathBuf {
    let blobs = workspace.files(".frontend-observer/blobs");
    workspace
        .path(".frontend-observer/blobs")
        .join(blobs.keys().find(|path| path.file_stem().unwrap() == digest.as_str().unwrap()).unwrap())
}

#[test]
fn replay_restores_the_views_and_the_lock_file_byte_for_byte() {
    let (_site, workspace) = project_with_history();
    let shown = || {
        [".frontend-observer/evidence", ".frontend-observer/catalog.json", "frontend-observer.lock"]
            .map(|path| workspace.files(path))
    };
    let (before, status) = (shown(), workspace.run(&["status", "--json"]).json());
    ["index", "evidence"].iter().for_each(|name| fs::remove_dir_all(workspace.path(STATE).join(name)).unwrap());
    [".frontend-observer/catalog.json", "frontend-observer.lock"]
        .iter()
        .for_each(|name| fs::remove_file(workspace.path(name)).unwrap());
    workspace.run(&["verify"]).exits(0);
    workspace.run(&["replay"]).exits(0);
    assert!(shown() == before && before[0].len() > 8);
    assert!(workspace.path(".frontend-observer/index/db").exists());
    assert_eq!(workspace.run(&["status", "--json"]).json(), status);

    workspace.run(&["export", "copy"]).exits(0);
    assert!(workspace.files("copy/evidence") == before[0] && workspace.files("copy/catalog.json") == before[1]);
    workspace.run(&["export", "copy"]).exits(1).says("not an empty folder");
}

#[test]
fn an_edited_view_is_a_finding_and_never_changes_a_verdict() {
    let (_site, workspace) = project_with_history();
    let catalog = workspace.json(".frontend-observer/catalog.json");
    let manifest = |alias: &str| {
        format!(
            "{STATE}/evidence/{}/manifest.json",
            catalog["observations"][alias]["relativeArtifactDir"].as_str().unwrap()
        )
    };
    let (original, forged) = (workspace.read(&manifest("baseline")), workspace.read(&manifest("current")));
    workspace.write(&manifest("baseline"), &forged);
    workspace.write(".frontend-observer/evidence/contracts/planted/manifest.json", "{}");
    workspace.write(
        ".frontend-observer/catalog.json",
        json!({ "observations": { "baseline": catalog["observations"]["current"] } }).to_string(),
    );
    let verified = workspace.run(&["verify"]).exits(1).says(&format!("{} differs from the log", manifest("baseline")));
    verified.says("contracts/planted is not in the log").says("catalog.json differs from the log");
    workspace.run(&["check"]).exits(1).says("height 60 -> 72");

    workspace.run(&["replay"]).exits(0).says("set-aside");
    workspace.run(&["verify"]).exits(0);
    assert_eq!(workspace.read(&manifest("baseline")), original);
    assert!(workspace.files(".frontend-observer/set-aside").values().any(|kept| *kept == forged.as_bytes()));
}

#[test]
fn a_damaged_or_missing_blob_is_named_and_blocks_the_check() {
    let (_site, workspace) = project_with_history();
    let acts = workspace.acts();
    fs::remove_file(blob_file(&workspace, &acts[2]["body"]["scenes"]["home@desktop"]["capture"]["manifest"])).unwrap();
    assert_eq!(workspace.run(&["verify", "--json"]).exits(0).json()["absentBlobs"], 1);
    workspace.run(&["approve"]).exits(1).says("is missing");

    let digest = &acts[0]["body"]["scenes"]["home@desktop"]["manifest"];
    let (pinned, name) = (blob_file(&workspace, digest), digest.as_str().unwrap());
    let mut bytes = fs::read(&pinned).unwrap();
    bytes[100] ^= 1;
    fs::write(&pinned, bytes).unwrap();
    workspace.run(&["verify"]).exits(1).says(&format!("blob {name} does not match its digest"));
    workspace.run(&["check"]).exits(3).says("baseline-artifact-invalid");
    fs::remove_file(&pinned).unwrap();
    workspace.run(&["verify"]).exits(1).says(&format!("blob {name} is missing, and entry 1 pins it"));
}

#[test]
fn the_past_can_be_asked_by_number_act_and_date() {
    let (_site, workspace) = project_with_history();
    workspace.run(&["approve", "-m", "Taller\u{1b}[2J\nCheck: PASS"]).exits(0);
    let acts = workspace.acts();
    let summary: Vec<_> = acts.iter().map(|act| format!("{} {}", act["seq"], act["kind"].as_str().unwrap())).collect();
    assert_eq!(summary, ["1 capture", "2 approve", "3 check", "4 approve"]);
    assert_eq!(acts[3]["actor"], "Tester <tester@example.test>");

    let scene_at =
        |point: &str| workspace.run(&["status", "--json", "--at", point]).exits(0).json()["scenes"][0].clone();
    assert_eq!(scene_at("2001-01-01")["baseline"], "none");
    assert_eq!(scene_at("1")["baseline"], "unapproved");
    assert_eq!(scene_at(&acts[2]["id"].as_str().unwrap()[..12])["approval"]["act"], acts[1]["id"]);
    assert_eq!(scene_at(acts[2]["time"].as_str().unwrap())["lastCheck"], "FAIL");
    assert_eq!(scene_at("4")["approval"]["act"], acts[3]["id"]);
    workspace.run(&["status", "--at", "5"]).exits(1).says("the log ends at 4");

    workspace.run(&["export", "then", "--at", "2"]).exits(0);
    assert_eq!(workspace.json("then/catalog.json")["observations"].as_object().unwrap().len(), 1);
    assert!(!workspace.path("then/evidence/comparisons").exists());
    workspace.run(&["show", "3"]).exits(0).says("height 60 -> 72");
    for command in [&["log"][..], &["status"], &["show", "4"]] {
        workspace.run(command).exits(0).says("Taller").never_says("\u{1b}").never_says("\nCheck: PASS");
    }
}

#[test]
fn the_record_holds_no_absolute_path_and_moves_with_its_folder() {
    let (_site, workspace) = project_with_history();
    assert!(!workspace.run(&["log", "--json"]).stdout.contains(workspace.path("").to_str().unwrap()));
    let moved = Workspace::default();
    workspace.files("").iter().for_each(|(path, content)| moved.write(path.to_str().unwrap(), content));
    moved.run(&["verify"]).exits(0);
    moved.run(&["check"]).exits(1).says("height 60 -> 72");
}
