//! The pages, projects and keys that several tests use.
//!
//! A workspace from here captures in the shared browser. One from `Workspace` itself starts a browser for each command,
//! through chromedriver, which is for the tests of the browser's own life.

pub mod edits;
pub mod hero;
pub mod keys;
pub mod original;
pub mod prebuilt;
pub mod shop;
pub mod team;
pub mod verifying;
pub mod viewing;
pub mod vite;

use std::thread;

use observer_tests::{Outcome, Site, Workspace, repository};
use serde_json::{Value, json};

pub const LOG: &str = ".frontend-observer/log/events.log";
pub const LOCK: &str = "frontend-observer.lock";
pub const CONFIG: &str = "frontend-observer.json";

/// A folder that is no project.
pub fn empty_folder() -> Workspace {
    Workspace::default().with_shared_browser()
}

/// A 2.0.0 project for `site`, with the scene `home@desktop` unless `keys` says otherwise.
pub fn project(site: &Site, keys: Value) -> Workspace {
    Workspace::project(site, keys).with_shared_browser()
}

/// What git would bring of a project: its config and its lock file, but no log.
pub fn fresh_clone(origin: &Workspace) -> Workspace {
    let clone = empty_folder();
    clone.write(CONFIG, origin.read(CONFIG));
    clone.write(LOCK, origin.read(LOCK));
    clone
}

/// Observes the site's first page outside any project, with `#it` as the target `it`.
pub fn observe(site: &Site, flags: &str) -> Outcome {
    empty_folder().line(&format!("observe --url {} --target it=#it {flags}", site.url()))
}

/// The value of one piece of evidence about a target.
pub fn evidence<'a>(manifest: &'a Value, target: &str, field: &str) -> &'a Value {
    &manifest["targetEvidence"][target][field]["value"]
}

/// The code of the first blocker of a check that must be blocked.
#[track_caller]
pub fn blocker(workspace: &Workspace, check: &str) -> Value {
    workspace.line(&format!("{check} --json")).exits(3).json()["blockers"][0]["code"].clone()
}

/// The colours of one column of a PNG file, from the top.
pub fn column(png: &[u8], x: usize) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    pixels.chunks(frame.line_size).map(|row| row[x * frame.color_type.samples()..][..3].try_into().unwrap()).collect()
}

/// A file of `fixtures/images`.
pub fn image(name: &str) -> Vec<u8> {
    std::fs::read(repository().join("fixtures/images").join(name)).unwrap()
}

/// A change contract as someone would write it by hand.
pub fn change_contract(id: &str, clauses: Value) -> String {
    let contract = json!({
        "artifactKind": "my-frontend-observer/frontend-contract", "schemaVersion": "1.0.0", "contractClass": "change",
        "contractId": id, "contractRequestId": "request", "activeBaselineIds": [], "clauses": clauses,
    });
    contract.to_string()
}

/// Runs every case at once, and gives the results in order. It suits cases that race, or that mostly wait.
pub fn side_by_side<Case: Send, T: Send>(
    cases: impl IntoIterator<Item = Case>,
    run: impl Fn(Case) -> T + Sync,
) -> Vec<T> {
    thread::scope(|scope| {
        let threads: Vec<_> = cases.into_iter().map(|case| scope.spawn(|| run(case))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// Asserts that a generated file of the manual is up to date. `UPDATE_DOCS=1` writes it first.
#[track_caller]
pub fn documented(file: &str, generated: &str) {
    let path = repository().join("docs").join(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "docs/{file} is stale; run `UPDATE_DOCS=1 make test`");
}
