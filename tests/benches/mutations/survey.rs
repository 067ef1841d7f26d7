//! Drawing the trials of the second part, in a browser of the benchmark's own. The product has no say in it.

use observer_tests::{Reply, Site, Tab};
use serde_json::{Value, json};

const REQUESTS_PER_PAGE: usize = 35;
const EFFECTS_PER_PROPERTY: usize = 2;
/// A picture costs least if the page has not scrolled since the last one.
const PROPERTIES_PER_VIEW: usize = 12;

pub struct Survey {
    /// The selector of each target.
    pub targets: Value,
    pub requests: Vec<Value>,
    /// A few for each property, with the `names` that are right for it.
    pub side_effects: Vec<Value>,
}

pub fn survey(site: &Site, seed: usize, most_properties: usize) -> Survey {
    site.route("/trial.js", Reply::new(""));
    let tab = Tab::open("about:blank");
    tab.resize(1280, 720).load(&site.url());
    tab.run("return document.fonts.ready.then(() => null)");
    let mut drawn = call(&tab, "requests.js", "drawRequests", json!([seed, REQUESTS_PER_PAGE]));
    let properties = call(&tab, "side-effects.js", "allProperties", json!([seed]));
    let properties: Vec<_> = properties.as_array().unwrap().iter().take(most_properties).collect();
    let mut side_effects = Vec::new();
    for some in properties.chunks(PROPERTIES_PER_VIEW) {
        call(&tab, "side-effects.js", "show", json!([[]]));
        call(&tab, "side-effects.js", "scrollSomewhere", json!([]));
        let untouched = picture_with(&tab, &[]);
        side_effects.extend(some.iter().flat_map(|property| visible_side_effects(&tab, property, &untouched)));
    }
    for effect in &mut side_effects {
        effect["names"] = call(&tab, "side-effects.js", "namesOf", json!([effect]));
    }
    Survey { targets: drawn["targets"].take(), requests: drawn["requests"].as_array().unwrap().clone(), side_effects }
}

fn visible_side_effects(tab: &Tab, property: &Value, untouched: &Value) -> Vec<Value> {
    let group = call(tab, "side-effects.js", "drawGroup", json!([property]));
    let (all, moving) = (group["all"].as_array().unwrap(), group["moving"].as_array().unwrap());
    if !moving.is_empty() {
        return moving.iter().take(EFFECTS_PER_PROPERTY).cloned().collect();
    }
    if all.is_empty() || picture_with(tab, all) == *untouched {
        return Vec::new();
    }
    let parts = all.chunks(all.len().div_ceil(EFFECTS_PER_PROPERTY));
    parts.filter_map(|part| first_that_shows(tab, part, untouched)).cloned().collect()
}

/// Halves some draws until one is left that changes the picture.
fn first_that_shows<'a>(tab: &Tab, mut suspects: &'a [Value], untouched: &Value) -> Option<&'a Value> {
    if picture_with(tab, suspects) == *untouched {
        return None;
    }
    while suspects.len() > 1 {
        let (first, second) = suspects.split_at(suspects.len() / 2);
        suspects = if picture_with(tab, first) == *untouched { second } else { first };
    }
    suspects.first()
}

fn picture_with(tab: &Tab, effects: &[Value]) -> Value {
    call(tab, "side-effects.js", "show", json!([effects]));
    tab.devtools("Page.captureScreenshot", json!({ "format": "jpeg", "quality": 90, "optimizeForSpeed": true }))
}

fn call(tab: &Tab, script: &str, function: &str, arguments: Value) -> Value {
    tab.run(&format!("return import('/scripts/{script}').then((script) => script.{function}(...{arguments}))"))
}
