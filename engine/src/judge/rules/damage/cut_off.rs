//! Content that can no longer be seen whole, however a person scrolls.
//!
//! Text, a picture or a field is cut off when it loses any part, and a mere box when it is lost altogether. New text is
//! cut off when it arrives cut through, unless an ellipsis says that someone meant it to be.

use super::reach::{locked_axes, spare, within_reach};
use crate::judge::diff::{Alignment, Area, ChangeKind, NodeChange, Pair, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::Side;

/// Text that was already cut short may lose up to this share of the rest, as a column with ellipses does when it narrows.
const FURTHER_LOSS: f64 = 0.25;

pub fn find(aligned: &Alignment) -> Vec<NodeChange> {
    let tree = &aligned.trees.after;
    let would_show = |index: &usize| {
        let facts = &tree.facts[*index];
        facts.shown && facts.inked && facts.drawing.is_none()
    };
    let is_cut = |index: &usize| match aligned.pair_of_later(*index) {
        Some(pair) => is_newly_cut(aligned, pair),
        None => arrives_cut(tree, *index),
    };
    let cut = tree.indexes().filter(would_show).filter(is_cut);
    cut.map(|index| NodeChange::new(ChangeKind::CutOff, aligned.nodes_of_later(index))).collect()
}

fn is_newly_cut(aligned: &Alignment, pair: Pair) -> bool {
    let tree = &aligned.trees.after;
    let whole = aligned.each(pair, Tree::area);
    let stayed = !whole.differ() && !aligned.each(pair, |tree, index| tree.facts[index].reach).differ();
    if stayed || !aligned.trees.before.paints(pair.before) {
        return false;
    }
    let locked = locked_axes(aligned);
    let seen = aligned.each(pair, |tree, index| within_reach(tree, index, locked));
    let shows = |area: Area| area.surface() > 1.0;
    if !shows(seen.before) {
        return false;
    }
    if !tree.is_content(pair.after) {
        return !shows(seen.after) && shows(whole.after);
    }
    let loses_on = |axis: Axis| {
        let is_cut = |side: Side| whole[side].size(axis) - seen[side].size(axis) > spare(tree, pair.after, axis);
        let loses_much = seen.after.size(axis) < (1.0 - FURTHER_LOSS) * seen.before.size(axis);
        is_cut(Side::After) && (!is_cut(Side::Before) || (tree.node(pair.after).is_text() && loses_much))
    };
    !shows(seen.after) || Axis::BOTH.into_iter().any(loses_on)
}

fn arrives_cut(tree: &Tree, index: usize) -> bool {
    let is_cut = |axis| tree.area(index).size(axis) - tree.facts[index].reach.size(axis) > spare(tree, index, axis);
    let has_ellipsis = |ancestor| {
        let style = tree.style(ancestor);
        style.get("text-overflow") == "ellipsis" || style.get("-webkit-line-clamp") != "none"
    };
    tree.node(index).is_text()
        && tree.paints(index)
        && Axis::BOTH.into_iter().any(is_cut)
        && !tree.lineage(index).any(has_ellipsis)
}
