//! Two snapshots, with each node's partner in the other.

use std::collections::HashMap;

use super::matching::match_nodes;
use super::{Area, Nodes, Pair, Places, Tree};
use crate::model::geometry::{Axis, Rect};
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::Snapshot;
use crate::model::target::TargetName;

pub(crate) struct Alignment<'a> {
    pub trees: Sides<Tree<'a>>,
    /// For each node of a side, the index of its partner on the other.
    pub partners: Sides<Vec<Option<usize>>>,
    /// Boxes that differ by no more than this are the same.
    pub tolerance: f64,
    /// Whether the two were drawn with other fonts, or by another browser.
    pub is_across_platforms: bool,
    /// For each two styles that a pair of nodes has, the slots of the properties that differ.
    restyles: HashMap<Sides<usize>, Vec<usize>>,
    /// The same in unfolded trees, if either side has a pane.
    unfolded: Option<Box<Self>>,
}

impl<'a> Alignment<'a> {
    pub fn new(snapshots: Sides<&'a Snapshot>, tolerance: f64) -> Self {
        let trees = snapshots.map(Tree::new);
        let partners = match_nodes(&trees);
        let is_across_platforms = snapshots.after.is_from_other_platform_than(snapshots.before);
        let mut aligned =
            Self { trees, partners, tolerance, is_across_platforms, restyles: HashMap::new(), unfolded: None };
        let mut restyles = HashMap::new();
        for pair in aligned.pairs() {
            restyles.entry(aligned.style_indexes(pair)).or_insert_with(|| {
                let styles = aligned.each(pair, Tree::style);
                styles.before.differences(styles.after, |old, new| aligned.differ_only_in_files(old, new))
            });
        }
        aligned.restyles = restyles;
        // An old baseline has pictured no pane, so there is nothing to hold one against.
        if snapshots.any(|snapshot| !snapshot.panes.is_empty()) && aligned.has_own_styles() {
            aligned.unfolded = Some(Box::new(Self {
                trees: snapshots.map(Tree::unfolded),
                partners: aligned.partners.clone(),
                tolerance,
                is_across_platforms,
                restyles: aligned.restyles.clone(),
                unfolded: None,
            }));
        }
        aligned
    }

    /// The same nodes, each at the place where the picture shows all of it.
    pub fn unfolded(&self) -> &Self {
        self.unfolded.as_deref().unwrap_or(self)
    }

    /// The later tree whose boxes are those of a place in the picture.
    pub fn later_tree_at(&self, place: &Rect) -> &Tree<'a> {
        let is_in_a_pane = place.y >= self.trees.after.snapshot.document_area().height;
        &if is_in_a_pane { self.unfolded() } else { self }.trees.after
    }

    /// Where the picture of a side shows a node best: in the document if all of it is there, and else in its pane.
    pub fn area_in_picture(&self, side: Side, index: usize) -> Area {
        let tree = &self.trees[side];
        let is_in_view = tree.area_in_view(index) == tree.area(index);
        if is_in_view { self } else { self.unfolded() }.trees[side].area(index)
    }

    /// The matched nodes, in the later snapshot's order.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.pairs_from(Tree::ROOT)
    }

    /// The matched nodes from a later one on.
    pub fn pairs_from(&self, index: usize) -> impl Iterator<Item = Pair> {
        self.trees.after.indexes().skip(index).filter_map(|index| self.pair_of_later(index))
    }

    /// Whether edits can be told from their consequences.
    pub fn has_own_styles(&self) -> bool {
        self.trees.all(|tree| tree.snapshot.has_details())
    }

    /// The pair that a node of either side is in.
    pub fn pair(&self, side: Side, index: usize) -> Option<Pair> {
        self.partners[side][index].map(|partner| Sides::with(side, index, partner))
    }

    pub fn pair_of_later(&self, index: usize) -> Option<Pair> {
        self.pair(Side::After, index)
    }

    /// A later node, with its partner if it has one.
    pub fn nodes_of_later(&self, index: usize) -> Nodes {
        self.pair_of_later(index).map_or(Nodes::Only(Side::After, index), Nodes::Both)
    }

    /// The pairs that a later node and its ancestors are in, nearest first.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = Pair> {
        self.trees.after.lineage(index).filter_map(|ancestor| self.pair_of_later(ancestor))
    }

    /// The pairs that the ancestors of a later node are in, nearest first.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = Pair> {
        self.trees.after.ancestors(index).filter_map(|ancestor| self.pair_of_later(ancestor))
    }

    /// Asks each side the same about its node of a pair.
    pub fn each<'s, T>(&'s self, pair: Pair, ask: impl Fn(&'s Tree<'a>, usize) -> T) -> Sides<T> {
        Sides::new(ask(&self.trees.before, pair.before), ask(&self.trees.after, pair.after))
    }

    pub fn paints_on_both_sides(&self, pair: Pair) -> bool {
        self.trees.before.paints(pair.before) && self.trees.after.paints(pair.after)
    }

    pub fn paints_on_either_side(&self, pair: Pair) -> bool {
        self.trees.before.paints(pair.before) || self.trees.after.paints(pair.after)
    }

    fn style_indexes(&self, pair: Pair) -> Sides<usize> {
        self.each(pair, |tree, index| tree.node(index).style)
    }

    /// The slots of the properties whose values differ.
    pub fn restyles(&self, pair: Pair) -> &[usize] {
        self.restyles.get(&self.style_indexes(pair)).map_or(&[], Vec::as_slice)
    }

    /// Whether two texts are equal, or are addresses of one image file.
    pub fn same_content(&self, old: &str, new: &str) -> bool {
        self.digests(old, new).map_or(old == new, |digests| !digests.differ())
    }

    /// Whether two CSS values are equal, and each address in them stands for the same file.
    pub fn same_value(&self, old: &str, new: &str) -> bool {
        same_parts(old, new, |old, new| self.same_content(old, new))
    }

    /// Whether two CSS values are equal but for addresses of known files. Another file is new content, and no new style.
    fn differ_only_in_files(&self, old: &str, new: &str) -> bool {
        same_parts(old, new, |old, new| old == new || self.digests(old, new).is_some())
    }

    fn digests(&self, old: &str, new: &str) -> Option<Sides<&String>> {
        Sides::new(self.trees.before.snapshot.images.get(old), self.trees.after.snapshot.images.get(new)).both()
    }

    /// The digests of an element's image files, if it shows as many as it did and not the same ones.
    pub fn replaced_files(&self, pair: Pair) -> Option<Sides<Vec<&str>>> {
        let files = self.each(pair, Tree::files);
        (files.differ() && files.before.len() == files.after.len()).then_some(files)
    }

    pub fn moved(&self, pair: Pair, axis: Axis) -> bool {
        self.each(pair, |tree, index| tree.node(index).rect.start(axis)).delta().abs() > self.tolerance
    }

    pub fn resized(&self, pair: Pair, axis: Axis) -> bool {
        self.each(pair, |tree, index| tree.node(index).rect.size(axis)).delta().abs() > self.tolerance
    }

    pub fn resized_at_all(&self, pair: Pair) -> bool {
        Axis::BOTH.into_iter().any(|axis| self.resized(pair, axis))
    }

    /// Whether its box is as it was.
    pub fn stayed(&self, pair: Pair) -> bool {
        Axis::BOTH.into_iter().all(|axis| !self.moved(pair, axis) && !self.resized(pair, axis))
    }

    /// The digests of what a canvas or an SVG shows, if both are known.
    pub fn drawing_digests(&self, pair: Pair) -> Option<Sides<&String>> {
        self.each(pair, |tree, index| tree.node(index).drawing.as_ref()?.digest.as_ref()).both()
    }

    /// Whether an SVG has the same coordinates on both sides, whatever its size.
    pub fn is_scaled(&self, drawing: Pair) -> bool {
        let view_boxes = self.each(drawing, |tree, index| &tree.node(index).view_box);
        !view_boxes.differ() && !view_boxes.after.is_empty()
    }

    /// Whether it is a canvas or an SVG that was drawn anew: for another size or, around its labels, for other fonts.
    pub fn is_redrawn(&self, pair: Pair) -> bool {
        let tree = &self.trees.after;
        let has_labels = || tree.subtree(pair.after).any(|inner| tree.node(inner).is_text());
        matches!(tree.tag(pair.after), "canvas" | "svg")
            && self.drawing_digests(pair).is_none_or(|digests| digests.differ())
            && ((self.resized_at_all(pair) && !self.is_scaled(pair)) || (self.is_across_platforms && has_labels()))
    }

    /// The SVG that a later node is in, if that was drawn anew. Its shapes are then compared as a whole.
    pub fn redrawn_around(&self, index: usize) -> Option<Pair> {
        self.pair_of_later(self.trees.after.facts[index].drawing?).filter(|drawing| self.is_redrawn(*drawing))
    }

    pub fn target(&self, name: &TargetName) -> Places {
        self.trees.as_ref().map(|tree| tree.target(name))
    }

    /// Whether a node is the element or lies inside it, on each side that has the node.
    pub fn is_within(&self, nodes: Nodes, element: Places) -> bool {
        nodes.each().all(|(side, index)| element[side].is_some_and(|root| self.trees[side].holds(root, index)))
    }

    /// Whether the element is the node or lies inside it, on either side.
    pub fn is_around(&self, nodes: Nodes, element: Places) -> bool {
        nodes.each().any(|(side, index)| element[side].is_some_and(|inner| self.trees[side].holds(index, inner)))
    }
}

/// Compares two CSS values piece by piece, so that each quoted address is a piece.
fn same_parts(old: &str, new: &str, same: impl Fn(&str, &str) -> bool) -> bool {
    old.split('"').count() == new.split('"').count()
        && old.split('"').zip(new.split('"')).all(|(old, new)| same(old, new))
}
