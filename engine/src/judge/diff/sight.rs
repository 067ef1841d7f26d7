//! Whether the pictures prove that a part of the page looks just as it did.

use super::stain::{all_masks, whole_stain};
use super::{Alignment, Area, Nodes, Tree};
use crate::model::geometry::Axis;
use crate::model::picture::{Block, Picture, Pixel};
use crate::model::sides::Sides;

/// The pictures of the two pages, or nothing if they are one and the same file.
pub type Pictures<'a> = Option<Sides<&'a Picture>>;

pub(crate) struct Sight<'a> {
    aligned: &'a Alignment<'a>,
    pictures: Pictures<'a>,
    masks: Vec<Area>,
    /// For each side, the nodes of which a person can scroll to more than the picture shows, in document order.
    partly_unseen: Sides<Vec<usize>>,
}

impl<'a> Sight<'a> {
    pub fn new(aligned: &'a Alignment<'a>, pictures: Pictures<'a>) -> Self {
        let masks = all_masks(aligned);
        let aligned = aligned.unfolded();
        Self { aligned, pictures, masks, partly_unseen: aligned.trees.as_ref().map(partly_unseen) }
    }

    /// Whether the pictures show all of a node and its descendants, and no pixel of that differs.
    pub fn shows_no_change(&self, nodes: Nodes) -> bool {
        nodes.each().all(|(side, index)| {
            let tree = &self.aligned.trees[side];
            let unseen = &self.partly_unseen[side];
            let next_unseen = unseen.get(unseen.partition_point(|other| *other < index));
            let mut panes = tree.panes.iter().filter(|pane| tree.holds(index, pane.node));
            let is_hidden = |node: &usize| tree.node(*node).is_hidden();
            let mut own_text = tree.facts[index].children.iter().filter(|child| tree.node(**child).is_text());
            !is_hidden(&index)
                && !own_text.any(is_hidden)
                && !next_unseen.is_some_and(|other| tree.holds(index, *other))
                && self.is_same_in(whole_stain(tree, index))
                && panes.all(|pane| self.is_same_in(Area::of(pane.shown)))
        })
    }

    /// Whether a mask or a secret has taken much of an area out of the pictures.
    pub fn is_painted_out(&self, area: Area) -> bool {
        self.masks.iter().any(|mask| mask.common(area).surface() > area.surface() / 4.0)
    }

    /// Whether every pixel of an area outside the masks is the same.
    pub fn is_same_in(&self, area: Area) -> bool {
        let Some(pictures) = self.pictures else { return true };
        let scale = self.aligned.trees.after.snapshot.scale;
        let area = area.common(Area::PAGE).rect();
        let blocks = pictures.map(|picture| picture.block(&area, scale));
        if blocks.before.columns != blocks.after.columns || blocks.before.rows != blocks.after.rows {
            return false;
        }
        let Block { columns, rows } = blocks.after;
        let masks: Vec<_> = self.masks.iter().map(|mask| pictures.after.block(&mask.rect(), scale)).collect();
        let is_excused = |pixel: Pixel| {
            !pictures.map(|picture| picture.colour(pixel)).differ() || masks.iter().any(|mask| mask.contains(pixel))
        };
        rows.into_iter().all(|y| {
            !pictures.map(|picture| &picture.row(y)[columns.clone()]).differ()
                || columns.clone().all(|x| is_excused(Pixel { x, y }))
        })
    }
}

/// What lies in a scrolled-away part of a box, beyond the picture, or under a bar that scrolling would move off it.
fn partly_unseen(tree: &Tree) -> Vec<usize> {
    let pinned: Vec<usize> =
        tree.indexes().filter(|index| tree.is_pinned(*index) && tree.holds_paint(*index)).collect();
    let is_partly_unseen = |index: &usize| {
        let facts = &tree.facts[*index];
        let seen = facts.reach.common(tree.pictured_area(*index));
        let is_under = |bar: &usize| {
            tree.is_content(*index) && !tree.holds(*bar, *index) && tree.facts[*bar].extent.overlaps(seen)
        };
        Axis::BOTH.into_iter().any(|axis| facts.reach.size(axis) - seen.size(axis) > 1.0) || pinned.iter().any(is_under)
    };
    tree.indexes().filter(|index| tree.paints(*index) && !tree.is_page_box(*index)).filter(is_partly_unseen).collect()
}
