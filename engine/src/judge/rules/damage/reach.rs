//! How much of a node a person can get to see by scrolling.

use crate::judge::diff::{Alignment, Area, Overflow, Position, Tree};
use crate::model::geometry::{Axis, PerAxis};

/// The element whose `overflow` is the viewport's.
pub fn root_scroller(tree: &Tree) -> usize {
    match tree.body() {
        Some(body) if !tree.style(Tree::ROOT).clips() => body,
        _ => Tree::ROOT,
    }
}

/// Whether the page cannot be scrolled on an axis.
pub fn is_locked(tree: &Tree, axis: Axis) -> bool {
    tree.style(root_scroller(tree)).overflow[axis] == Overflow::Cut
}

/// The axes on which the page scrolls on neither side. A lock that comes or goes is a change of its own.
pub(crate) fn locked_axes(aligned: &Alignment) -> PerAxis<bool> {
    PerAxis::from_fn(|axis| aligned.trees.all(|tree| is_locked(tree, axis)))
}

/// The part of a node that scrolling can bring into the viewport, if the page is `locked` on these axes.
pub(crate) fn within_reach(tree: &Tree, index: usize, locked: PerAxis<bool>) -> Area {
    let mut seen = tree.facts[index].reach;
    for axis in Axis::BOTH {
        if is_stuck(tree, index, axis).unwrap_or(locked[axis]) {
            seen[axis] = seen[axis].common(Area::of(tree.snapshot.viewport)[axis]);
        }
    }
    seen
}

/// Whether a node keeps its place in the viewport, if a scroller or a fixed box around it decides that.
fn is_stuck(tree: &Tree, index: usize, axis: Axis) -> Option<bool> {
    for ancestor in tree.lineage(index) {
        if ancestor != index && tree.overflow(ancestor)[axis] == Overflow::Scrolls {
            return Some(false);
        }
        if tree.style(ancestor).position == Position::Fixed && !tree.node(ancestor).is_text() {
            return Some(true);
        }
    }
    None
}

/// How much a node may lose unnoticed. A line's box is taller than its letters.
pub fn spare(tree: &Tree, index: usize, axis: Axis) -> f64 {
    let node = tree.node(index);
    if axis == Axis::Vertical && node.is_text() { (node.line_height() / 4.0).max(1.0) } else { 1.0 }
}
