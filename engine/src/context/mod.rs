//! The bounded agent context: the few facts that a coding agent needs, and an account of what was left out.

mod correlation;
mod fidelity;
mod findings;
mod inputs;
mod losses;
mod projection;

use serde::{Deserialize, Serialize};

pub use correlation::{Correlation, CorrelationStatus, Correlations, StaticEvidence};
pub use fidelity::FidelityProjection;
pub use findings::Findings;
pub use inputs::Inputs;
pub use losses::{Adequacy, Losses, Omission, OmissionReason, ReasonCode, Truncation};

use crate::artifact::{EvidenceRef, Producer, SchemaVersion, Time};
use crate::id::ArtifactId;
use crate::observation::{FileRef, Overflow, Rect, ScrollOwner, Visibility};

/// For targets, and for correlation records.
const MAX_TARGETS: usize = 25;
/// For any list of evidence references.
const MAX_REFERENCES: usize = 10;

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

/// The ids of the artifacts that a context was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sources {
    pub observation_ids: Vec<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison_request_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_contract_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change_contract_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation_request_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_request_id: Option<ArtifactId>,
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
