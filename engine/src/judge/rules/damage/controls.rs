//! A control that has lost its name, or the indicator that shows when it has the keyboard's focus.

use crate::judge::diff::{Alignment, ChangeKind, NodeChange, Nodes, Tree};
use crate::model::sides::Sides;

pub fn find(aligned: &Alignment) -> Vec<NodeChange> {
    let lost = Sides::new(Some(true), Some(false));
    let mut changes = Vec::new();
    for pair in aligned.pairs().filter(|pair| aligned.trees.after.facts[pair.after].shown) {
        let nodes = aligned.each(pair, Tree::node);
        if nodes.map(|node| node.named) == lost {
            changes.push(NodeChange::new(ChangeKind::Unnamed, Nodes::Both(pair)));
        }
        if nodes.map(|node| node.shows_focus) == lost {
            changes.push(NodeChange::new(ChangeKind::FocusHidden, Nodes::Both(pair)));
        }
    }
    changes
}
