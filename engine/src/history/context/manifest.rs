//! The bounded context as it is written.

use serde::{Deserialize, Serialize};

use super::adequacy::Adequacy;
use super::correlation::Correlation;
use super::fidelity::FidelityProjection;
use super::findings::Findings;
use super::inputs::Sources;
use super::losses::Losses;
use crate::model::artifact::{EvidenceRef, Producer, SchemaVersion, Time};
use crate::model::geometry::Rect;
use crate::model::id::ArtifactId;
use crate::model::observation::{FileRef, Overflow, ScrollOwner, Visibility};

constant!(Kind = "my-frontend-observer/bounded-agent-context");
constant!(Profile = "frontend-change-review");

/// The bounded context of one scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AgentContext {
    pub artifact_kind: Kind,
    pub schema_version: SchemaVersion,
    pub context_id: ArtifactId,
    pub context_request_id: ArtifactId,
    pub producer: Producer,
    pub provenance: Provenance,
    pub projection_profile: Profile,
    pub sources: Sources,
    /// What a comparison found. It needs schema 1.1.0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Findings>,
    pub targets: Vec<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fidelity: Option<FidelityProjection>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub correlations: Vec<Correlation>,
    pub adequacy: Adequacy,
    #[serde(flatten)]
    pub losses: Losses,
}

/// When a context was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub generated_at: Time,
}

/// Bare values from the current observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub target_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub geometry: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visibility: Option<Visibility>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overflow: Option<Overflow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scroll_owner: Option<ScrollOwner>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub relationship_evidence: Vec<EvidenceRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot_ref: Option<FileRef>,
}
