//! The verdict of two contracts on a comparison, written down as a manifest.

use serde_json::json;

use super::evaluation::{Contracts, Kind, Provenance};
use super::{ClauseResult, Evaluation, UnexpectedChange};
use crate::judge::diff::SceneDiff;
use crate::judge::explain::{ChangeLine, Place, actual_in_words, change_lines, excused_lines, undecided_in_words};
use crate::judge::rules::{ClauseRuling, Residue, Ruling};
use crate::model::artifact::{Producer, SchemaVersion, Stamp};
use crate::model::contract::{Accounting, BaselineContract, COVERAGE_PREFIX, ChangeContract, Clause};
use crate::model::diagnostic::Diagnostic;
use crate::model::id::ArtifactId;
use crate::model::observation::Observation;
use crate::model::status::ClauseStatus;
use crate::model::target::TargetName;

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
    /// The edits that clauses cover, in words.
    pub(crate) excused: Vec<ChangeLine>,
    /// What another platform keeps from being decided, in words.
    pub(crate) undecided: Vec<String>,
}

/// A clause with its result.
pub struct Judged<'a> {
    pub clause: Clause<'a>,
    pub result: ClauseResult,
    /// What was found, or why nothing could be.
    pub actual: String,
    pub place: Place,
}

/// `PASS` only if every clause passes, no target was lost and every difference is accounted for.
pub fn evaluate<'a>(
    baseline: &'a BaselineContract,
    change: &'a ChangeContract,
    diff: SceneDiff<'a>,
    accounting: Accounting,
    stamp: &Stamp,
) -> Result<Evaluated<'a>, Diagnostic> {
    let comparison = diff.comparison;
    let before = &comparison.before.source;
    let after = &comparison.after.source;
    if before.observation_id != diff.before.observation_id || after.observation_id != diff.after.observation_id {
        return Err(Diagnostic::invalid(format!(
            "the comparison is of other observations: expected {} before and {} after",
            before.observation_id, after.observation_id
        )));
    }
    change.suits(baseline).map_err(Diagnostic::invalid)?;

    let ruling = Ruling::new(baseline, change, diff, accounting);
    let clauses: Vec<Judged> = ruling.clauses.iter().map(|clause| Judged::new(clause, diff)).collect();
    let elements = diff.page.map(|page| change_lines(page, &ruling.unexpected.changes)).unwrap_or_default();
    let excused = diff.page.map(|page| excused_lines(page, &ruling.excused(diff))).unwrap_or_default();
    let undecided = diff.page.map(|page| undecided_in_words(&ruling, page)).unwrap_or_default();

    let of_baseline = clauses.iter().filter(|judged| judged.clause.is_baseline());
    let of_lost_targets = ruling.lost_targets.iter().map(|name| lost_target(name, diff.after));
    let of_targets = ruling.unexpected.differences.iter().copied().map(UnexpectedChange::from);
    let of_elements = elements.iter().take(MAX_ELEMENT_CHANGES).map(UnexpectedChange::from);
    let request_id = ArtifactId::of_request(&json!({
        "baselineId": baseline.baseline_id,
        "contractId": change.contract_id,
        "beforeObservationId": before.observation_id,
        "afterObservationId": after.observation_id,
        "comparisonRequestId": comparison.comparison_request_id,
    }));
    let manifest = Evaluation {
        artifact_kind: Kind::Only,
        schema_version: SchemaVersion::extended_if(!accounting.is_original() || diff.page.is_some()),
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
        overall_verdict: ruling.verdict,
        active_baseline_clause_ids: of_baseline.map(|judged| judged.clause.id().into()).collect(),
        superseded_baseline_clause_ids: ruling.superseded.iter().map(|&id| id.into()).collect(),
        clause_results: clauses.iter().map(|judged| judged.result.clone()).chain(of_lost_targets).collect(),
        unexpected_changes: of_targets.chain(of_elements).collect(),
    };
    Ok(Evaluated { manifest, clauses, unexpected: ruling.unexpected, elements, excused, undecided })
}

impl<'a> Judged<'a> {
    fn new(ruling: &ClauseRuling<'a>, diff: SceneDiff) -> Self {
        let ClauseRuling { clause, status, .. } = *ruling;
        let (actual, place) = actual_in_words(ruling, diff);
        let result = ClauseResult {
            clause_id: clause.id().into(),
            status,
            reason: status.is_undecided().then(|| actual.clone()),
            conflicting_clause_ids: ruling.conflicting.iter().map(|&id| id.into()).collect(),
            supporting_evidence: clause.supporting_evidence().to_vec(),
        };
        Self { clause, result, actual, place }
    }
}

fn lost_target(name: &TargetName, after: &Observation) -> ClauseResult {
    ClauseResult {
        clause_id: format!("{COVERAGE_PREFIX}{name}"),
        status: ClauseStatus::Unavailable,
        reason: Some(format!("it matched before the change, but now {}", after.why_missing(name))),
        conflicting_clause_ids: Vec::new(),
        supporting_evidence: Vec::new(),
    }
}
