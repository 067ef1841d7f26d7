//! An image that can no longer be loaded, and an image, an icon or a chart that shows nothing.
//!
//! One is blank if the picture has a single colour all over it. One that is new must also have the colour around it,
//! since a plain swatch is a fair image.

use super::stacking::lies_under_something;
use crate::judge::diff::{Alignment, Area, ChangeKind, NodeChange, Sight, Tree};
use crate::model::picture::{NOISE, Picture};
use crate::model::sides::Sides;

/// Anything smaller is a spacer or a tracking pixel.
const SMALLEST: f64 = 8.0;

pub fn find_broken(aligned: &Alignment) -> Vec<NodeChange> {
    let Sides { before: old, after: new } = &aligned.trees;
    let was_broken = |index: usize| {
        aligned.partners.after[index].is_some_and(|earlier| {
            // An old baseline does not say, and holds no digest of a file that it did not get.
            let address = &old.node(earlier).content;
            let may_have_been = *address == new.node(index).content && !old.snapshot.images.contains_key(address);
            if old.snapshot.has_details() { old.node(earlier).broken } else { may_have_been }
        })
    };
    let broken =
        new.indexes().filter(|index| new.node(*index).broken && new.facts[*index].shown && !was_broken(*index));
    broken.map(|index| NodeChange::new(ChangeKind::Broken, aligned.nodes_of_later(index))).collect()
}

pub fn find_blank(aligned: &Alignment, pictures: Sides<&Picture>, sight: &Sight) -> Vec<NodeChange> {
    let Sides { before: old, after: new } = &aligned.trees;
    let is_newly_blank = |index: &usize| match aligned.partners.after[*index].filter(|earlier| old.paints(*earlier)) {
        Some(earlier) => {
            is_plain(new, pictures.after, *index, -1.0) == Some(true)
                && is_plain(old, pictures.before, earlier, -1.0) == Some(false)
        }
        None => new.tag(*index) != "canvas" && is_plain(new, pictures.after, *index, 1.0) == Some(true),
    };
    let is_picture = |index: &usize| {
        matches!(new.tag(*index), "img" | "svg" | "canvas")
            && new.paints(*index)
            && !sight.is_painted_out(new.area(*index))
    };
    let blank = new.indexes().filter(is_picture).filter(is_newly_blank);
    let shown = blank.filter(|index| !new.node(*index).broken && !lies_under_something(new, *index));
    shown.map(|index| NodeChange::new(ChangeKind::Blank, aligned.nodes_of_later(index))).collect()
}

/// Whether a node's box, grown by `margin`, has one colour. Nothing, if the picture does not show all of it.
fn is_plain(tree: &Tree, picture: &Picture, index: usize, margin: f64) -> Option<bool> {
    let area = tree.area(index);
    if area.width().min(area.height()) < SMALLEST || area.common(tree.pictured_area(index)) != area {
        return None;
    }
    let block = picture.block(&area.grown(margin).common(Area::PAGE).rect(), tree.snapshot.scale);
    let mut colours = block.rows.flat_map(|y| &picture.row(y)[block.columns.clone()]);
    let first = colours.next()?;
    Some(colours.all(|colour| colour.iter().zip(first).all(|(a, b)| a.abs_diff(*b) <= NOISE)))
}
