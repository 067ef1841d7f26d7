//! The real binary, real Chromium, real git and a real disk. One test binary keeps linking short.

mod annotations;
mod approvals;
mod audit;
mod bad_input;
mod browsers;
mod bundles;
mod change_model;
mod changes;
mod clauses;
mod config_reference;
mod durability;
mod faults;
mod history;
mod links;
mod mcp;
mod network;
mod observing;
mod orchestrator;
mod original;
mod real_apps;
mod references;
mod saved_files;
mod schemas;
mod settling;
mod sync;
mod terminal;
mod tutorial;
mod viewer;
mod viewer_pages;
mod whole_page;

use observer_tests::{Outcome, Site, Workspace};
use serde_json::{Value, json};

/// A page with a header of this height above some text.
fn page(header_height: u32) -> String {
    format!(
        "<body style='margin:0'><header style='height:{header_height}px;background:#dde'>Shop</header><main>Tea</main>"
    )
}

/// A project that has `header` and `main` as targets, and the site of `page(60)`.
fn shop() -> (Site, Workspace) {
    let site = Site::with_page(&page(60));
    let targets = json!([{ "name": "header", "selector": "header" }, { "name": "main", "selector": "main" }]);
    let workspace = Workspace::project(&site, json!({ "targets": targets }));
    (site, workspace)
}

/// Observes the site's first page outside any project, with `#it` as the target `it`.
fn observe(site: &Site, flags: &[&str]) -> Outcome {
    Workspace::default().run(&[&["observe", "--url", &site.url(), "--target", "it=#it"], flags].concat())
}

/// The value of one piece of evidence about a target.
fn evidence<'a>(manifest: &'a Value, target: &str, field: &str) -> &'a Value {
    &manifest["targetEvidence"][target][field]["value"]
}

fn change_contract(id: &str, clauses: Value) -> String {
    let contract = json!({
        "artifactKind": "my-frontend-observer/frontend-contract", "schemaVersion": "1.0.0", "contractClass": "change",
        "contractId": id, "contractRequestId": "request", "activeBaselineIds": [], "clauses": clauses,
    });
    contract.to_string()
}

/// Asserts that a generated file of the manual is up to date. `UPDATE_DOCS=1` writes it first.
#[track_caller]
fn documented(file: &str, generated: &str) {
    let path = observer_tests::repository().join("docs").join(file);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, generated).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generated, "docs/{file} is stale; run `UPDATE_DOCS=1 make test`");
}
