//! Records the engine's test cases: it serves each on loopback, and captures it with the real binary in Chromium.
//!
//! `make record-cases` records them all. `CASE=NAME` narrows that to the cases whose names start with `NAME`.

#[path = "../../engine/tests/cases/case.rs"]
mod case;

use std::collections::BTreeSet;
use std::fs;

use case::{Case, Page, Recording};
use observer_store::{BlobStore, Hash};
use observer_tests::{Reply, Site, Workspace, repository};
use serde_json::{Map, Value, json};

fn main() {
    let prefixes: Vec<String> = std::env::args().skip(1).collect();
    let all = Case::all();
    let is_chosen = |case: &&Case| prefixes.is_empty() || prefixes.iter().any(|prefix| case.name.starts_with(prefix));
    let chosen: Vec<&Case> = all.iter().filter(is_chosen).collect();
    assert!(!chosen.is_empty(), "no case has a name that starts with any of {prefixes:?}");

    let site = Site::with_page("");
    let workspace = Workspace::project(&site, config(&chosen));
    serve(&site, &chosen, |case| &case.before);
    workspace.run(&["capture", "baseline"]).exits(0);
    let before = last_scenes(&workspace);
    serve(&site, &chosen, |case| &case.after);
    // Only a check draws a resized chart again at its earlier size.
    workspace.run(&["check"]);
    let after = last_scenes(&workspace);
    for case in &chosen {
        let scene = format!("{}@{}", page_name(case), viewport(case));
        let recording = Recording {
            source: case.digest(),
            before: before[&scene].clone(),
            after: after[&scene]["capture"].clone(),
        };
        store(case, &recording, &workspace);
    }
    remove_unused(&all);
    println!("Recorded {} of {} cases.", chosen.len(), all.len());
}

fn page_name(case: &Case) -> String {
    case.name.replace('/', ".")
}

fn viewport(case: &Case) -> &str {
    case.config["viewport"].as_str().unwrap()
}

/// One project with a scene for each case, so that one browser captures them all.
fn config(cases: &[&Case]) -> Value {
    let mut viewports = Map::new();
    let mut pages = Map::new();
    for case in cases {
        let mut page = case.config.clone();
        page.remove("viewport");
        page.insert("viewports".into(), json!([viewport(case)]));
        page.insert("path".into(), json!(format!("/{}", case.name)));
        pages.insert(page_name(case), page.into());
        viewports.insert(viewport(case).into(), viewport(case).into());
    }
    json!({ "viewports": viewports, "pages": pages })
}

fn serve(site: &Site, cases: &[&Case], side: fn(&Case) -> &Page) {
    for case in cases {
        let page = side(case);
        site.route(&format!("/{}", case.name), Reply::new(page.html.clone()));
        for (address, file) in &page.images {
            site.route(address, Reply::new(file.clone()));
        }
    }
}

fn last_scenes(workspace: &Workspace) -> Value {
    workspace.acts().pop().unwrap()["body"]["scenes"].take()
}

/// Writes a recording, and copies its blobs out of the project.
fn store(case: &Case, recording: &Recording, workspace: &Workspace) {
    let project_blobs = BlobStore::at(workspace.path(".frontend-observer/blobs"));
    let document = serde_json::to_value(recording).unwrap();
    for digest in digests_in(&document) {
        // Some ids look like digests, and name no blob.
        if project_blobs.about(digest).is_some() {
            let blob = project_blobs.get(digest).unwrap();
            assert_names_no_local_path(&String::from_utf8_lossy(&blob), case, workspace);
            case::blobs().put(&blob).unwrap();
        }
    }
    let text = format!("{document}\n");
    assert_names_no_local_path(&text, case, workspace);
    fs::create_dir_all(case.recording_file().parent().unwrap()).unwrap();
    fs::write(case.recording_file(), text).unwrap();
}

fn assert_names_no_local_path(text: &str, case: &Case, workspace: &Workspace) {
    for folder in [repository(), workspace.temporary().parent().unwrap()] {
        let path = folder.display().to_string();
        assert!(!text.contains(&path), "the recording of {} holds the path {path}", case.name);
    }
}

/// Every digest at any depth, so that a capture can gain a blob without a change here.
fn digests_in(value: &Value) -> Vec<Hash> {
    match value {
        Value::String(text) => text.parse().into_iter().collect(),
        Value::Array(items) => items.iter().flat_map(digests_in).collect(),
        Value::Object(fields) => fields.values().flat_map(digests_in).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => Vec::new(),
    }
}

/// Removes the recordings that are not of a case as it stands, and the blobs that no other recording names.
fn remove_unused(cases: &[Case]) {
    let mut current_files = BTreeSet::new();
    let mut named_blobs = BTreeSet::new();
    for case in cases {
        if let Ok(recording) = case.recording() {
            current_files.insert(case.recording_file());
            named_blobs.extend(digests_in(&json!(recording)).into_iter().map(<[u8; 32]>::from));
        }
    }
    for entry in walkdir::WalkDir::new(case::folder().join("recordings")) {
        let file = entry.unwrap().into_path();
        if file.extension().is_some_and(|kind| kind == "json") && !current_files.contains(&file) {
            fs::remove_file(file).unwrap();
        }
    }
    for digest in case::blobs().list().unwrap().difference(&named_blobs) {
        case::blobs().remove((*digest).into()).unwrap();
    }
}
