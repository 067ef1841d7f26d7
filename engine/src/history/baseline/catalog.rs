//! The catalog, which shows the aliases in my-frontend-observer's layout.

use serde_json::{Value, json};

use crate::history::state::State;
use crate::model::capture::Capture;
use crate::model::json;
use crate::model::name::Alias;
use crate::model::path::EVIDENCE_DIR;

/// The catalog's name in the state folder.
pub const CATALOG: &str = "catalog.json";
/// Where the catalog of my-frontend-observer is kept once a log has begun.
pub const ORIGINAL_CATALOG: &str = "catalog.original.json";

/// The bytes of `catalog.json`. An alias with scenes lists them, and itself stands for the first.
pub fn catalog(state: State) -> Vec<u8> {
    let mut observations = serde_json::Map::new();
    let mut version = "1.0.0";
    for (alias, batch) in state.aliases() {
        let Some(first) = batch.values().next() else { continue };
        let mut entry = entry_of(&alias, &first.capture);
        if batch.keys().any(|scene| !scene.is_default()) {
            let scenes = batch.iter().map(|(scene, captured)| (scene.to_string(), entry_of(&alias, &captured.capture)));
            entry["scenes"] = Value::Object(scenes.collect());
            version = "1.1.0";
        }
        observations.insert(alias.to_string(), entry);
    }
    json::pretty(&json!({ "schemaVersion": version, "observations": observations }))
}

fn entry_of(alias: &Alias, capture: &Capture) -> Value {
    json!({
        "observationId": capture.observation_id,
        "requestId": capture.request_id,
        "relativeArtifactDir": capture.view(alias).path.below(EVIDENCE_DIR),
    })
}
