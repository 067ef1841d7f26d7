//! Pages that hold an edit, written as `«old|new»`.

use observer_tests::Site;
use serde_json::Value;

use super::project;

pub fn before_and_after(page: &str) -> (String, String) {
    let side = |choice: usize| {
        let parts = page.split(['«', '»']).enumerate();
        parts.map(|(index, part)| if index % 2 == 1 { part.split('|').nth(choice).unwrap() } else { part }).collect()
    };
    (side(0), side(1))
}

/// Approves a page, and asserts that it then passes. Gives the status and the first finding after its edit.
#[track_caller]
pub fn verdict(page: &str, flags: &str) -> String {
    verdict_on(&Site::with_page(""), serde_json::json!({}), page, flags)
}

/// [`verdict`], for a site with more routes and a config with more keys.
#[track_caller]
pub fn verdict_on(site: &Site, keys: Value, page: &str, flags: &str) -> String {
    let (before, after) = before_and_after(page);
    site.page(&before);
    let workspace = project(site, keys).approved();
    let unchanged = workspace.line("check").never_says("note");
    assert_eq!(unchanged.code, Some(0), "{before}\n{unchanged}");
    site.page(&after);
    let result = workspace.line(&format!("check --json {flags}")).json();
    format!("{}: {}", result["status"].as_str().unwrap(), result["findings"][0]["text"].as_str().unwrap_or_default())
}
