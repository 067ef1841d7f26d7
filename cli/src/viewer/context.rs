//! Showing a bounded context: that of `--context-file`, or that of the last check.

use observer_engine::history::context::AgentContext;
use observer_engine::model::json;
use serde_json::{Value, json};

use super::call::Call;
use super::evidence::link;
use super::reply::{Reply, ok};
use crate::app;
use crate::app::listing::Family;

/// Whether a context has a schema version that is known. If it has, it must be valid.
pub fn is_known(document: &Value) -> Result<bool, String> {
    match json::typed::<AgentContext>(document, "$").map_err(|problem| format!("--context-file: {problem}")) {
        Err(problem) if problem.contains("$.schemaVersion") && document["schemaVersion"].is_string() => Ok(false),
        other => other.map(|_| true),
    }
}

fn resolved(call: &Call, context: &Value) -> Reply {
    let scan = call.scan();
    let sources = &context["sources"];
    let observed = |id: &Value| json!({ "observationId": id, "link": link(&scan, &[Family::Observation], id) });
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
            links[name] = link(&scan, families, id);
        }
    }
    ok(json!({ "status": "valid", "artifact": context, "sourceResolution": links }))
}

pub fn given(call: &Call) -> Reply {
    match &call.viewer.given.context {
        None => ok(json!({ "status": "none" })),
        Some(context) if is_known(context) == Ok(true) => resolved(call, context),
        Some(context) => ok(json!({ "status": "unsupported-version", "foundSchemaVersion": context["schemaVersion"] })),
    }
}

pub fn of_last_check(call: &Call) -> Reply {
    match app::context(call.project()?, call.query("scene")?.as_ref(), None) {
        Err(app::Error::Project { code: "check-not-found", .. }) => ok(json!({ "status": "none" })),
        context => resolved(call, &json::to_value(&context?)),
    }
}
