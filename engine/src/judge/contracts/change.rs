//! The change contract that typed clauses stand for.

use crate::judge::diff::SceneDiff;
use crate::model::bounded::NonEmpty;
use crate::model::clause::{Primitive, Term};
use crate::model::contract::{BaselineContract, ChangeClause, ChangeContract, ClauseId};

/// The contract of a scene's terms.
pub fn change_contract(baseline: &BaselineContract, terms: &[Term], diff: SceneDiff) -> ChangeContract {
    let clause = |(purpose, primitive): &Term| {
        let superseded = if purpose.demands() { superseded_by(primitive, baseline, diff) } else { Vec::new() };
        let (category, expected_dependent_mode) = purpose.category();
        ChangeClause {
            clause_id: ClauseId::describing(primitive).prefixed(purpose),
            category,
            expected_dependent_mode,
            primitive: primitive.clone(),
            supporting_evidence: Vec::new(),
            supersedes_baseline_clause_ids: (!superseded.is_empty()).then_some(superseded),
        }
    };
    ChangeContract::new(baseline, terms.iter().map(clause).collect())
}

/// A demand supersedes what the baseline says against it. One that a target go supersedes all about it and its inside.
fn superseded_by(demand: &Primitive, baseline: &BaselineContract, diff: SceneDiff) -> Vec<NonEmpty> {
    let is_against = |earlier: &Primitive| {
        demand.takes_away(earlier, |inner, outer| diff.is_within(diff.target(inner), diff.target(outer)))
            || demand.contradicts(earlier)
    };
    let against = baseline.clauses.iter().filter(|clause| is_against(&clause.primitive));
    against.map(|clause| NonEmpty::composed(clause.clause_id.as_str())).collect()
}
