//! Where in the picture a node may have painted.

use super::{Alignment, Area, Tree};

/// All that a node in `area` may have painted on. Letters and smoothed edges reach a little beyond their box.
pub(super) fn stain(tree: &Tree, index: usize, area: Area) -> Area {
    if tree.is_page_box(index) {
        return Area::PAGE;
    }
    let node = tree.node(index);
    // Chromium reports all lines of a text that runs over several columns as if they were in the first.
    let has_columns = node.lines.windows(2).any(|lines| lines[1].y + lines[1].height <= lines[0].y);
    let block = tree.ancestors(index).filter(|_| has_columns).find(|outer| !tree.style(*outer).inline);
    let area = block.map_or(area, |block| area.around(tree.area(block)));
    let filtered = tree.ancestors(index).map(|ancestor| tree.style(ancestor)).filter(|it| it.get("filter") != "none");
    let spread: f64 = filtered.chain([tree.style(index)]).map(|style| style.spread).sum();
    let edge = if node.is_text() { node.line_height() / 3.0 } else { 2.0 };
    let stroke = if tree.facts[index].drawing.is_some() { 8.0 } else { 0.0 };
    area.grown(edge + spread + stroke).common(tree.facts[index].view.grown(1.0))
}

/// A node's box, and all that it and its descendants paint.
pub(super) fn whole_area(tree: &Tree, index: usize) -> Area {
    tree.area(index).around(tree.facts[index].extent)
}

/// All that a node and its descendants may have painted on.
pub(super) fn whole_stain(tree: &Tree, index: usize) -> Area {
    stain(tree, index, whole_area(tree, index))
}

/// The places in the picture whose content is left out, on either side.
pub(super) fn all_masks(aligned: &Alignment) -> Vec<Area> {
    aligned.trees.as_ref().into_iter().chain(aligned.unfolded().trees.as_ref()).flat_map(hidden_areas).collect()
}

/// Where a picture shows the masks and the secrets of a tree.
pub(super) fn hidden_areas(tree: &Tree) -> Vec<Area> {
    let area_of = |index: usize| {
        let text = tree.node(index).masked_text.map_or(Area::NONE, |text| tree.placed(index, text));
        tree.area(index).around(text).grown(2.0).common(tree.pictured_area(index))
    };
    let hidden = tree.indexes().filter(|index| tree.node(*index).is_hidden());
    hidden.map(area_of).filter(|area| area.surface() > 0.0).collect()
}
