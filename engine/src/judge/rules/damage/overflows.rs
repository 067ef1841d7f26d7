//! Content that sticks out of a box which held all of its content before.
//!
//! Only a box with edges counts: one that paints something, or that scrolls sideways. Each is reported once on each
//! axis, with the first thing that sticks out of it.

use std::collections::HashSet;

use super::reach::spare;
use crate::judge::diff::{Alignment, ChangeKind, NodeChange, Nodes, Overflow, Pair, Tree};
use crate::model::geometry::Axis;

pub fn find(aligned: &Alignment) -> Vec<NodeChange> {
    let mut changes = Vec::new();
    for axis in Axis::BOTH {
        let earlier = spills(&aligned.trees.before, axis);
        let mut known: HashSet<usize> = earlier.filter_map(|spill| aligned.partners.before[spill.frame]).collect();
        for Spill { frame, content } in spills(&aligned.trees.after, axis) {
            if let Some(pair) = aligned.pair_of_later(content)
                && let Some(frames) = aligned.pair_of_later(frame)
                && !is_made_to_scroll(aligned, frames, pair, axis)
                && known.insert(frame)
            {
                let change = NodeChange::new(ChangeKind::Overflows, Nodes::Both(pair));
                changes.push(NodeChange { other: Some(frame), ..change });
            }
        }
    }
    changes
}

/// Whether a box has begun to scroll, to take in content that was too large for it before as well.
fn is_made_to_scroll(aligned: &Alignment, frame: Pair, content: Pair, axis: Axis) -> bool {
    let old = &aligned.trees.before;
    let scrolls = aligned.each(frame, |tree, index| tree.overflow(index)[axis] == Overflow::Scrolls);
    let room = old.area(frame.before)[axis].grown(spare(old, content.before, axis));
    let was_too_large = old.area(content.before)[axis].end > room.end || aligned.resized(frame, axis);
    scrolls.after && !scrolls.before && was_too_large
}

struct Spill {
    frame: usize,
    content: usize,
}

fn spills(tree: &Tree, axis: Axis) -> impl Iterator<Item = Spill> {
    // A list's markers are meant to hang outside their items.
    let is_bound = |index: &usize| tree.facts[*index].drawing.is_none() && tree.tag(tree.element(*index)) != "::marker";
    tree.indexes().filter(|index| tree.paints(*index)).filter(is_bound).filter_map(move |content| {
        let frame = tree.facts[content].frame?;
        let taken = tree.facts[content].reach[axis];
        let room = tree.area(frame)[axis].grown(spare(tree, content, axis));
        let sticks_out = taken.start < room.start || taken.end > room.end;
        let matters = axis == Axis::Horizontal || (tree.node(content).is_text() && !may_be_outgrown(tree, frame));
        (sticks_out && matters).then_some(Spill { frame, content })
    })
}

/// Downwards, pages and scrollers are meant to be outgrown.
fn may_be_outgrown(tree: &Tree, frame: usize) -> bool {
    tree.overflow(frame).y == Overflow::Scrolls
        || tree.area(frame).height() >= tree.snapshot.viewport.height
        || tree.is_page_box(frame)
}
