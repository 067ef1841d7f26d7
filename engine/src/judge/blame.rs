//! What changed between two approved captures of a scene.

use super::comparison::{ComparisonConfig, Origins, Subject, compare};
use super::explain::{ChangeLine, causes_first, change_lines, difference_lines};
use super::page_evidence::PageEvidence;
use super::rules::diff_page;
use crate::model::artifact::Stamp;
use crate::model::blob::{self, Blobs};
use crate::model::capture::Capture;
use crate::model::observation::Observation;
use crate::model::sides::Sides;
use crate::model::target::TargetName;

/// Causes first. With a target, only what is in it or about it.
pub fn changes_between(
    captures: Sides<&Capture>,
    target: Option<&TargetName>,
    blobs: &dyn Blobs,
    stamp: &Stamp,
) -> Result<Vec<ChangeLine>, String> {
    let mut pages: Sides<Observation> = captures.try_map(|capture| blob::manifest(blobs, &capture.manifest))?;
    pages.before = pages.before.with_absent(&captures.after.config.added)?;
    let config = ComparisonConfig::default();
    let comparison =
        compare(&pages.before, &pages.after, &config, Origins::MayDiffer, stamp).map_err(|problem| problem.message)?;
    if comparison.comparability.is_incomparable() {
        return Err(comparison.comparability.obstacles());
    }
    let mut causes = Vec::new();
    if captures.all(|capture| capture.snapshot.is_some()) {
        let evidence = PageEvidence::read(captures, blobs).map_err(|(_, problem)| problem)?;
        let page = diff_page(evidence.snapshots.as_ref(), evidence.pictures(), config.tolerance())?;
        let page = page.with_semantics(pages.as_ref());
        causes = change_lines(&page, &Vec::from_iter(&page.changes));
    }
    let of_boxes =
        comparison.differences.iter().filter(|difference| !matches!(difference.subject, Subject::Relationship { .. }));
    let mut lines = causes_first(&causes, difference_lines(of_boxes));
    if let Some(wanted) = target.filter(|wanted| !wanted.is_page()) {
        lines.retain(|line| line.target.parse().is_ok_and(|name| pages.any(|page| page.is_inside(&name, wanted))));
    }
    Ok(lines)
}
