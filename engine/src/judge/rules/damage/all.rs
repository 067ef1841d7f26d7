//! Looking for every kind of damage.

use super::{blank, controls, covered, cut_off, junk_text, overflows, scroll_lock, unreadable};
use crate::judge::diff::{Alignment, PageDiff, Pictures, Sight};
use crate::model::sides::Sides;
use crate::model::snapshot::Snapshot;

/// Every change between two pages, damage included. Boxes that differ by no more than `tolerance` are the same.
pub fn diff_page<'a>(
    snapshots: Sides<&'a Snapshot>,
    pictures: Pictures,
    tolerance: f64,
) -> Result<PageDiff<'a>, String> {
    let aligned = Alignment::new(snapshots, tolerance);
    let mut damage = junk_text::find(&aligned);
    damage.extend(blank::find_broken(&aligned));
    damage.extend(controls::find(&aligned));
    damage.extend(covered::find(&aligned)?);
    if let Some(both) = pictures {
        let sight = &Sight::new(&aligned, pictures);
        damage.extend(unreadable::find(aligned.unfolded(), both, sight));
        damage.extend(blank::find_blank(aligned.unfolded(), both, sight));
    }
    if aligned.trees.all(|tree| !tree.is_empty()) {
        damage.extend(cut_off::find(&aligned));
        damage.extend(overflows::find(&aligned));
        damage.extend(scroll_lock::find(&aligned));
    }
    let mut page = PageDiff::new(aligned, pictures, damage);
    page.set_platform_apart();
    Ok(page)
}
