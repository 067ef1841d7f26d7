//! Showing a bounded context: that of `--context-file`, or that of the last check.

use std::cmp::Reverse;

use observer_engine::history::context::AgentContext;
use observer_engine::model::json;
use observer_engine::model::name::Glob;
use serde_json::{Value, json};

use super::call::Call;
use super::evidence::stated;
use super::reply::{Reply, ok};
use crate::app::listing::Family;

/// Whether a context has a schema version that is known. If it has, it must be valid.
pub fn is_known(document: &Value) -> Result<bool, String> {
    match json::typed::<AgentContext>(document, "$").map_err(|problem| format!("--context-file: {problem}")) {
        Err(problem) if problem.contains("$.schemaVersion") && document["schemaVersion"].is_string() => Ok(false),
        other => other.map(|_| true),
    }
}

fn resolved(call: &Call, context: &Value) -> Value {
    let scan = call.scan();
    let sources = &context["sources"];
    let observed =
        |id: &Value| json!({ "observationId": id, "link": stated(scan.quick_link(&[Family::Observation], id)) });
    let mut links = json!({
        "observations": sources["observationIds"].as_array().into_iter().flatten().map(observed).collect::<Vec<_>>(),
    });
    for (name, families) in [
        ("comparison", &[Family::Comparison][..]),
        ("baselineContract", &[Family::BaselineContract]),
        ("changeContract", &[Family::ChangeContract]),
        ("evaluation", &[Family::Evaluation]),
        ("reference", &Family::REFERENCES),
    ] {
        if let Some(id) = sources.get(format!("{name}Id")) {
            links[name] = stated(scan.quick_link(families, id));
        }
    }
    json!({ "status": "valid", "artifact": context, "sourceResolution": links })
}

pub fn given(call: &Call) -> Reply {
    match &call.viewer.given.context {
        None => ok(json!({ "status": "none" })),
        Some(context) if is_known(context) == Ok(true) => ok(resolved(call, context)),
        Some(context) => ok(json!({ "status": "unsupported-version", "foundSchemaVersion": context["schemaVersion"] })),
    }
}

/// Of the scene that the query names, or else of the worst.
pub fn of_last_check(call: &Call) -> Reply {
    call.project()?;
    let records = call.records()?;
    let Some(last) = records.last_check_as_logged()? else { return ok(json!({ "status": "none" })) };
    let mut scenes = Vec::from_iter(last.body.statuses());
    scenes.sort_by_key(|(_, status)| Reverse(*status));
    let scene = call.query("scene")?.or_else(|| scenes.first().map(|(worst, _)| Glob::only(worst)));
    let mut answer = match records.context(&last.body, scene.as_ref()) {
        Ok(context) => resolved(call, &json::to_value(&context)),
        Err(problem) => json!({ "status": "unavailable", "reason": call.without_local_paths(&problem.to_string()) }),
    };
    (answer["scene"], answer["scenes"]) = (json!(scene), json!(scenes));
    ok(answer)
}
