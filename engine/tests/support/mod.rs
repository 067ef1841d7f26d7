//! Made-up evidence that several test binaries share.

use observer_engine::model::artifact::Stamp;
use observer_engine::model::geometry::Rect;
use observer_engine::model::observation::{NetworkPolicy, Observation, RequestDraft, Sourced};
use serde_json::{Value, json};

pub fn stamp(seed: u8) -> Stamp {
    Stamp { time: "2026-01-31T09:00:00Z".to_owned().try_into().unwrap(), nonce: [seed; 16].into() }
}

/// An observation of a 1280 x 720 page. A target without a box is not found, and one without an area is hidden.
pub fn observation(seed: u8, targets: &[(&str, Option<[f64; 4]>)]) -> Observation {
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
