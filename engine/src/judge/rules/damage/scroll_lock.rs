//! A page that can be scrolled down on only one side, although it has content below the viewport.
//!
//! No box shows this, so it is reported as a change of the root's `overflow`.

use super::reach::{is_locked, root_scroller};
use crate::judge::diff::{Alignment, ChangeKind, NodeChange, Nodes, slot};
use crate::model::geometry::Axis;
use crate::model::sides::Side;

pub fn find(aligned: &Alignment) -> Option<NodeChange> {
    let locked = aligned.trees.as_ref().map(|tree| is_locked(tree, Axis::Vertical));
    let side = Side::BOTH.into_iter().find(|side| locked[*side] && !locked[side.other()])?;
    let tree = &aligned.trees[side];
    let is_out_of_sight = |index: usize| {
        let facts = &tree.facts[index];
        let bottom = facts.reach.common(facts.view).y.end;
        tree.paints(index) && tree.is_content(index) && bottom > tree.snapshot.viewport.height + 1.0
    };
    if !tree.indexes().any(is_out_of_sight) {
        return None;
    }
    let pair = aligned.pair(side, root_scroller(tree))?;
    Some(NodeChange { property: slot("overflow"), ..NodeChange::new(ChangeKind::Restyled, Nodes::Both(pair)) })
}
