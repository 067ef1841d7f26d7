//! The part of a check that only a 2.0.0 project has: element snapshots, typed clauses and pixels.

use super::contracts::{judge_by_contracts, judge_by_typed_clauses};
use super::progress::Progress;
use super::{BaselineCapture, SceneCheck, unreadable_baseline};
use crate::judge::diff::{PageDiff, PixelDiff, PixelScope, SceneDiff, Unexplained, all_pixels, unexplained};
use crate::judge::explain::{
    crash_line, faults_in_words, locate, other_platform_in_words, unexamined_in_words, unlike_drawings,
};
use crate::judge::page_evidence::{PageEvidence, is_same_page};
use crate::judge::report::{Pixels, Region, SectionState};
use crate::judge::rules::{diff_page, has_crashed, new_faults, rule_of, unexamined};
use crate::model::bounded::{counted, px};
use crate::model::capture::Capture;
use crate::model::sides::{Side, Sides};
use crate::model::status::{Blocker, BlockerCode};

const MAX_REGIONS: usize = 20;

pub(super) fn judge_whole_page(
    progress: &mut Progress,
    baseline: BaselineCapture,
    candidate: &Capture,
    diff: SceneDiff,
) -> Result<(), Blocker> {
    let check = progress.check;
    let captures = Sides::new(baseline.capture, candidate);
    if is_same_page(captures) && needs_no_elements(check, diff) {
        return judge_clauses(progress, baseline, diff);
    }

    let evidence = PageEvidence::read(captures, progress.blobs).map_err(|(side, problem)| match side {
        Side::Before => unreadable_baseline(problem),
        Side::After => failed(problem),
    })?;
    let pictures = evidence.pictures();
    let page = diff_page(evidence.snapshots.as_ref(), pictures, diff.tolerance()).map_err(failed)?;
    let mut page = page.with_semantics(diff.observations());
    progress.other_platform = other_platform_in_words(&page);
    let scope = pixel_scope(check, &page);
    if let Some(pictures) = pictures
        && !scope.free.is_empty()
    {
        // What has only moved or been restyled has no new content.
        let Unexplained { pixels, drawings } = unexplained(&page, pictures, &PixelScope::default());
        let drawings = drawings.into_iter().map(|index| page.aligned.area_in_picture(Side::After, index).rect());
        page.repainted = pixels.regions().into_iter().map(|(region, _)| region).chain(drawings).collect();
    }

    let judged = judge_clauses(progress, baseline, SceneDiff { page: Some(&page), ..diff });
    report_faults(progress, &page, diff);
    judged?;

    if progress.report.result.contract.state != SectionState::Pass {
        if let Some(pictures) = pictures {
            report_pixels(progress, &page, &all_pixels(&page, pictures), false);
        }
        return Ok(());
    }
    let tree = &page.aligned.trees.after;
    progress.report.review.extend(unexamined(&page).iter().map(|what| unexamined_in_words(what, tree)));
    if let Some(pictures) = pictures {
        let Unexplained { pixels, drawings } = unexplained(&page, pictures, &scope);
        progress.report.review.extend(unlike_drawings(tree, &drawings));
        report_pixels(progress, &page, &pixels, true);
    }
    Ok(())
}

/// Of a page that did not start, only the reason is told. All that is missing from it follows from that.
fn report_faults(progress: &mut Progress, page: &PageDiff, diff: SceneDiff) {
    let faults = new_faults(&page.aligned, diff.before);
    let report = &mut progress.report;
    if has_crashed(&page.aligned, &faults) && report.result.contract.state == SectionState::Fail {
        report.clauses.clear();
        report.excused.clear();
        report.set_changes(vec![crash_line(&faults)]);
        progress.draft = None;
    } else {
        report.review.extend(faults_in_words(&faults));
    }
}

fn judge_clauses(progress: &mut Progress, baseline: BaselineCapture, diff: SceneDiff) -> Result<(), Blocker> {
    match &progress.check.terms.contracts {
        Some(contracts) => judge_by_contracts(progress, contracts, diff),
        None => judge_by_typed_clauses(progress, baseline, diff),
    }
}

/// Equal snapshots need no decoding, unless a clause or a difference has to be placed on the page.
fn needs_no_elements(check: &SceneCheck, diff: SceneDiff) -> bool {
    diff.comparison.differences.is_empty()
        && diff.before.target_evidence == diff.after.target_evidence
        && check.clauses.is_empty()
        && check.terms.design.is_none()
        && check.terms.contracts.is_none()
}

fn pixel_scope(check: &SceneCheck, page: &PageDiff) -> PixelScope {
    let primitives: Vec<_> = match &check.terms.contracts {
        Some(contracts) => contracts.change.clauses.iter().map(|clause| &clause.primitive).collect(),
        None => check.clauses.iter().map(|(_, primitive)| primitive).collect(),
    };
    let mut scope = PixelScope::default();
    for primitive in primitives {
        rule_of(primitive, Some(page)).rules().for_each(|rule| rule.scope_pixels(&mut scope));
    }
    scope
}

fn failed(problem: String) -> Blocker {
    BlockerCode::ComparisonFailed.because(problem)
}

/// Unexplained pixels ask for a person's look, and never for more. The diff image goes beside the evaluation.
fn report_pixels(progress: &mut Progress, page: &PageDiff, pixels: &PixelDiff, unexplained: bool) {
    let Some(evaluation) = progress.artifacts.last_mut() else { return };
    if pixels.count() == 0 {
        return;
    }
    let place = |(area, pixels)| {
        let (target, selector) = locate(page.aligned.later_tree_at(&area), &area);
        Region { r#box: area, pixels, target, selector }
    };
    let regions: Vec<_> = pixels.regions().into_iter().take(MAX_REGIONS).map(place).collect();
    if unexplained && let Some(Region { r#box: area, target, selector, .. }) = regions.first() {
        let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(px);
        progress.report.review.push(format!(
            "no element explains a change of {}, most of it in {target}: {selector}, {width}x{height} at {x},{y}",
            counted(pixels.count(), "pixel")
        ));
    }
    let diff_image = evaluation.add("diff.png", progress.new_blobs.add(pixels.to_png()));
    progress.report.pixels = Some(Pixels { unexplained, count: pixels.count(), regions, diff_image });
}
