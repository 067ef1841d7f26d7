//! The baseline contract that an approval starts from.

use super::judge::{Outcome, judge_state};
use super::manifest::{BaselineClass, Kind, Provenance};
use super::{Axes, BaselineClause, BaselineContract, ClauseId, Primitive};
use crate::artifact::{SchemaVersion, Stamp};
use crate::bounded::NonEmpty;
use crate::comparison::DEFAULT_TOLERANCE_PX;
use crate::id::ArtifactId;
use crate::observation::Observation;

/// A drafted contract, and what it could not take over from the one before.
pub struct BaselineDraft {
    pub contract: BaselineContract,
    /// Each earlier clause that no longer holds, with what was found instead.
    pub dropped: Vec<String>,
}

/// What holds on `observation`, plus the clauses of `earlier` that still do.
pub fn draft_baseline(observation: &Observation, earlier: Option<&BaselineContract>, stamp: &Stamp) -> BaselineDraft {
    // A clause about change, such as "the header keeps its height", holds on any single page.
    let doubt = |primitive: &Primitive| {
        judge_state(primitive, observation, DEFAULT_TOLERANCE_PX).filter(|judgement| judgement.outcome != Outcome::Pass)
    };
    let (mut clauses, mut dropped) = (Vec::new(), Vec::new());
    for clause in earlier.iter().flat_map(|contract| &contract.clauses) {
        match doubt(&clause.primitive) {
            Some(judgement) => dropped.push(format!("{} ({})", clause.primitive, judgement.actual)),
            None => clauses.push(clause.clone()),
        }
    }
    let of_targets = observation.request_config.targets.names().flat_map(|name| {
        let unclipped = [None, Some(Axes::Horizontal), Some(Axes::Vertical)]
            .map(|axis| Primitive::TargetNotClipped { target: name.clone(), axis });
        [
            Some(Primitive::TargetVisible { target: name.clone() }),
            unclipped.into_iter().find(|primitive| doubt(primitive).is_none()),
        ]
    });
    for primitive in of_targets.flatten().chain([Primitive::DocumentWidthFitsViewport {}]) {
        let clause_id = ClauseId::describing(&primitive);
        let known = clauses.iter().any(|clause| clause.primitive == primitive || clause.clause_id == clause_id);
        if !known && doubt(&primitive).is_none() {
            clauses.push(BaselineClause { clause_id, primitive, supporting_evidence: Vec::new() });
        }
    }
    let contract = BaselineContract {
        artifact_kind: Kind::Only,
        schema_version: earlier.map_or(SchemaVersion::Original, |contract| contract.schema_version),
        contract_class: BaselineClass::Only,
        baseline_id: ArtifactId::of_request(&(&observation.observation_id, &clauses)).instance(&stamp.nonce),
        supersedes_baseline_id: earlier.map(|contract| NonEmpty::composed(contract.baseline_id.as_str())),
        source_observation: observation.source(),
        clauses,
        provenance: Provenance { approved_at: NonEmpty::composed(stamp.time.to_string()) },
    };
    BaselineDraft { contract, dropped }
}
