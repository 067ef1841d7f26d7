//! The middle step: holding what differs against the clauses.

use super::progress::Progress;
use super::{BaselineCapture, Contracts, Part, unreadable_baseline};
use crate::judge::contracts::{Evaluated, change_contract, doubts, draft_baseline, evaluate};
use crate::judge::diff::SceneDiff;
use crate::judge::explain::{causes_first, difference_lines, draft_clauses, repainted_line, unmatched_line};
use crate::judge::report::{ClauseLine, SceneReport, SectionState};
use crate::judge::rules::Ruling;
use crate::model::blob;
use crate::model::bounded::listed;
use crate::model::clause::Term;
use crate::model::contract::{Accounting, BaselineContract};
use crate::model::status::{Blocker, BlockerCode, ClauseStatus, Verdict};
use crate::model::view::Artifact;

/// A clause that gets no verdict blocks the scene.
pub(super) fn judge_by_contracts(
    progress: &mut Progress,
    contracts: &Contracts,
    diff: SceneDiff,
) -> Result<(), Blocker> {
    let Contracts { baseline, change, accounting, .. } = contracts;
    progress.report.result.contract.state = SectionState::Blocked;
    let evaluated = evaluate(baseline, change, diff, *accounting, &progress.stamp.derive("evaluation"))
        .map_err(|problem| BlockerCode::ContractEvaluationFailed.because(problem.message))?;
    let manifest = &evaluated.manifest;
    progress.store(Part::BaselineContract, baseline);
    progress.store(Part::ChangeContract, change);
    let path = progress.store_with_view(Part::Evaluation, "evaluations", manifest.evaluation_id.as_str(), manifest);

    let report = &mut progress.report;
    report.result.evaluated(&evaluated, path);
    explain(report, &evaluated, diff);
    if manifest.overall_verdict == Verdict::Pass {
        report.review.extend(evaluated.undecided.iter().cloned());
    }

    let undecided: Vec<_> = manifest.clause_results.iter().filter(|result| result.status.is_undecided()).collect();
    // A removed target leaves its clauses without evidence. In a 2.0.0 project that is a plain failure.
    let has_failed = !manifest.unexpected_changes.is_empty()
        || manifest.clause_results.iter().any(|result| result.status == ClauseStatus::Fail);
    if undecided.is_empty() || (progress.check.whole_page && has_failed) {
        return Ok(());
    }
    report.result.contract.state = SectionState::Blocked;
    let ids = listed(undecided.iter().map(|result| &result.clause_id));
    Err(BlockerCode::ContractEvidenceUnavailable.because(format!("no verdict is possible on {ids}")))
}

/// Of a target that only its locator has lost, that is told, and not all that follows from it.
fn explain(report: &mut SceneReport, evaluated: &Evaluated, diff: SceneDiff) {
    let mut lines = Vec::new();
    let mut unmatched = Vec::new();
    let mut excused = evaluated.excused.clone();
    if let Some(page) = diff.page {
        for name in diff.before.request_config.targets.names() {
            let Some(element) = diff.slipped_from_its_locator(diff.target(name)) else { continue };
            lines.push(unmatched_line(&page.aligned, name, element));
            unmatched.push(name);
        }
        excused.extend(page.repainted.iter().map(|region| repainted_line(page.aligned.later_tree_at(region), region)));
    }
    let told = evaluated.clauses.iter().filter(|judged| {
        !judged.clause.is_baseline() || judged.clause.primitive().targets().iter().all(|name| !unmatched.contains(name))
    });
    report.clauses = told.filter_map(ClauseLine::of).collect();

    let mut of_targets = difference_lines(evaluated.unexpected.differences.iter().copied());
    of_targets.retain(|line| unmatched.iter().all(|name| name.as_str() != line.target));
    lines.extend(causes_first(&evaluated.elements, of_targets));
    report.set_changes(lines);
    report.set_excused(excused);
}

/// A 1.x project without contracts lists the differences, and leaves them to a person or to its design.
pub(super) fn judge_without_contracts(
    progress: &mut Progress,
    baseline: BaselineCapture,
    diff: SceneDiff,
) -> Result<(), Blocker> {
    let report = &mut progress.report;
    report.set_changes(difference_lines(&diff.comparison.differences));
    if progress.check.terms.design.is_none() {
        report.review.push("no contract is configured, so a person must judge the differences".into());
    } else if let Some(approval) = baseline.approval {
        let approved: BaselineContract = approval.contract.read(progress.blobs).map_err(unreadable_baseline)?;
        let doubts = doubts(&approved, diff.after);
        report.review.extend(doubts.into_iter().map(|doubt| format!("the approved baseline's {doubt}")));
    }
    Ok(())
}

/// Makes contracts of the typed clauses and judges by them. After a failure, it drafts clauses that would pass.
pub(super) fn judge_by_typed_clauses(
    progress: &mut Progress,
    baseline: BaselineCapture,
    diff: SceneDiff,
) -> Result<(), Blocker> {
    let mut given = progress.check.clauses.to_vec();
    if let Some(Ok(design)) = &progress.check.terms.design {
        let implied = design.permissions(diff.before).into_iter();
        given.extend(implied.filter(|term| !progress.check.clauses.contains(term)));
    }
    let approved = baseline.approval.is_some();
    let baseline = baseline_contract(progress, baseline, diff)?;
    let change = change_contract(&baseline, &given, diff);
    progress.artifacts.push(Artifact::contract(&change.contract_id, &change, &mut progress.new_blobs));
    let contracts = Contracts { baseline, change, accounting: Accounting::ChangeClauses, approved };
    judge_by_contracts(progress, &contracts, diff)?;

    progress.draft = if progress.report.result.contract.state == SectionState::Pass {
        Some(given)
    } else {
        draft_clauses(&given, diff).filter(|terms| would_pass(&contracts.baseline, terms, diff))
    };
    Ok(())
}

fn would_pass(baseline: &BaselineContract, terms: &[Term], diff: SceneDiff) -> bool {
    let change = change_contract(baseline, terms, diff);
    change.suits(baseline).is_ok()
        && Ruling::new(baseline, &change, diff, Accounting::ChangeClauses).verdict == Verdict::Pass
}

/// The approval's contract, or for a capture that nobody approved, the one that it would get.
fn baseline_contract(
    progress: &mut Progress,
    baseline: BaselineCapture,
    diff: SceneDiff,
) -> Result<BaselineContract, Blocker> {
    if let Some(digest) = baseline.approval.and_then(|approval| approval.contract.manifest()) {
        return blob::manifest(progress.blobs, &digest).map_err(unreadable_baseline);
    }
    let contract = draft_baseline(diff.before, None, &progress.stamp.derive("contract")).contract;
    progress.artifacts.push(Artifact::contract(&contract.baseline_id, &contract, &mut progress.new_blobs));
    Ok(contract)
}
