//! What changed between two approved captures of a scene.

use super::explanation::{causes_first, difference_lines};
use crate::artifact::Stamp;
use crate::blob::{self, Blobs};
use crate::comparison::{ComparisonConfig, Origins, Subject, compare};
use crate::history::Capture;
use crate::observation::{Observation, TargetName};
use crate::page::{ChangeLine, PageDiff, Snapshot};

/// Causes first. With a target, only what is in it or about it.
pub fn changes_between(
    captures: [&Capture; 2],
    target: Option<&TargetName>,
    blobs: &dyn Blobs,
    stamp: &Stamp,
) -> Result<Vec<ChangeLine>, String> {
    let [before, after] = captures.map(|capture| blob::manifest::<Observation>(blobs, &capture.manifest));
    let (before, after) = (before?.with_absent(&captures[1].config.added)?, after?);
    let config = ComparisonConfig::default();
    let comparison = compare(&before, &after, &config, Origins::MayDiffer, stamp).map_err(|problem| problem.message)?;
    if comparison.comparability.is_incomparable() {
        return Err(comparison.comparability.obstacles());
    }
    let mut causes = Vec::new();
    if let [Some(old), Some(new)] = captures.map(|capture| capture.snapshot) {
        let snapshots = [Snapshot::parse(&blobs.get(&old)?)?, Snapshot::parse(&blobs.get(&new)?)?];
        let page = PageDiff::new(snapshots.each_ref(), config.tolerance())?.with_semantics([&before, &after]);
        causes = page.explain(&Vec::from_iter(&page.changes));
    }
    let of_boxes =
        comparison.differences.iter().filter(|difference| !matches!(difference.subject, Subject::Relationship { .. }));
    let mut lines = causes_first(&causes, difference_lines(of_boxes));
    if let Some(wanted) = target.filter(|wanted| !wanted.is_page()) {
        lines.retain(|line| {
            line.target.parse().is_ok_and(|name| before.is_inside(&name, wanted) || after.is_inside(&name, wanted))
        });
    }
    Ok(lines)
}
