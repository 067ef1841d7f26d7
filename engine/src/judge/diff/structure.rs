//! Edits of the markup that paint nothing themselves, and yet move boxes: another order or parent, another tag, and
//! wrappers or spacers that come or go.

use std::collections::HashSet;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::css_properties::is_layout;
use super::shifts::Shifts;
use super::{Alignment, ChangeKind, Edit, NodeChange, Nodes, Pair, Tree};
use crate::model::sides::{Side, Sides};

pub(super) fn structure_edits(aligned: &Alignment, changes: &[NodeChange], shifts: &Shifts) -> Vec<Edit> {
    let mut edits = Vec::new();
    for pair in aligned.pairs().filter(|pair| aligned.redrawn_around(pair.after).is_none()) {
        let moved = reordered_children(aligned, pair).into_iter().chain(has_new_parent(aligned, pair).then_some(pair));
        for moved in moved.filter(|moved| shifts.are_within_reach_of(*moved, true)) {
            edits.push(Edit::of_element(ChangeKind::Reordered, Nodes::Both(moved)));
        }
        if has_new_defaults(aligned, pair) && shifts.are_within_reach_of(pair, true) {
            let values = aligned.each(pair, |tree, index| tree.tag(index).into());
            edits.push(Edit { kind: ChangeKind::Restyled, nodes: Nodes::Both(pair), property: "tag".into(), values });
        }
    }
    for side in Side::BOTH {
        edits.extend(unseen_boxes(aligned, side, changes, shifts));
    }
    edits
}

/// The fewest children whose moving gives the new order.
fn reordered_children(aligned: &Alignment, parent: Pair) -> Vec<Pair> {
    let pairs = aligned.trees.after.children(parent.after).iter().filter_map(|child| aligned.pair_of_later(*child));
    let old_siblings = pairs.filter(|pair| aligned.trees.before.holds(parent.before, pair.before));
    let now: Vec<Pair> = old_siblings.collect();
    if now.is_sorted_by_key(|pair| pair.before) {
        return Vec::new();
    }
    let mut then = now.clone();
    then.sort_unstable();
    let mut moved = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, &then, &now) {
        if !matches!(operation, DiffOp::Equal { .. }) {
            moved.extend(&now[operation.new_range()]);
        }
    }
    moved
}

/// Wrappers that only one side has are looked through.
fn has_new_parent(aligned: &Alignment, pair: Pair) -> bool {
    let parent = |side: Side| aligned.trees[side].ancestors(pair[side]).find_map(|it| aligned.pair(side, it));
    Sides::from_fn(parent).differ()
}

/// Whether it has another tag, which the browser lays out in another way.
fn has_new_defaults(aligned: &Alignment, pair: Pair) -> bool {
    let differs = |name| aligned.each(pair, |tree, index| tree.style(index).get(name)).differ();
    aligned.each(pair, Tree::tag).differ() && ["display", "margin", "padding"].into_iter().any(differs)
}

/// The elements that only `side` has, in which nothing visible came or went, and which have pushed something.
fn unseen_boxes(aligned: &Alignment, side: Side, changes: &[NodeChange], shifts: &Shifts) -> Vec<Edit> {
    let tree = &aligned.trees[side];
    let is_unpaired = |index: &usize| aligned.partners[side][*index].is_none();
    let mut reported = HashSet::new();
    for change in changes {
        if let Nodes::Only(own, index) = change.nodes
            && own == side
        {
            reported.extend(tree.lineage(index).take_while(is_unpaired));
        }
    }
    let has_pushed = |index: usize| {
        let parent = tree.ancestors(index).find_map(|ancestor| aligned.pair(side, ancestor));
        parent.is_some_and(|parent| aligned.redrawn_around(parent.after).is_none() && shifts.are_around(parent.after))
    };
    let mut edits = Vec::new();
    for index in tree.indexes().filter(is_unpaired) {
        let is_inside_reported = tree.lineage(index).take_while(is_unpaired).any(|outer| reported.contains(&outer));
        if !is_inside_reported
            && (takes_part_in_layout(tree, index) || breaks_a_line(aligned, side, index))
            && has_pushed(index)
        {
            reported.insert(index);
            edits.push(Edit::of_element(ChangeKind::of_only(side), Nodes::Only(side, index)));
        }
    }
    edits
}

/// Whether a block parts what is in it from a neighbour, with which that shares a line on the other side.
fn breaks_a_line(aligned: &Alignment, side: Side, block: usize) -> bool {
    let (tree, other) = (&aligned.trees[side], &aligned.trees[side.other()]);
    let is_in_a_line =
        |index: usize| other.node(index).is_text() || other.style(index).get("display").starts_with("inline");
    let is_from_outside = |index: usize| aligned.partners[side.other()][index].is_some_and(|it| !tree.holds(block, it));
    let has_such_a_neighbour = |child: usize| {
        let siblings = other.node(child).parent.map_or(&[][..], |parent| other.children(parent));
        let mut neighbours = siblings.windows(2).filter(|two| two.contains(&child)).flatten();
        is_in_a_line(child) && neighbours.any(|&neighbour| is_in_a_line(neighbour) && is_from_outside(neighbour))
    };
    let mut children = tree.children(block).iter().filter_map(|child| aligned.partners[side][*child]);
    !tree.style(block).inline && children.any(has_such_a_neighbour)
}

/// Whether the page could be laid out in another way with this element than without it.
fn takes_part_in_layout(tree: &Tree, index: usize) -> bool {
    let node = tree.node(index);
    let style = tree.style(index);
    if node.is_text() || tree.facts[index].drawing.is_some() {
        return false;
    }
    if matches!(style.get("position"), "absolute" | "fixed") {
        return tree.holds_paint(index);
    }
    let is_item = node.parent.is_some_and(|parent| {
        let display = tree.style(parent).get("display");
        ["flex", "grid", "table"].iter().any(|layout| display.contains(layout))
    });
    let is_blank_space = tree.children(index).is_empty() && (tree.area(index).surface() > 0.0 || node.tag == "br");
    let lays_out_children = !tree.children(index).is_empty() && !matches!(style.get("display"), "block" | "inline");
    let sets_layout = |(name, value): (&String, &String)| {
        is_layout(name) && !matches!(value.as_str(), "0px" | "auto" | "none" | "baseline" | "border-box")
    };
    is_item
        || is_blank_space
        || lays_out_children
        || ["margin", "padding", "border-width"].into_iter().any(|name| style.get(name) != "0px")
        || tree.own_style(index).is_some_and(|own| own.values.iter().any(sets_layout))
}
