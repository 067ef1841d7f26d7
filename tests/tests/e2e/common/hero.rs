//! A page with a hero that is narrower than its design.

use std::sync::LazyLock;

use observer_tests::{Outcome, Site, Workspace};
use serde_json::json;

use super::project;

/// A real picture, at 2x, of the page with a hero of 212 px.
static DESIGN: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let studio = project(&Site::with_page(&hero_page(212, 30)), json!({ "deviceScale": 2 }));
    let folder = studio.line("capture design --json").exits(0).artifact();
    studio.bytes(&format!("{folder}/screenshot.png"))
});

pub fn hero_page(width: u32, header_height: u32) -> String {
    format!(
        "<body style='margin:0'>\
         <header style='position:fixed;right:0;width:90px;height:{header_height}px;background:#dde'></header>\
         <div id=hero style='margin:40px 20px;width:{width}px;height:100px;background:#46e'>Tea</div>"
    )
}

/// A project whose baseline has a hero of 205 px, with the design as `design.png`.
pub fn hero_project() -> (Site, Workspace) {
    let site = Site::with_page(&hero_page(205, 30));
    let targets = json!([{ "name": "hero", "selector": "#hero" }, { "name": "header", "selector": "header" }]);
    let workspace = project(&site, json!({ "targets": targets })).approved();
    workspace.write("design.png", &*DESIGN);
    (site, workspace)
}

/// Imports `design.png` with the region `hero`, whose width is required and whose place is protected.
#[track_caller]
pub fn import_hero(workspace: &Workspace, flags: &str) -> Outcome {
    let terms = "--region hero=40,80,424,200 --require 'hero.width ±2' --protect 'hero.x exact' --viewport 800x600";
    workspace.line(&format!("import-reference design.png {terms} {flags}")).exits(0)
}

/// Approves a design, and gives the id of the approved one.
#[track_caller]
pub fn approve_design(workspace: &Workspace, id: &str) -> String {
    workspace.line(&format!("approve-reference --reference {id}")).exits(0).label("Reference")
}

/// `hero_project`, and the id of its approved design.
pub fn designed() -> (Site, Workspace, String) {
    let (site, workspace) = hero_project();
    let id = approve_design(&workspace, &import_hero(&workspace, "").label("Reference"));
    (site, workspace, id)
}

/// Replaces the config with one of version 1.1.0 for the same page and targets.
pub fn configure_as_1x(site: &Site, workspace: &Workspace) {
    let config = json!({
        "schemaVersion": "1.1.0", "url": site.url(), "viewport": { "width": 800, "height": 600 },
        "targets": workspace.json(super::CONFIG)["targets"], "defaultBaseline": "baseline",
    });
    workspace.write(super::CONFIG, config.to_string());
}
