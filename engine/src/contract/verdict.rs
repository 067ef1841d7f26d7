//! The verdict of two contracts on a comparison.

use serde_json::json;

use super::accounting::Residue;
use super::clause::COVERAGE_PREFIX;
use super::evaluation::{Contracts, Kind, Provenance};
use super::judge::{Outcome, judge, missing};
use super::{
    Accounting, BaselineContract, ChangeClause, ChangeContract, Clause, ClauseResult, ClauseStatus, Evaluation, Pair,
    Verdict,
};
use crate::artifact::{Producer, SchemaVersion, Stamp};
use crate::diagnostic::Diagnostic;
use crate::id::ArtifactId;
use crate::observation::{Status, TargetName};
use crate::page::ChangeLine;

/// A manifest lists this many causes. The rest can be derived again from the snapshots.
const MAX_ELEMENT_CHANGES: usize = 500;

/// An evaluation, with the values behind it that its manifest has no place for.
pub struct Evaluated<'a> {
    pub manifest: Evaluation,
    /// Each active clause, in the order of the manifest's results.
    pub clauses: Vec<Judged<'a>>,
    pub unexpected: Residue<'a>,
    /// The unexpected changes of elements, in words.
    pub(crate) elements: Vec<ChangeLine>,
}

/// A clause with its result.
pub struct Judged<'a> {
    pub clause: Clause<'a>,
    pub result: ClauseResult,
    /// What was found, or why nothing could be.
    pub actual: String,
}

/// `PASS` only if every clause passes, no target was lost and every difference is accounted for.
pub fn evaluate<'a>(
    baseline: &'a BaselineContract,
    change: &'a ChangeContract,
    pair: Pair<'a>,
    accounting: Accounting,
    stamp: &Stamp,
) -> Result<Evaluated<'a>, Diagnostic> {
    let comparison = pair.comparison;
    let (before, after) = (&comparison.before.source, &comparison.after.source);
    if before.observation_id != pair.before.observation_id || after.observation_id != pair.after.observation_id {
        return Err(Diagnostic::invalid(format!(
            "the comparison is of other observations: expected {} before and {} after",
            before.observation_id, after.observation_id
        )));
    }
    change.suits(baseline).map_err(Diagnostic::invalid)?;

    let in_force = InForce::new(baseline, change);
    let clauses: Vec<Judged> = in_force.active.iter().map(|&clause| in_force.judge(clause, pair)).collect();
    let mut clause_results: Vec<_> = clauses.iter().map(|judged| judged.result.clone()).collect();
    let mut unexpected = Residue::default();
    let comparable = !comparison.comparability.is_incomparable();
    if comparable {
        clause_results.extend(pair.lost_targets().map(|name| coverage_result(pair, name)));
        let speaking = in_force.active.iter().filter(|clause| accounting.is_original() || clause.category().is_some());
        let primitives: Vec<_> = speaking.map(|clause| clause.primitive()).collect();
        unexpected = Residue::of(&primitives, pair);
    }
    let elements = pair.page.map(|page| page.explain(&unexpected.changes)).unwrap_or_default();
    let passed =
        comparable && unexpected.size() == 0 && clause_results.iter().all(|result| result.status == ClauseStatus::Pass);

    let request_id = ArtifactId::of_request(&json!({
        "baselineId": baseline.baseline_id,
        "contractId": change.contract_id,
        "beforeObservationId": before.observation_id,
        "afterObservationId": after.observation_id,
        "comparisonRequestId": comparison.comparison_request_id,
    }));
    let manifest = Evaluation {
        artifact_kind: Kind::Only,
        schema_version: SchemaVersion::extended_if(!accounting.is_original() || pair.page.is_some()),
        evaluation_id: request_id.instance(&stamp.nonce),
        evaluation_request_id: request_id,
        producer: Producer::current(),
        provenance: Provenance { evaluated_at: stamp.time.to_string() },
        contracts: Contracts { baseline_id: baseline.baseline_id.clone(), contract_id: change.contract_id.clone() },
        before: before.clone(),
        after: after.clone(),
        comparison_id: comparison.comparison_id.clone(),
        comparison_request_id: comparison.comparison_request_id.clone(),
        accounting,
        overall_verdict: if passed { Verdict::Pass } else { Verdict::Fail },
        active_baseline_clause_ids: in_force
            .active
            .iter()
            .filter(|clause| clause.category().is_none())
            .map(|clause| clause.id().into())
            .collect(),
        superseded_baseline_clause_ids: in_force.superseded.iter().map(|&id| id.into()).collect(),
        clause_results,
        unexpected_changes: unexpected
            .differences
            .iter()
            .map(|&difference| difference.into())
            .chain(elements.iter().take(MAX_ELEMENT_CHANGES).map(Into::into))
            .collect(),
    };
    Ok(Evaluated { manifest, clauses, unexpected, elements })
}

impl<'a> Pair<'a> {
    /// The targets that matched before, and of which nothing is known afterwards.
    pub(crate) fn lost_targets(self) -> impl Iterator<Item = &'a TargetName> {
        self.before.request_config.targets.names().filter(move |name| {
            self.before.status(name) == Status::Matched
                && matches!(self.after.status(name), Status::Ambiguous | Status::Unavailable)
        })
    }
}

fn coverage_result(pair: Pair, name: &TargetName) -> ClauseResult {
    ClauseResult {
        clause_id: format!("{COVERAGE_PREFIX}{name}"),
        status: ClauseStatus::Unavailable,
        reason: Some(format!("it matched before the change, but now {}", missing(pair.after, name))),
        conflicting_clause_ids: Vec::new(),
        supporting_evidence: Vec::new(),
    }
}

/// The clauses in force: the baseline's that are not superseded, then the change's.
struct InForce<'a> {
    active: Vec<Clause<'a>>,
    superseded: Vec<&'a str>,
}

impl<'a> InForce<'a> {
    fn new(baseline: &'a BaselineContract, change: &'a ChangeContract) -> Self {
        let mut superseded = Vec::new();
        for id in change.clauses.iter().flat_map(ChangeClause::supersedes) {
            if !superseded.contains(&id) && baseline.clauses.iter().any(|clause| clause.clause_id.as_str() == id) {
                superseded.push(id);
            }
        }
        let kept = baseline.clauses.iter().map(Clause::Baseline).filter(|clause| !superseded.contains(&clause.id()));
        Self { active: kept.chain(change.clauses.iter().map(Clause::Change)).collect(), superseded }
    }

    fn judge(&self, clause: Clause<'a>, pair: Pair) -> Judged<'a> {
        let comparability = &pair.comparison.comparability;
        let (status, actual, conflicting) = if comparability.is_incomparable() {
            (
                ClauseStatus::Unavailable,
                format!("the observations cannot be compared: {}", comparability.obstacles()),
                Vec::new(),
            )
        } else if let Some((reason, ids)) = self.conflict(clause) {
            (ClauseStatus::Conflict, reason, ids)
        } else {
            let judgement = judge(clause, pair);
            let status = match judgement.outcome {
                Outcome::Pass => ClauseStatus::Pass,
                Outcome::Fail => ClauseStatus::Fail,
                Outcome::Unavailable => ClauseStatus::Unavailable,
            };
            (status, judgement.actual, Vec::new())
        };
        let result = ClauseResult {
            clause_id: clause.id().into(),
            status,
            reason: matches!(status, ClauseStatus::Unavailable | ClauseStatus::Conflict).then(|| actual.clone()),
            conflicting_clause_ids: conflicting.into_iter().map(String::from).collect(),
            supporting_evidence: clause.supporting_evidence().to_vec(),
        };
        Judged { clause, result, actual }
    }

    fn conflict(&self, clause: Clause<'a>) -> Option<(String, Vec<&'a str>)> {
        if let Clause::Change(change) = clause {
            let unknown: Vec<_> = change.supersedes().filter(|id| !self.superseded.contains(id)).collect();
            if !unknown.is_empty() {
                let reason = format!("it supersedes what the baseline contract does not have: {}", unknown.join(", "));
                return Some((reason, [vec![clause.id()], unknown].concat()));
            }
        }
        let same_contract = |other: &Clause| other.category().is_some() == clause.category().is_some();
        let across = |other: &&Clause| !same_contract(other) && clause.primitive().contradicts(other.primitive());
        let within = |other: &&Clause| same_contract(other) && clause.primitive().opposes(other.primitive());
        let partner = self.active.iter().find(across).or_else(|| self.active.iter().find(within))?;
        let in_order =
            self.active.iter().map(|active| active.id()).filter(|id| [clause.id(), partner.id()].contains(id));
        Some((format!("it contradicts clause {} ({})", partner.id(), partner.primitive()), in_order.collect()))
    }
}
