//! The baseline contract: drafting one for an approval, and holding one against its page.

use crate::judge::rules::doubt;
use crate::model::artifact::Stamp;
use crate::model::bounded::quoted;
use crate::model::clause::{Axes, Primitive};
use crate::model::contract::{BaselineClause, BaselineContract, ClauseId};
use crate::model::diagnostic::Diagnostic;
use crate::model::json;
use crate::model::observation::Observation;

/// A drafted contract, and what it could not take over from the one before.
pub struct BaselineDraft {
    pub contract: BaselineContract,
    /// Each earlier clause that no longer holds, with what was found instead.
    pub dropped: Vec<String>,
}

/// What holds on `page`, plus the clauses of `earlier` that still do.
pub fn draft_baseline(page: &Observation, earlier: Option<&BaselineContract>, stamp: &Stamp) -> BaselineDraft {
    let mut clauses = Vec::new();
    let mut dropped = Vec::new();
    for clause in earlier.iter().flat_map(|contract| &contract.clauses) {
        match doubt(&clause.primitive, page) {
            Some(actual) => dropped.push(format!("{} ({actual})", clause.primitive)),
            None => clauses.push(clause.clone()),
        }
    }
    for primitive in usual_clauses(page) {
        let clause_id = ClauseId::describing(&primitive);
        if !clauses.iter().any(|clause| clause.primitive == primitive || clause.clause_id == clause_id) {
            clauses.push(BaselineClause { clause_id, primitive, supporting_evidence: Vec::new() });
        }
    }
    BaselineDraft { contract: BaselineContract::new(page, clauses, earlier, stamp), dropped }
}

/// That each target is visible and not clipped, and that the page fits the viewport, as far as those hold.
fn usual_clauses(page: &Observation) -> Vec<Primitive> {
    let holds = |primitive: &Primitive| doubt(primitive, page).is_none();
    let mut primitives = Vec::new();
    for name in page.request_config.targets.names() {
        primitives.push(Primitive::TargetVisible { target: name.into() });
        let widest_first = [None, Some(Axes::Horizontal), Some(Axes::Vertical)];
        let not_clipped = widest_first.map(|axis| Primitive::TargetNotClipped { target: name.into(), axis });
        primitives.extend(not_clipped.into_iter().find(holds));
    }
    primitives.push(Primitive::DocumentWidthFitsViewport {});
    primitives.retain(holds);
    primitives
}

/// Tests that a contract was written for `page`, and gives a warning for each clause that does not hold on it.
pub fn review_baseline(contract: &BaselineContract, page: &Observation) -> Result<Vec<String>, Diagnostic> {
    let source = page.source();
    if contract.source_observation != source {
        let expected = json::compact(&source);
        return Err(Diagnostic::invalid(format!(
            "the contract is for another observation: expected $.sourceObservation to be {expected}"
        )));
    }
    Ok(doubts(contract, page))
}

/// A sentence for each clause that does not hold on `page`.
pub(crate) fn doubts(contract: &BaselineContract, page: &Observation) -> Vec<String> {
    let sentence = |BaselineClause { clause_id, primitive, .. }: &BaselineClause| {
        let actual = doubt(primitive, page)?;
        Some(format!("clause {} ({primitive}) does not hold on this observation: {actual}", quoted(clause_id.as_str())))
    };
    contract.clauses.iter().filter_map(sentence).collect()
}
