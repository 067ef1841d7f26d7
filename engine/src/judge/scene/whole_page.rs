//! The part of a check that only a 2.0.0 project has: element snapshots, typed clauses and pixels.

use super::contracts::{judge_by_contracts, judge_by_typed_clauses};
use super::progress::Progress;
use super::{BaselineCapture, SceneCheck, unreadable_baseline};
use crate::judge::diff::{PageDiff, PixelDiff, PixelScope, SceneDiff, all_pixels, resized_charts, unexplained_pixels};
use crate::judge::explain::{locate, selector};
use crate::judge::report::{Pixels, Region, SectionState};
use crate::judge::rules::{diff_page, rule_of};
use crate::model::blob::Blobs;
use crate::model::bounded::{counted, px};
use crate::model::capture::Capture;
use crate::model::id::Digest;
use crate::model::picture::Picture;
use crate::model::sides::Sides;
use crate::model::snapshot::Snapshot;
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
    let picture_blobs = captures.map(|capture| capture.full_page);
    let snapshot_blobs = captures.map(|capture| capture.snapshot);
    if is_same_blob(picture_blobs) && is_same_blob(snapshot_blobs) && needs_no_elements(check, diff) {
        return judge_clauses(progress, baseline, diff);
    }

    let decoded = if is_same_blob(picture_blobs) { None } else { Some(read_pictures(picture_blobs, progress.blobs)?) };
    let pictures = decoded.as_ref().map(Sides::as_ref);
    let snapshots = read_snapshots(snapshot_blobs, progress.blobs)?;
    let mut page = diff_page(snapshots.as_ref(), diff.tolerance()).map_err(failed)?.with_semantics(diff.observations());
    let scope = pixel_scope(check);
    if let Some(pictures) = pictures
        && !scope.free.is_empty()
    {
        // What has only moved or been restyled has no new content.
        let regions = unexplained_pixels(&page, pictures, &PixelScope::default()).regions();
        page.repainted = regions.into_iter().map(|(region, _)| region).collect();
    }

    judge_clauses(progress, baseline, SceneDiff { page: Some(&page), ..diff })?;

    let Some(pictures) = pictures else { return Ok(()) };
    if progress.report.result.contract.state == SectionState::Pass {
        report_pixels(progress, &page, &unexplained_pixels(&page, pictures, &scope), true);
        progress.report.warnings.extend(roughly_compared(&page, &scope));
    } else {
        report_pixels(progress, &page, &all_pixels(&page, pictures), false);
    }
    Ok(())
}

fn judge_clauses(progress: &mut Progress, baseline: BaselineCapture, diff: SceneDiff) -> Result<(), Blocker> {
    match &progress.check.terms.contracts {
        Some(contracts) => judge_by_contracts(progress, contracts, diff),
        None => judge_by_typed_clauses(progress, baseline, diff),
    }
}

fn is_same_blob(digests: Sides<Option<Digest>>) -> bool {
    digests.before.is_some() && !digests.differ()
}

/// Equal snapshots need no decoding, unless a clause or a difference has to be placed on the page.
fn needs_no_elements(check: &SceneCheck, diff: SceneDiff) -> bool {
    diff.comparison.differences.is_empty()
        && diff.before.target_evidence == diff.after.target_evidence
        && check.clauses.is_empty()
        && check.terms.design.is_none()
        && check.terms.contracts.is_none()
}

fn pixel_scope<'a>(check: &SceneCheck<'a>) -> PixelScope<'a> {
    let primitives: Vec<_> = match &check.terms.contracts {
        Some(contracts) => contracts.change.clauses.iter().map(|clause| &clause.primitive).collect(),
        None => check.clauses.iter().map(|(_, primitive)| primitive).collect(),
    };
    let mut scope = PixelScope::default();
    for primitive in primitives {
        rule_of(primitive).rule().scope_pixels(&mut scope);
    }
    scope
}

fn failed(problem: String) -> Blocker {
    BlockerCode::ComparisonFailed.because(problem)
}

fn read_blobs(digests: Sides<Option<Digest>>, blobs: &dyn Blobs) -> Result<Sides<Vec<u8>>, Blocker> {
    let read = |digest: Option<Digest>| blobs.get(&digest.ok_or("the capture does not hold the whole page")?);
    Ok(Sides::new(read(digests.before).map_err(unreadable_baseline)?, read(digests.after).map_err(failed)?))
}

fn read_pictures(digests: Sides<Option<Digest>>, blobs: &dyn Blobs) -> Result<Sides<Picture>, Blocker> {
    let Sides { before, after } = read_blobs(digests, blobs)?;
    Picture::decode_pair(&before, &after).map_err(failed)
}

fn read_snapshots(digests: Sides<Option<Digest>>, blobs: &dyn Blobs) -> Result<Sides<Snapshot>, Blocker> {
    let Sides { before, after } = read_blobs(digests, blobs)?;
    Ok(Sides::new(Snapshot::parse(&before).map_err(unreadable_baseline)?, Snapshot::parse(&after).map_err(failed)?))
}

fn roughly_compared(page: &PageDiff, scope: &PixelScope) -> Option<String> {
    let charts = resized_charts(&page.aligned, scope);
    let (first, others) = charts.split_first()?;
    let first = selector(&page.aligned.trees.after, *first);
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    Some(format!("a resized drawing is compared only roughly, so a small change of its data can pass: {first}{more}"))
}

/// Unexplained pixels ask for a person's look, and never for more. The diff image goes beside the evaluation.
fn report_pixels(progress: &mut Progress, page: &PageDiff, pixels: &PixelDiff, unexplained: bool) {
    let Some(evaluation) = progress.artifacts.last_mut() else { return };
    if pixels.count() == 0 {
        return;
    }
    let place = |(area, pixels)| {
        let (target, selector) = locate(&page.aligned.trees.after, &area);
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
