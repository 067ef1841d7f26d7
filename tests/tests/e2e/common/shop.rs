//! The shop: a page whose header has a height that a test can change.

use observer_tests::{Site, Workspace};
use serde_json::json;

use super::project;

/// Starts and activates a change that `page(70)` fulfils.
pub const TALLER: &str = "change start Taller --activate --request 'header.height +10' --allow 'page reflow'";

/// A page with a header of this height above some text. No size on it depends on a font.
pub fn page(header_height: u32) -> String {
    format!(
        "<body style='margin:0;line-height:20px'>\
         <header style='height:{header_height}px;background:#dde'>Shop</header><main>Tea</main>"
    )
}

/// The site of `page(60)`, and a project that has `header` and `main` as targets.
pub fn shop() -> (Site, Workspace) {
    let site = Site::with_page(&page(60));
    let targets = json!([{ "name": "header", "selector": "header" }, { "name": "main", "selector": "main" }]);
    let workspace = project(&site, json!({ "targets": targets }));
    (site, workspace)
}

/// The shop, with `page(60)` as its baseline.
pub fn approved_shop() -> (Site, Workspace) {
    let (site, workspace) = shop();
    (site, workspace.approved())
}

/// The shop, with a baseline for `home@desktop` and one for `home@phone`.
pub fn shop_on_two_screens() -> (Site, Workspace) {
    let (site, workspace) = shop();
    workspace.configure(json!({ "viewports": { "desktop": "800x600", "phone": "375x600" } }));
    (site, workspace.approved())
}

/// The shop, with `TALLER` active and the page edited as it asks.
pub fn taller_shop() -> (Site, Workspace) {
    let (site, workspace) = approved_shop();
    workspace.line(TALLER).exits(0);
    site.page(&page(70));
    (site, workspace)
}

/// The shop after `TALLER` has landed, all unsigned. Its first attempt failed, and its second was accepted.
pub fn landed_shop() -> (Site, Workspace) {
    let (site, workspace) = approved_shop();
    workspace.line(TALLER).exits(0);
    site.page(&page(82));
    workspace.line("change check").exits(1);
    workspace.line("change correct -m 'Too tall'").exits(0);
    site.page(&page(70));
    workspace.succeeds(&["change check", "change accept -m 'Looks right'", "change land"]);
    (site, workspace)
}

/// Lands the active change, and asserts that the page and the log are then in order.
#[track_caller]
pub fn land(workspace: &Workspace) {
    workspace.succeeds(&["change check", "change accept", "change land", "check", "verify"]);
}
