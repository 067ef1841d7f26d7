//! How each two targets of one page stand to each other.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::artifact::EvidenceRef;
use crate::model::id::ArtifactId;
use crate::model::observation::{Observation, Status};
use crate::model::relationship::{Relationship, pairs};
use crate::model::target::TargetName;

/// How each two targets of one observation stand to each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Graph {
    pub observation_id: ArtifactId,
    pub request_id: ArtifactId,
    pub geometry_tolerance_px: f64,
    pub targets: Vec<TargetName>,
    pub unresolved_targets: Vec<Unresolved>,
    pub pairwise_relationships: Vec<PairRecord>,
    pub page_relationships: Vec<PageRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unresolved {
    pub target: TargetName,
    pub reason: UnresolvedReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UnresolvedReason {
    Hidden,
    NotFound,
    Ambiguous,
    Unavailable,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PairRecord {
    pub kind: Relationship,
    pub subject_target: TargetName,
    pub related_target: TargetName,
    pub evidence: Vec<EvidenceRef>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PageRecord {
    pub kind: Relationship,
    pub evidence: Vec<EvidenceRef>,
}

impl Graph {
    /// Relates each two targets that are placed, in configured order.
    pub fn of(observation: &Observation, tolerance: f64) -> Self {
        let names = observation.request_config.targets.names().cloned();
        let (targets, unplaced): (Vec<_>, Vec<_>) = names.partition(|name| observation.placed(name).is_some());
        let mut pairwise_relationships = Vec::new();
        for (a, b) in pairs(&targets) {
            let Some((first, second)) = observation.placed(a).zip(observation.placed(b)) else { continue };
            for (kind, reversed) in Relationship::all_between(first, second, tolerance) {
                let (subject, related) = if reversed { (b, a) } else { (a, b) };
                pairwise_relationships.push(PairRecord {
                    kind,
                    subject_target: subject.clone(),
                    related_target: related.clone(),
                    evidence: pair_evidence(subject, related),
                });
            }
        }
        let page = Relationship::of_page(observation, tolerance);
        Self {
            observation_id: observation.observation_id.clone(),
            request_id: observation.request_id.clone(),
            geometry_tolerance_px: tolerance,
            targets,
            unresolved_targets: unplaced.into_iter().map(|target| Unresolved::new(observation, target)).collect(),
            pairwise_relationships,
            page_relationships: page.map(|kind| PageRecord { kind, evidence: page_evidence() }).into_iter().collect(),
        }
    }
}

impl Unresolved {
    fn new(observation: &Observation, target: TargetName) -> Self {
        let reason = match observation.status(&target) {
            _ if observation.is_hidden(&target) => UnresolvedReason::Hidden,
            Status::NotFound => UnresolvedReason::NotFound,
            Status::Ambiguous => UnresolvedReason::Ambiguous,
            Status::Matched | Status::Unavailable => UnresolvedReason::Unavailable,
        };
        Self { target, reason }
    }
}

pub(super) fn pair_evidence(subject: &TargetName, related: &TargetName) -> Vec<EvidenceRef> {
    vec![EvidenceRef::target(subject, "geometry"), EvidenceRef::target(related, "geometry")]
}

pub(super) fn page_evidence() -> Vec<EvidenceRef> {
    vec![EvidenceRef::at("pageEvidence.documentWidth"), EvidenceRef::at("pageEvidence.viewportWidth")]
}
