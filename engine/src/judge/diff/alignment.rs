//! Two snapshots, with each node's partner in the other.

use std::collections::HashMap;

use super::matching::match_nodes;
use super::{Nodes, Pair, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::Snapshot;
use crate::model::target::TargetName;

pub(crate) struct Alignment<'a> {
    pub trees: Sides<Tree<'a>>,
    /// For each node of a side, the index of its partner on the other.
    pub partners: Sides<Vec<Option<usize>>>,
    /// Boxes that differ by no more than this are the same.
    pub tolerance: f64,
    /// For each two styles that a pair of nodes has, the slots of the properties that differ.
    restyles: HashMap<Sides<usize>, Vec<usize>>,
}

impl<'a> Alignment<'a> {
    pub fn new(snapshots: Sides<&'a Snapshot>, tolerance: f64) -> Self {
        let trees = snapshots.map(Tree::new);
        let partners = match_nodes(&trees);
        let mut aligned = Self { trees, partners, tolerance, restyles: HashMap::new() };
        let mut restyles = HashMap::new();
        for pair in aligned.pairs() {
            restyles.entry(aligned.style_indexes(pair)).or_insert_with(|| {
                let styles = aligned.each(pair, Tree::style);
                styles.before.differences(styles.after, |old, new| aligned.same_content(old, new))
            });
        }
        aligned.restyles = restyles;
        aligned
    }

    /// The matched nodes, in the later snapshot's order.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.trees.after.indexes().filter_map(|index| self.pair_of_later(index))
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

    /// Whether two texts are equal, or are two addresses of one image file.
    pub fn same_content(&self, old: &str, new: &str) -> bool {
        old == new || self.trees.before.identity(old) == self.trees.after.identity(new)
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

    pub fn moved_or_resized(&self, pair: Pair, axis: Axis) -> bool {
        self.moved(pair, axis) || self.resized(pair, axis)
    }

    /// Whether a drawing has the same coordinates on both sides, whatever its size.
    pub fn is_scaled(&self, drawing: Pair) -> bool {
        let view_boxes = self.each(drawing, |tree, index| &tree.node(index).view_box);
        !view_boxes.differ() && !view_boxes.after.is_empty()
    }

    /// Whether a node is the target or lies inside it, on each side that has the node.
    pub fn is_within(&self, nodes: Nodes, target: &TargetName) -> bool {
        nodes.each().all(|(side, index)| {
            let tree = &self.trees[side];
            tree.target(target).is_some_and(|root| tree.holds(root, index))
        })
    }

    /// Whether the target is the node or lies inside it, on either side.
    pub fn is_around(&self, nodes: Nodes, target: &TargetName) -> bool {
        nodes.each().any(|(side, index)| {
            let tree = &self.trees[side];
            tree.target(target).is_some_and(|inner| tree.holds(index, inner))
        })
    }
}
