//! The comparison manifest.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::comparability::configuration_changes;
use super::finder::{Found, find};
use super::{
    Comparability, ComparisonConfig, ConfigurationChange, DependencyEvidence, Difference, Graph, Origins,
    RelationshipChange,
};
use crate::model::artifact::{Producer, SchemaVersion, Stamp};
use crate::model::diagnostic::Diagnostic;
use crate::model::id::ArtifactId;
use crate::model::observation::{Observation, ScreenshotRef, SourceObservation};
use crate::model::sides::Sides;

constant!(Kind = "my-frontend-observer/comparison");

/// What differs between two observations. It gives no verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub artifact_kind: Kind,
    pub schema_version: SchemaVersion,
    pub comparison_id: ArtifactId,
    pub comparison_request_id: ArtifactId,
    pub producer: Producer,
    pub provenance: Provenance,
    pub before: Side,
    pub after: Side,
    pub config: ComparisonConfig,
    pub comparability: Comparability,
    pub configuration_changes: Vec<ConfigurationChange>,
    pub relationships_before: Graph,
    pub relationships_after: Graph,
    pub differences: Vec<Difference>,
    pub relationship_changes: Vec<RelationshipChange>,
    pub expected_dependency_evidence: Vec<DependencyEvidence>,
    pub diagnostics: Vec<Diagnostic>,
    pub limits: Limits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub compared_at: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Side {
    #[serde(flatten)]
    pub source: SourceObservation,
    pub screenshot: ScreenshotRef,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub truncated: bool,
    pub omitted_fields: Vec<String>,
    pub omitted_target_pairs: Vec<serde_json::Value>,
}

/// Compares two observations. Incomparable ones still give a manifest, with no differences in it.
pub fn compare(
    before: &Observation,
    after: &Observation,
    config: &ComparisonConfig,
    origins: Origins,
    stamp: &Stamp,
) -> Result<Comparison, Diagnostic> {
    let tolerance = config.tolerance();
    let configuration_changes = configuration_changes(before, after);
    let comparability = Comparability::of(Sides::new(before, after), &configuration_changes, origins);
    let (found, dependencies) = if comparability.is_incomparable() {
        (Found::default(), &[][..])
    } else {
        (find(before, after, tolerance), config.dependencies())
    };
    let request_id = ArtifactId::of_request(&json!({
        "beforeObservationId": before.observation_id,
        "afterObservationId": after.observation_id,
        "config": { "geometryTolerancePx": tolerance, "expectedDependencies": config.dependencies() },
    }));
    Ok(Comparison {
        artifact_kind: Kind::Only,
        schema_version: SchemaVersion::extended_if(comparability.other_origin().is_some()),
        comparison_id: request_id.instance(&stamp.nonce),
        comparison_request_id: request_id,
        producer: Producer::current(),
        provenance: Provenance { compared_at: stamp.time.to_string() },
        before: Side::of(before)?,
        after: Side::of(after)?,
        config: config.clone(),
        comparability,
        configuration_changes,
        relationships_before: Graph::of(before, tolerance),
        relationships_after: Graph::of(after, tolerance),
        differences: found.differences,
        relationship_changes: found.relationship_changes,
        expected_dependency_evidence: dependencies
            .iter()
            .map(|declared| declared.evidence(before, after, tolerance))
            .collect(),
        diagnostics: found.diagnostics,
        limits: Limits::default(),
    })
}

impl Side {
    fn of(observation: &Observation) -> Result<Self, Diagnostic> {
        let screenshot = observation.screenshot.value().cloned().ok_or_else(|| {
            Diagnostic::invalid(format!(
                "observation {} has no screenshot; capture it again",
                observation.observation_id
            ))
        })?;
        Ok(Self { source: observation.source(), screenshot })
    }
}
