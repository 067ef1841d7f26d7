//! The evaluation manifest.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::judge::comparison::{Difference, DifferenceKind, Subject};
use crate::judge::explain::ChangeLine;
use crate::model::artifact::{EvidenceRef, Producer, SchemaVersion};
use crate::model::contract::Accounting;
use crate::model::id::ArtifactId;
use crate::model::observation::SourceObservation;
use crate::model::status::{ClauseStatus, Verdict};
use crate::model::target::TargetName;

constant!(Kind = "my-frontend-observer/frontend-contract-evaluation");
constant!(Unexpected = "unexpected");

/// The verdict of two contracts on a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    pub artifact_kind: Kind,
    pub schema_version: SchemaVersion,
    pub evaluation_id: ArtifactId,
    pub evaluation_request_id: ArtifactId,
    pub producer: Producer,
    pub provenance: Provenance,
    pub contracts: Contracts,
    pub before: SourceObservation,
    pub after: SourceObservation,
    pub comparison_id: ArtifactId,
    pub comparison_request_id: ArtifactId,
    #[serde(default, skip_serializing_if = "Accounting::is_original")]
    pub accounting: Accounting,
    pub overall_verdict: Verdict,
    pub active_baseline_clause_ids: Vec<String>,
    pub superseded_baseline_clause_ids: Vec<String>,
    pub clause_results: Vec<ClauseResult>,
    pub unexpected_changes: Vec<UnexpectedChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub evaluated_at: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Contracts {
    pub baseline_id: ArtifactId,
    pub contract_id: ArtifactId,
}

/// One clause's status, and the reason if it could not be judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClauseResult {
    pub clause_id: String,
    pub status: ClauseStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicting_clause_ids: Vec<String>,
    pub supporting_evidence: Vec<EvidenceRef>,
}

/// A difference that no clause accounts for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UnexpectedChange {
    pub classification: Unexpected,
    pub subject: Subject,
    pub difference_kind: DifferenceKind,
    pub supporting_evidence: Vec<EvidenceRef>,
    /// Present exactly when the kind is `element-changed`, in schema 1.1.0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<ChangeLine>,
}

impl From<&Difference> for UnexpectedChange {
    fn from(difference: &Difference) -> Self {
        Self {
            classification: Unexpected::Only,
            subject: difference.subject.clone(),
            difference_kind: difference.kind,
            supporting_evidence: difference.evidence.clone(),
            element: None,
        }
    }
}

impl From<&ChangeLine> for UnexpectedChange {
    fn from(line: &ChangeLine) -> Self {
        let target = line.target.parse().ok().filter(|target: &TargetName| !target.is_page());
        Self {
            classification: Unexpected::Only,
            subject: target.map_or(Subject::Page, |target| Subject::Target { target }),
            difference_kind: DifferenceKind::ElementChanged,
            supporting_evidence: Vec::new(),
            element: Some(line.clone()),
        }
    }
}
