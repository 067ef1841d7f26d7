//! The catalog, which shows the aliases in my-frontend-observer's layout.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::history::state::{Captured, State};
use crate::model::capture::Capture;
use crate::model::json;
use crate::model::name::{Alias, SceneName};
use crate::model::path::EVIDENCE_DIR;

/// The catalog's name in the state folder.
pub const CATALOG: &str = "catalog.json";
/// Where the catalog of my-frontend-observer is kept once a log has begun.
pub const ORIGINAL_CATALOG: &str = "catalog.original.json";

/// The bytes of `catalog.json`. An alias with scenes lists them, and itself stands for the first.
pub fn catalog(state: State) -> Vec<u8> {
    let mut observations = serde_json::Map::new();
    let mut version = "1.0.0";
    let current = state.current().map(|check| check.body);
    let untouched: BTreeSet<_> = current.iter().flat_map(|check| check.untouched.scenes()).collect();
    for (alias, batch) in state.aliases() {
        // An untouched scene has no folder but its baseline's.
        let entry_for = |(scene, captured): (&SceneName, &Captured)| match &current {
            Some(check) if alias.is_current() && untouched.contains(scene) => entry_of(&check.alias, &captured.capture),
            Some(_) | None => entry_of(&alias, &captured.capture),
        };
        let Some(mut entry) = batch.iter().next().map(entry_for) else { continue };
        if batch.keys().any(|scene| !scene.is_default()) {
            let scenes = batch.iter().map(|scene| (scene.0.to_string(), entry_for(scene)));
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
