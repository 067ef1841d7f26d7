//! Looking for every kind of damage.

use super::{covered, cut_off, overflows, scroll_lock};
use crate::judge::diff::{Alignment, PageDiff};
use crate::model::sides::Sides;
use crate::model::snapshot::Snapshot;

/// Every change between two snapshots, damage included. Boxes that differ by no more than `tolerance` are the same.
pub fn diff_page(snapshots: Sides<&Snapshot>, tolerance: f64) -> Result<PageDiff<'_>, String> {
    let aligned = Alignment::new(snapshots, tolerance);
    let mut damage = Vec::new();
    if aligned.trees.all(|tree| !tree.is_empty()) {
        damage.extend(cut_off::find(&aligned));
        damage.extend(overflows::find(&aligned));
        damage.extend(scroll_lock::find(&aligned));
    }
    damage.extend(covered::find(&aligned)?);
    Ok(PageDiff::new(aligned, damage))
}
