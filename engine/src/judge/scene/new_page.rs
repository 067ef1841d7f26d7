//! Judging a page that a change adds. It has no baseline, so it is held against itself with nothing on it.

use super::Contracts;
use super::contracts::judge_by_contracts;
use super::progress::Progress;
use super::targets::compare_targets;
use crate::judge::contracts::change_contract;
use crate::judge::diff::SceneDiff;
use crate::judge::explain::{faults_in_words, new_page_line};
use crate::judge::page_evidence::PageEvidence;
use crate::judge::rules::{diff_page, new_faults};
use crate::model::capture::Capture;
use crate::model::clause::{Aspect, Primitive, Purpose, Selection, Term};
use crate::model::contract::{Accounting, BaselineContract};
use crate::model::observation::Observation;
use crate::model::sides::Sides;
use crate::model::status::{Blocker, BlockerCode};

/// It passes if its clauses hold, it fits its viewport, and it has no damage and no error.
pub(super) fn judge_new_page(
    progress: &mut Progress,
    capture: &Capture,
    observation: &Observation,
    clauses: &[Term],
) -> Result<(), Blocker> {
    let failed = |problem: String| BlockerCode::ComparisonFailed.because(problem);
    let comparison = compare_targets(progress, Sides::new(observation, observation), capture)?;
    let evidence = PageEvidence::of_new_page(capture, progress.blobs).map_err(failed)?;
    let page = diff_page(evidence.snapshots.as_ref(), evidence.pictures(), comparison.config.tolerance());
    let page = page.map_err(failed)?;
    let diff = SceneDiff { page: Some(&page), ..SceneDiff::new(observation, observation, &comparison) };

    let all_of_it = Primitive::TargetChanges { target: Selection::page(), aspect: Aspect::Content };
    let implied = [(Purpose::Allow, all_of_it), (Purpose::Protect, Primitive::DocumentWidthFitsViewport {})];
    let mut terms = clauses.to_vec();
    terms.extend(implied.iter().filter(|(_, implied)| clauses.iter().all(|(_, given)| given != implied)).cloned());
    let baseline = BaselineContract::new(observation, Vec::new(), None, &progress.stamp.derive("contract"));
    let change = change_contract(&baseline, &terms, diff);
    let contracts = Contracts { baseline, change, accounting: Accounting::ChangeClauses, approved: true };
    judge_by_contracts(progress, &contracts, diff)?;

    let report = &mut progress.report;
    report.clauses.retain(|line| line.role != "permitted");
    report.excused = vec![new_page_line(&page.aligned.trees.after, &capture.config.path)];
    report.review.extend(faults_in_words(&new_faults(&page.aligned, observation)));
    Ok(())
}
