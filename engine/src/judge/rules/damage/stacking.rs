//! What lies on what.

use crate::judge::diff::{Area, Position, Tree};

/// Whether it hides what lies under it.
pub fn is_solid(tree: &Tree, index: usize) -> bool {
    !tree.node(index).is_text() && (tree.style(index).filled || tree.is_content(index))
}

/// Greater is painted later. In one layer come its own background, what is sunk in it, other backgrounds, and content.
pub fn paint_order(tree: &Tree, index: usize) -> impl Ord + use<> {
    let node = tree.node(index);
    let (layer, tier) = match tree.facts[index].sunk_in {
        None if node.stacks => (node.order, 0),
        Some(context) => (tree.node(context).order, 1),
        None => (node.order, 2),
    };
    (layer, tier, node.order, tree.is_content(index), index)
}

/// Whether something solid lies on most of a node, so that the picture does not show the node itself.
pub fn lies_under_something(tree: &Tree, index: usize) -> bool {
    let area = tree.area_in_view(index);
    tree.indexes().any(|other| {
        tree.area_in_view(other).common(area).surface() > area.surface() / 2.0
            && !tree.holds(index, other)
            && tree.paints(other)
            && is_solid(tree, other)
            && paint_order(tree, other) > paint_order(tree, index)
    })
}

/// Whether it is a fixed box that dims or hides all of the viewport, as that behind a dialog does.
pub fn is_backdrop(tree: &Tree, index: usize) -> bool {
    let viewport = Area::of(tree.snapshot.viewport).grown(-1.0);
    tree.style(index).position == Position::Fixed
        && tree.paints(index)
        && is_solid(tree, index)
        && tree.area(index).common(viewport) == viewport
}
