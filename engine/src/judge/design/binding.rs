//! Which target each region stands for. Only a person says so: equal names bind nothing.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Reference, RegionId, region};
use crate::judge::comparison::Comparability;
use crate::model::bounded::Invalid;
use crate::model::id::ArtifactId;
use crate::model::json::{self, JsonError};
use crate::model::observation::{Observation, Status};
use crate::model::target::TargetName;

/// The target that a region of a design stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Binding {
    pub reference_region: RegionId,
    pub runtime_target: TargetName,
}

impl Binding {
    /// Reads `{"bindings": [...]}`, or the bare list that a workflow's folder holds.
    pub(crate) fn read_list(document: &Value) -> Result<Vec<Self>, JsonError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Wrapped {
            bindings: Vec<Binding>,
        }
        if document.is_array() {
            json::typed(document, "$")
        } else {
            json::typed(document, "$").map(|file: Wrapped| file.bindings)
        }
    }
}

impl FromStr for Binding {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (region, target) =
            text.split_once('=').ok_or_else(|| Invalid::text(text, "REGION=TARGET, like hero=banner"))?;
        Ok(Self { reference_region: region.trim().parse()?, runtime_target: target.trim().parse()? })
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.reference_region, self.runtime_target)
    }
}

/// A reference, with bindings that name each of its regions at most once.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    reference: Reference,
    bindings: Vec<Binding>,
}

/// The reference and the page that a result is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DesignAndPage {
    pub reference_id: ArtifactId,
    pub reference_request_id: ArtifactId,
    pub candidate_observation_id: ArtifactId,
    pub candidate_request_id: ArtifactId,
}

/// Which of a design's bindings find their target in one capture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BindingEvaluation {
    #[serde(flatten)]
    pub sides: DesignAndPage,
    pub compatibility: Comparability,
    /// In the order of the bindings. Empty if the two are incomparable.
    pub bindings: Vec<BindingResult>,
}

/// Whether a binding's target matched one element, several or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BindingStatus {
    Bound,
    Ambiguous,
    Unavailable,
}

/// One binding in one capture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BindingResult {
    pub reference_region: RegionId,
    pub runtime_target: TargetName,
    pub status: BindingStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason_code: Option<String>,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_resolution_status: Option<Status>,
    /// A hidden target is still bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_visible: Option<bool>,
}

impl Design {
    /// Refuses a binding of a region that the reference lacks, or that is bound already.
    pub fn new(reference: Reference, bindings: Vec<Binding>) -> Result<Self, String> {
        for (index, binding) in bindings.iter().enumerate() {
            let region = &binding.reference_region;
            region::find(reference.regions(), region).map_err(|problem| format!("binding {binding}: {problem}"))?;
            if bindings[..index].iter().any(|earlier| earlier.reference_region == *region) {
                return Err(format!("region `{region}` is bound twice; keep one binding"));
            }
        }
        Ok(Self { reference, bindings })
    }

    /// It may be only imported.
    pub fn reference(&self) -> &Reference {
        &self.reference
    }

    pub(crate) fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    pub(crate) fn target_of(&self, region: &RegionId) -> Option<&TargetName> {
        self.bindings.iter().find(|binding| binding.reference_region == *region).map(|binding| &binding.runtime_target)
    }

    /// Looks for each bound target in a capture, unless that shows another state than the design.
    pub fn bind(&self, candidate: &Observation) -> BindingEvaluation {
        let compatibility = self.reference.compatibility(candidate);
        let comparable = if compatibility.is_incomparable() { &[] } else { self.bindings() };
        BindingEvaluation {
            sides: DesignAndPage {
                reference_id: self.reference.reference_id.clone(),
                reference_request_id: self.reference.reference_request_id.clone(),
                candidate_observation_id: candidate.observation_id.clone(),
                candidate_request_id: candidate.request_id.clone(),
            },
            bindings: comparable.iter().map(|binding| BindingResult::new(binding, candidate)).collect(),
            compatibility,
        }
    }
}

impl BindingResult {
    fn new(binding: &Binding, candidate: &Observation) -> Self {
        let target = &binding.runtime_target;
        let record = candidate.record(target);
        let (status, reason, detail) = match candidate.status(target) {
            Status::Matched => (BindingStatus::Bound, None, "matches one element"),
            Status::Ambiguous => (BindingStatus::Ambiguous, Some("ambiguous"), "matches several elements"),
            Status::NotFound => (BindingStatus::Unavailable, Some("not-found"), "was not found"),
            _ if candidate.request_config.targets.get(target).is_none() => {
                (BindingStatus::Unavailable, Some("not-configured"), "is not a configured target")
            }
            _ => (BindingStatus::Unavailable, Some("evidence-unavailable"), "could not be measured"),
        };
        Self {
            reference_region: binding.reference_region.clone(),
            runtime_target: target.clone(),
            status,
            reason_code: reason.map(|reason| format!("runtime-target-{reason}")),
            detail: format!("`{target}` {detail}"),
            target_resolution_status: record
                .and_then(|record| record.resolution.value())
                .map(|found| found.selection_status),
            target_visible: record.and_then(|record| record.visible()),
        }
    }
}
