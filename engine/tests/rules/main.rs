//! The engine's rules, without a browser or a disk.

mod annotations;
mod clauses;
mod context;
mod contracts;
mod fidelity;
mod history;
mod pictures;
mod references;

use observer_engine::artifact::Stamp;
use observer_engine::comparison::{ComparisonConfig, Origins, compare};
use observer_engine::contract::{BaselineContract, ChangeContract, Pair, change_contract, parse_clause};
use observer_engine::observation::{NetworkPolicy, Observation, Rect, RequestDraft, Sourced};
use serde_json::{Value, json};

fn stamp(seed: u8) -> Stamp {
    Stamp { time: "2026-01-31T09:00:00Z".to_owned().try_into().unwrap(), nonce: [seed; 16].into() }
}

/// An observation of a 1280 x 720 page. A target without a box is not found, and one without an area is hidden.
fn observation(seed: u8, targets: &[(&str, Option<[f64; 4]>)]) -> Observation {
    let authored = targets.iter().map(|(name, _)| json!({ "name": name, "selector": name })).collect();
    let draft = RequestDraft {
        url: "http://localhost/".into(),
        targets: Sourced { source: String::new(), value: authored },
        ..RequestDraft::default()
    };
    let metrics = |width: f64, height: f64| json!({ "scrollWidth": width, "scrollHeight": height, "clientWidth": width, "clientHeight": height, "scrollTop": 0, "scrollLeft": 0 });
    let style = json!({ "display": "block", "position": "static", "overflowX": "visible", "overflowY": "visible" });
    let measured = |(_, found): &(&str, Option<[f64; 4]>)| {
        let attempt = json!({ "locatorIndex": 0, "locatorKind": "css", "status": if found.is_some() { "matched" } else { "not-found" } });
        let element = found.map(|[x, y, width, height]| {
            json!({ "tag": "div", "rect": Rect::new(x, y, width, height), "style": style, "visibility": "visible", "metrics": metrics(width, height), "state": {}, "inside": [] })
        });
        json!({ "attempts": [attempt], "element": element })
    };
    let page = json!({ "url": "http://localhost/", "title": "", "devicePixelRatio": 1, "scrollX": 0, "scrollY": 0, "documentElement": metrics(1280.0, 720.0), "rootStyle": style });
    let settled = json!({ "page": page, "targets": targets.iter().map(measured).collect::<Value>() });
    let measurement =
        serde_json::from_value(json!({ "browserVersion": "1", "settled": settled, "diagnostics": [] })).unwrap();
    Observation::new(draft.normalize(&NetworkPolicy::default()).unwrap(), &measurement, &stamp(seed))
}

/// A copy with one value replaced.
fn edited<T: serde::Serialize + serde::de::DeserializeOwned>(original: &T, pointer: &str, value: Value) -> T {
    let mut copy = observer_engine::json::to_value(original);
    *copy.pointer_mut(pointer).unwrap() = value;
    serde_json::from_value(copy).unwrap()
}

/// A change contract of clauses like `request nav.width smaller`.
fn change_of(baseline: &BaselineContract, page: &Observation, clauses: &[&str]) -> ChangeContract {
    let targets: Vec<_> = page.request_config.targets.names().collect();
    let term = |clause: &&str| {
        let (purpose, text) = clause.split_once(' ').unwrap();
        (serde_json::from_value(purpose.into()).unwrap(), parse_clause(text, &targets).unwrap().0)
    };
    let same = compare(page, page, &ComparisonConfig::default(), Origins::MustMatch, &stamp(0)).unwrap();
    change_contract(baseline, &clauses.iter().map(term).collect::<Vec<_>>(), Pair::new(page, page, &same))
}
