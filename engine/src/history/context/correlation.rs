//! Joining targets with the source files that another tool proposes for them. A candidate is never called the cause.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::losses::{Losses, MAX_REFERENCES, MAX_TARGETS, OmissionReason, Truncation};
use crate::model::artifact::EvidenceRef;
use crate::model::bounded::{NonEmpty, quoted};

pub(super) const MAX_CANDIDATES: usize = 5;
/// In UTF-16 code units.
const MAX_BASIS: usize = 2000;

/// What a static analysis found.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StaticEvidence {
    static_producer: StaticProducer,
    correlated_at: NonEmpty,
    targets: Vec<StaticTarget>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct StaticTarget {
    runtime_target_id: NonEmpty,
    required: bool,
    runtime_evidence_refs: Vec<EvidenceRef>,
    candidates: Vec<Candidate>,
    evidence_basis: Option<String>,
}

/// The tool, and the index of the source, that proposed the candidates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StaticProducer {
    pub name: NonEmpty,
    pub version: NonEmpty,
    pub index_id: NonEmpty,
}

/// A file or a symbol that may have to do with a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
pub struct Candidate {
    pub candidate_id: NonEmpty,
    pub kind: CandidateKind,
    pub evidence_refs: Vec<EvidenceRef>,
}

checked_serde!(Candidate);

impl Candidate {
    fn check(&self) -> Result<(), String> {
        let prefix = format!("{}:", self.kind);
        if !self.candidate_id.as_str().starts_with(&prefix) {
            return Err(format!("expected `candidateId` to start with `{prefix}`"));
        }
        Ok(())
    }
}

/// What a candidate's id starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CandidateKind {
    File,
    Symbol,
}

/// Whether a target has one candidate, several or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CorrelationStatus {
    Correlated,
    Ambiguous,
    Unavailable,
}

display_as_json!(CandidateKind);

/// The candidates of one target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Correlation {
    pub runtime_target_id: NonEmpty,
    pub runtime_evidence_refs: Vec<EvidenceRef>,
    pub static_producer: StaticProducer,
    pub status: CorrelationStatus,
    pub candidates: Vec<Candidate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence_basis: Option<String>,
    pub provenance: Provenance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub correlated_at: NonEmpty,
}

/// At most 25 records in the order of their targets, and what was cut to get them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Correlations {
    pub(super) records: Vec<Correlation>,
    #[serde(flatten)]
    pub(super) losses: Losses,
    #[serde(skip)]
    pub(super) required_is_ambiguous: bool,
}

impl StaticEvidence {
    /// Merges, orders and bounds the candidates. It refuses a target that is listed twice.
    pub fn correlate(mut self) -> Result<Correlations, String> {
        self.targets.sort_by(|a, b| a.runtime_target_id.cmp(&b.runtime_target_id));
        let mut seen = BTreeSet::new();
        for StaticTarget { runtime_target_id: id, .. } in &self.targets {
            if !seen.insert(id) {
                return Err(format!("the `runtimeTargetId` {} is repeated", quoted(id.as_str())));
            }
        }

        let mut losses = Losses::default();
        let mut records: Vec<_> =
            self.targets.iter().map(|target| (target.required, self.record(target, &mut losses))).collect();
        records.sort_by_key(|(required, _)| !required);
        for (required, dropped) in records.split_off(MAX_TARGETS.min(records.len())) {
            losses.crowd_out(format!("correlation-record:{}", dropped.runtime_target_id), required);
        }
        let required_is_ambiguous =
            records.iter().any(|(required, record)| *required && record.status == CorrelationStatus::Ambiguous);
        records.sort_by(|(_, a), (_, b)| a.runtime_target_id.cmp(&b.runtime_target_id));
        Ok(Correlations {
            records: records.into_iter().map(|(_, record)| record).collect(),
            losses,
            required_is_ambiguous,
        })
    }

    fn record(&self, target: &StaticTarget, losses: &mut Losses) -> Correlation {
        let subject = format!("correlation:{}", target.runtime_target_id);
        let required = target.required;
        let mut merged: BTreeMap<_, Candidate> = BTreeMap::new();
        for candidate in &target.candidates {
            if let Some(known) = merged.get_mut(&candidate.candidate_id) {
                known.evidence_refs.extend_from_slice(&candidate.evidence_refs);
            } else {
                merged.insert(candidate.candidate_id.clone(), candidate.clone());
            }
        }
        let mut candidates: Vec<_> = merged.into_values().collect();
        losses.cut(&format!("{subject}.candidates"), &mut candidates, MAX_CANDIDATES, |_| required);
        let mut bounded = |part: &str, references: &[EvidenceRef]| {
            let paths: BTreeSet<_> = references.iter().map(|reference| reference.path.clone()).collect();
            let mut references = paths.into_iter().map(|path| EvidenceRef { path }).collect();
            losses.cut(&format!("{subject}.{part}"), &mut references, MAX_REFERENCES, |_| required);
            references
        };
        for candidate in &mut candidates {
            candidate.evidence_refs =
                bounded(&format!("candidate:{}.evidenceRefs", candidate.candidate_id), &candidate.evidence_refs);
        }
        let runtime_evidence_refs = bounded("runtimeEvidenceRefs", &target.runtime_evidence_refs);
        let evidence_basis = target.evidence_basis.as_ref().map(|basis| {
            let actual_count = basis.encode_utf16().count();
            if actual_count > MAX_BASIS {
                let subject = format!("{subject}.evidenceBasis");
                losses.truncations.push(Truncation { subject, limit: MAX_BASIS, actual_count, required });
            }
            front_of(basis, MAX_BASIS).to_owned()
        });
        if required && candidates.is_empty() {
            losses.omit(subject, OmissionReason::UnsupportedOrUnavailable, true, None);
        }
        Correlation {
            runtime_target_id: target.runtime_target_id.clone(),
            runtime_evidence_refs,
            static_producer: self.static_producer.clone(),
            status: match candidates.len() {
                0 => CorrelationStatus::Unavailable,
                1 => CorrelationStatus::Correlated,
                _ => CorrelationStatus::Ambiguous,
            },
            candidates,
            evidence_basis,
            provenance: Provenance { correlated_at: self.correlated_at.clone() },
        }
    }
}

/// The whole characters within the first `limit` UTF-16 code units.
fn front_of(text: &str, limit: usize) -> &str {
    let mut units = 0;
    for (offset, character) in text.char_indices() {
        units += character.len_utf16();
        if units > limit {
            return &text[..offset];
        }
    }
    text
}
