//! Whether any box has moved where an edit could have moved it.

use super::{Alignment, NodeChange, Pair, Position, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::Side;

pub(super) struct Shifts<'a> {
    aligned: &'a Alignment<'a>,
    /// The later nodes that paint, and that moved or changed their size, in document order.
    nodes: Vec<usize>,
}

impl<'a> Shifts<'a> {
    pub fn new(aligned: &'a Alignment<'a>, changes: &[NodeChange]) -> Self {
        let consequences = changes.iter().filter(|change| change.kind.is_consequence());
        let mut nodes: Vec<_> = consequences.filter_map(|change| change.nodes.on(Side::After)).collect();
        nodes.sort_unstable();
        Self { aligned, nodes }
    }

    /// Whether a later node or anything inside it has shifted.
    pub fn are_inside(&self, index: usize) -> bool {
        self.next_from(index).is_some_and(|shifted| self.aligned.trees.after.holds(index, shifted))
    }

    /// Whether anything has shifted that a new layout of an element could have pushed.
    pub fn are_within_reach_of(&self, pair: Pair, pushes_neighbours: bool) -> bool {
        let positions = self.aligned.each(pair, |tree, index| tree.style(index).position);
        let is_out_of_flow = positions.all(|position| matches!(position, Position::Absolute | Position::Fixed));
        if is_out_of_flow || (self.aligned.stayed(pair) && !pushes_neighbours) {
            return self.are_inside(pair.after);
        }
        self.aligned.trees.after.node(pair.after).parent.is_none_or(|parent| self.are_around(parent))
    }

    /// Whether anything has shifted that a new layout of a later node's children could have pushed.
    ///
    /// That reaches as far as the nearest box which stayed as it was. A margin can also pass through that box's edge, and
    /// push what comes next.
    pub fn are_around(&self, parent: usize) -> bool {
        let tree = &self.aligned.trees.after;
        let region = self.aligned.lineage(parent).find(|pair| self.aligned.stayed(*pair));
        let region = region.map_or(Tree::ROOT, |pair| pair.after);
        let next = self.aligned.pairs_from(tree.facts[region].end).next();
        self.are_inside(region) || next.is_some_and(|next| self.aligned.moved(next, Axis::Vertical))
    }

    fn next_from(&self, index: usize) -> Option<usize> {
        self.nodes.get(self.nodes.partition_point(|shifted| *shifted < index)).copied()
    }
}
