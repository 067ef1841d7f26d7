//! Every visible difference of the nodes of two aligned snapshots.

use std::ops::Range;

use super::tree::{FIELDS, PICTURES, SHAPES};
use super::{Alignment, ChangeKind, NodeChange, Nodes, Pair, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::{PROPERTIES, Role, StyleProperty};

/// What was removed, what was added, and then what changed, each in document order.
pub(super) fn node_changes(aligned: &Alignment) -> Vec<NodeChange> {
    let mut changes = unpaired(aligned);
    let slack = aligned.pairs().filter_map(|pair| slack_of_mask(aligned, pair)).collect();
    let comparer = Comparer { aligned, slack };
    for pair in aligned.pairs() {
        comparer.compare(pair, &mut changes);
    }
    changes
}

fn unpaired(aligned: &Alignment) -> Vec<NodeChange> {
    let mut changes = Vec::new();
    for side in Side::BOTH {
        let tree = &aligned.trees[side];
        for index in tree.indexes().filter(|index| aligned.partners[side][*index].is_none()) {
            let drawing = tree.facts[index].drawing.and_then(|drawing| aligned.pair(side, drawing));
            if drawing.is_some_and(|drawing| aligned.is_redrawn(drawing)) {
                continue;
            }
            // A wrapper is nothing, unless it fades or filters what it wraps.
            if tree.paints(index)
                || (aligned.unfolded().trees[side].holds_paint(index) && tree.style(index).has_effect())
            {
                changes.push(NodeChange::new(ChangeKind::of_only(side), Nodes::Only(side, index)));
            }
        }
    }
    changes
}

/// How far masked text may have pushed a run of later nodes sideways.
struct Slack {
    nodes: Range<usize>,
    pixels: f64,
}

/// A mask that hugs its text grows with it, and pushes its neighbours in the nearest box that keeps its width.
fn slack_of_mask(aligned: &Alignment, pair: Pair) -> Option<Slack> {
    let nodes = aligned.each(pair, Tree::node);
    let text_growth = nodes.map(|node| node.masked_text).both()?.map(|text| text.width).delta();
    let growth = nodes.map(|node| node.rect.width).delta();
    if growth == 0.0 || (growth - text_growth).abs() > aligned.tolerance {
        return None;
    }
    let holder = aligned.ancestors(pair.after).find(|outer| !aligned.resized(*outer, Axis::Horizontal))?.after;
    Some(Slack { nodes: holder + 1..aligned.trees.after.facts[holder].end, pixels: growth.abs() })
}

struct Comparer<'a> {
    aligned: &'a Alignment<'a>,
    slack: Vec<Slack>,
}

impl Comparer<'_> {
    fn compare(&self, pair: Pair, changes: &mut Vec<NodeChange>) {
        let aligned = self.aligned;
        let change = |kind| NodeChange::new(kind, Nodes::Both(pair));
        if aligned.each(pair, |tree, index| tree.facts[index].shown).differ() {
            let seen_on = Side::BOTH.into_iter().filter(|side| aligned.trees[*side].paints(pair[*side]));
            changes.extend(seen_on.map(|side| change(ChangeKind::of_only(side))));
            return;
        }
        let painted = aligned.paints_on_either_side(pair);
        // The shapes of a drawing move with its size, and one that is not scaled works out its paths anew.
        let is_redrawn = aligned.redrawn_around(pair.after).is_some();
        let geometry = if painted && !self.is_in_resized_drawing(pair.after) { self.geometry(pair) } else { None };

        if painted || aligned.unfolded().each(pair, Tree::holds_paint).any(|holds| *holds) {
            for &slot in aligned.restyles(pair) {
                if self.restyle_shows(pair, PROPERTIES[slot], geometry.is_some(), is_redrawn) {
                    changes.push(NodeChange { property: Some(slot), ..change(ChangeKind::Restyled) });
                }
            }
        }
        if painted && !is_redrawn && self.content_differs(pair) {
            changes.push(change(ChangeKind::Content));
        }
        changes.extend(geometry.map(change));
    }

    fn is_in_resized_drawing(&self, index: usize) -> bool {
        let drawing = self.aligned.trees.after.facts[index].drawing;
        drawing.and_then(|it| self.aligned.pair_of_later(it)).is_some_and(|it| self.aligned.resized_at_all(it))
    }

    /// Whether another value of `property` can be seen on this node.
    fn restyle_shows(&self, pair: Pair, property: StyleProperty, shifted: bool, is_redrawn: bool) -> bool {
        let tree = &self.aligned.trees.after;
        let node = tree.node(pair.after);
        let tag = node.tag.as_str();
        let writes = node.is_text() || (FIELDS.contains(&tag) && !node.masked);
        if property.is_for_shapes() {
            return tree.facts[pair.after].drawing.is_some() && (SHAPES.contains(&tag) || node.is_text());
        }
        match (property.role, property.name) {
            (Role::Text, _) => writes,
            (Role::Flow, _) => writes && (shifted || !node.is_text()),
            _ if node.is_text() => false,
            (_, "visibility") | (Role::Layout, _) => false,
            (_, "transform") if is_redrawn => false,
            (_, "object-fit") => PICTURES.contains(&tag),
            (_, "accent-color") => FIELDS.contains(&tag),
            (_, "background-image") if node.masked => false,
            (_, "border-radius") | (Role::Effect, _) => true,
            (Role::Paint, _) => self.aligned.paints_on_either_side(pair),
        }
    }

    fn content_differs(&self, pair: Pair) -> bool {
        let tags = self.aligned.each(pair, Tree::tag);
        let replaced = tags.differ() && tags.any(|tag| PICTURES.contains(tag) || FIELDS.contains(tag));
        let contents = self.aligned.each(pair, |tree, index| tree.node(index).content.trim_end());
        replaced
            || !self.aligned.same_content(contents.before, contents.after)
            || self.aligned.replaced_files(pair).is_some()
    }

    /// A box has also changed its size if its lines have, or the part of it that is not cut off.
    fn geometry(&self, pair: Pair) -> Option<ChangeKind> {
        let aligned = self.aligned;
        let Sides { before: old, after: new } = aligned.each(pair, Tree::node);
        let of_masks = self.slack.iter().filter(|slack| slack.nodes.contains(&pair.after));
        let slack: f64 = of_masks.map(|slack| slack.pixels).sum();
        let differ = |a: f64, b: f64| (a - b).abs() > aligned.tolerance + slack;

        let mut lines = old.lines.iter().zip(&new.lines);
        let rewrapped = old.lines.len() != new.lines.len()
            || lines.any(|(a, b)| differ(a.width, b.width) || differ(a.x - old.rect.x, b.x - new.rect.x));
        let reach = aligned.each(pair, |tree, index| tree.facts[index].reach);
        let reclipped = Axis::BOTH.into_iter().any(|axis| differ(reach.before.size(axis), reach.after.size(axis)));

        if differ(old.rect.width, new.rect.width) || aligned.resized(pair, Axis::Vertical) || rewrapped || reclipped {
            Some(ChangeKind::Resized)
        } else if differ(old.rect.x, new.rect.x) || aligned.moved(pair, Axis::Vertical) {
            Some(ChangeKind::Moved)
        } else {
            None
        }
    }
}
