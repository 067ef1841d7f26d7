//! Whether a reference itself shows all that it requires. No page plays a part.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::requirement::Scaled;
use super::{Region, StoredRequirement, Subject, region};
use crate::model::geometry::DEFAULT_TOLERANCE_PX;
use crate::model::id::ArtifactId;
use crate::model::relationship::Relationship;

/// Why a requirement has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Unavailable {
    ReferenceEvidenceUnavailable,
    ReferenceRelationshipNotExhibited,
    BindingUnavailable,
    CandidateEvidenceUnavailable,
    CoordinateMappingUnavailable,
}

/// What the image shows of a subject.
#[derive(Clone, Copy)]
pub(super) enum Expectation {
    Value(f64),
    Relationship(Relationship),
}

impl Subject {
    pub(super) fn expectation(&self, regions: &[Region]) -> Result<Expectation, (Unavailable, String)> {
        let missing = |detail| (Unavailable::ReferenceEvidenceUnavailable, detail);
        let scaled = |id| region::find(regions, id).map(|region| Scaled::plain(region.rectangle.rect()));
        let boxes = self.regions().into_iter().map(scaled).collect::<Result<Vec<_>, _>>().map_err(missing)?;
        let Self::Relationship { relationship, .. } = *self else {
            let no_gap = || missing("the regions overlap on that axis, so the design has no gap".into());
            return self.value(&boxes).map(Expectation::Value).ok_or_else(no_gap);
        };
        let [Scaled(subject, _), Scaled(related, _)] = &boxes[..] else {
            return Err(missing("it needs two regions".into()));
        };
        match relationship.family().between(subject, related, DEFAULT_TOLERANCE_PX) {
            Some(shown) if shown == relationship => Ok(Expectation::Relationship(shown)),
            Some(shown) => Err((Unavailable::ReferenceRelationshipNotExhibited, format!("the design shows {shown}"))),
            None => Err(missing("the design does not show it in that order".into())),
        }
    }
}

/// Whether all, some or none of what is required is there. From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AdequacyStatus {
    Adequate,
    Partial,
    Inadequate,
}

display_as_json!(AdequacyStatus);

/// How many of a reference's requirements its own regions can answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Adequacy {
    pub status: AdequacyStatus,
    pub total_requirements: usize,
    pub evaluable_requirements: usize,
    pub unavailable_requirements: usize,
    pub reasons: Vec<Reason>,
}

/// Why a requirement cannot be evaluated, or that there is none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reason {
    pub code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirement_id: Option<ArtifactId>,
    pub detail: String,
}

impl Adequacy {
    pub(super) fn of(regions: &[Region], requirements: &[StoredRequirement]) -> Self {
        let reason = |StoredRequirement { requirement_id, requirement }: &StoredRequirement| {
            let (_, detail) = requirement.subject.expectation(regions).err()?;
            Some(Reason {
                code: "missing-reference-relationship-evidence".into(),
                requirement_id: Some(requirement_id.clone()),
                detail: format!("{}: {detail}", requirement.subject),
            })
        };
        let mut reasons: Vec<_> = requirements.iter().filter_map(reason).collect();
        let total = requirements.len();
        let unavailable = reasons.len();
        if total == 0 {
            let detail = "the reference requires nothing".into();
            reasons.push(Reason { code: "no-selected-requirements".into(), requirement_id: None, detail });
        }
        Self {
            status: match unavailable {
                _ if unavailable == total => AdequacyStatus::Inadequate,
                0 => AdequacyStatus::Adequate,
                _ => AdequacyStatus::Partial,
            },
            total_requirements: total,
            evaluable_requirements: total - unavailable,
            unavailable_requirements: unavailable,
            reasons,
        }
    }

    /// The reasons, as one sentence.
    pub(crate) fn gaps(&self) -> String {
        self.reasons.iter().map(|reason| reason.detail.as_str()).collect::<Vec<_>>().join("; ")
    }
}
