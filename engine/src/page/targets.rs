//! What clauses ask of a page: how its changes and their causes stand to the targets.

use super::causes::side_of;
use super::diff::Nodes;
use super::style::slot;
use super::{Cause, Change, PageDiff};
use crate::observation::{Rect, TargetName};

impl PageDiff<'_> {
    /// Whether the changed node is the target or lies inside it, on each side that has the node.
    pub(crate) fn is_within(&self, change: &Change, target: &TargetName) -> bool {
        self.nodes_within(change.nodes, target)
    }

    pub(super) fn nodes_within(&self, nodes: Nodes, target: &TargetName) -> bool {
        (0..2).all(|side| {
            nodes[side].is_none_or(|node| {
                self.trees[side].target(target).is_some_and(|root| self.trees[side].subtree(root).contains(&node))
            })
        })
    }

    /// Whether the target is the changed node or lies inside it.
    pub(crate) fn is_around(&self, change: &Change, target: &TargetName) -> bool {
        (0..2).any(|side| {
            change.nodes[side]
                .zip(self.trees[side].target(target))
                .is_some_and(|(node, inner)| self.trees[side].subtree(node).contains(&inner))
        })
    }

    /// Whether the node that covers or frames the changed one lies in the target.
    pub(crate) fn other_is_within(&self, change: &Change, target: &TargetName) -> bool {
        change.other.is_some() && self.nodes_within([None, change.other], target)
    }

    /// Whether `inner` lies inside `outer` on either side.
    pub(crate) fn nests(&self, inner: &TargetName, outer: &TargetName) -> bool {
        self.trees.iter().any(|tree| {
            tree.target(inner)
                .zip(tree.target(outer))
                .is_some_and(|(inner, outer)| tree.subtree(outer).contains(&inner))
        })
    }

    /// The changed node's box, before and after.
    pub(crate) fn boxes(&self, change: &Change) -> Option<[Rect; 2]> {
        Some(self.both([change.nodes[0]?, change.nodes[1]?], |tree, index| tree.area(index).rect()))
    }

    pub(crate) fn target_boxes(&self, target: &TargetName) -> [Option<Rect>; 2] {
        self.trees.each_ref().map(|tree| tree.target(target).map(|index| tree.area(index).rect()))
    }

    /// Whether `opacity` or `visibility` hides the target, before and after.
    pub(crate) fn is_faded(&self, target: &TargetName) -> [bool; 2] {
        self.trees.each_ref().map(|tree| tree.target(target).is_some_and(|index| !tree.facts[index].shown))
    }

    /// A computed style of a target, before and after. The page's is its body's.
    pub(crate) fn style_of(&self, target: &TargetName, property: &str) -> [Option<&str>; 2] {
        self.trees.each_ref().map(|tree| {
            let body = |root: usize| {
                tree.facts[root]
                    .children
                    .iter()
                    .copied()
                    .find(|child| target.is_page() && tree.node(*child).tag == "body")
                    .unwrap_or(root)
            };
            Some(tree.style(body(tree.target(target)?)).at(slot(property)?))
        })
    }

    pub(crate) fn cause_is_within(&self, cause: &Cause, target: &TargetName) -> bool {
        self.nodes_within(cause.nodes, target)
    }

    /// The nearest target around a cause, and whether the cause is that target's own element.
    pub(crate) fn cause_target(&self, cause: &Cause) -> (TargetName, bool) {
        let (side, index) = side_of(cause.nodes);
        let (tree, scope) = (&self.trees[side], self.trees[side].facts[index].scope);
        scope.map_or((TargetName::page(), tree.node(index).tag == "body"), |scope| {
            (tree.node(scope).targets[0].clone(), scope == index)
        })
    }
}
