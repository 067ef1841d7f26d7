//! Drawing the trials of the second part, in a browser of the benchmark's own. The product has no say in it.

use observer_tests::{Reply, Site, Tab};
use serde_json::{Value, json};

const REQUESTS_PER_PAGE: usize = 35;
/// How many groups of elements a property is tried on before it is given up.
const TRIES: usize = 2;

pub struct Survey {
    /// The selector of each target.
    pub targets: Value,
    pub requests: Vec<Value>,
    /// At most one for each property, with the `names` that are right for it.
    pub side_effects: Vec<Value>,
}

pub fn survey(site: &Site, seed: usize, most_properties: usize) -> Survey {
    site.route("/trial.js", Reply::new(""));
    let tab = Tab::open("about:blank");
    tab.resize(1280, 720).load(&site.url());
    tab.run("return document.fonts.ready.then(() => null)");
    let mut drawn = call(&tab, "requests.js", "drawRequests", json!([seed, REQUESTS_PER_PAGE]));
    let properties = call(&tab, "side-effects.js", "allProperties", json!([seed]));
    let properties = properties.as_array().unwrap().iter().take(most_properties);
    Survey {
        targets: drawn["targets"].take(),
        requests: drawn["requests"].as_array().unwrap().clone(),
        side_effects: properties.filter_map(|name| (0..TRIES).find_map(|_| visible_side_effect(&tab, name))).collect(),
    }
}

/// Halves a group of draws until one is left that changes the picture.
fn visible_side_effect(tab: &Tab, property: &Value) -> Option<Value> {
    call(tab, "side-effects.js", "show", json!([[]]));
    let group = call(tab, "side-effects.js", "drawGroup", json!([property]));
    let mut suspects = group.as_array().unwrap().as_slice();
    if suspects.is_empty() {
        return None;
    }
    let untouched = picture_with(tab, &[]);
    if picture_with(tab, suspects) == untouched {
        return None;
    }
    while suspects.len() > 1 {
        let (first, second) = suspects.split_at(suspects.len() / 2);
        suspects = if picture_with(tab, first) == untouched { second } else { first };
    }
    let mut effect = suspects[0].clone();
    effect["names"] = call(tab, "side-effects.js", "namesOf", json!([effect]));
    Some(effect)
}

fn picture_with(tab: &Tab, effects: &[Value]) -> Value {
    call(tab, "side-effects.js", "show", json!([effects]));
    tab.devtools("Page.captureScreenshot", json!({ "format": "jpeg", "quality": 90, "optimizeForSpeed": true }))
}

fn call(tab: &Tab, script: &str, function: &str, arguments: Value) -> Value {
    tab.run(&format!("return import('/scripts/{script}').then((script) => script.{function}(...{arguments}))"))
}
