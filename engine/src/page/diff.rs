//! Every visible difference between two snapshots.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::align::align;
use super::tree::{FIELDS, PICTURES, SHAPES, Tree};
use super::{Cause, PROPERTIES, Role, Snapshot, StyleProperty};
use crate::check::RULES;
use crate::json;
use crate::observation::{Observation, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum ChangeKind {
    Removed,
    Added,
    Content,
    Restyled,
    Resized,
    Moved,
    /// A target's role, name or state.
    Semantics,
    CutOff,
    /// Sticks out of a box that held all its content before.
    Overflows,
    Covered,
}

display_as_json!(ChangeKind);

impl ChangeKind {
    pub(crate) fn is_geometry(self) -> bool {
        matches!(self, Self::Moved | Self::Resized)
    }

    /// Damage that a layout does, which no permission to reflow excuses.
    pub(crate) fn is_defect(self) -> bool {
        matches!(self, Self::CutOff | Self::Overflows | Self::Covered)
    }
}

/// A node before and after. At least one is present.
pub(super) type Nodes = [Option<usize>; 2];

/// One difference of one node.
#[derive(Clone, Debug)]
pub struct Change {
    pub(crate) kind: ChangeKind,
    pub(super) nodes: Nodes,
    pub(super) property: Option<usize>,
    /// The later node that covers it, or that it overflows.
    pub(super) other: Option<usize>,
    pub(super) cause: Option<usize>,
}

impl Change {
    pub(super) fn new(kind: ChangeKind, nodes: Nodes) -> Self {
        Self { kind, nodes, property: None, other: None, cause: None }
    }
}

/// Two snapshots, aligned, with every visible change between them.
pub struct PageDiff<'a> {
    pub(super) trees: [Tree<'a>; 2],
    pub(super) partners: [Vec<Option<usize>>; 2],
    pub(super) tolerance: f64,
    /// The differing properties of each pair of styles that a pair of nodes has.
    restyles: HashMap<[usize; 2], Vec<usize>>,
    /// Runs of later nodes, and how far masked text may have pushed them sideways.
    slack: Vec<(Range<usize>, f64)>,
    pub changes: Vec<Change>,
    pub(super) causes: Vec<Cause>,
    /// Where the pictures show other content, if a clause asks.
    pub(crate) repainted: Vec<Rect>,
}

impl<'a> PageDiff<'a> {
    /// Boxes that differ by no more than `tolerance` are the same.
    pub fn new(snapshots: [&'a Snapshot; 2], tolerance: f64) -> Result<Self, String> {
        Self::under(RULES, snapshots, tolerance)
    }

    /// As that version of the rules sees it.
    pub(crate) fn under(rules: u32, snapshots: [&'a Snapshot; 2], tolerance: f64) -> Result<Self, String> {
        let trees = snapshots.map(|snapshot| Tree::new(snapshot, rules));
        let partners = align(&trees);
        let mut diff = Self {
            trees,
            partners,
            tolerance,
            restyles: HashMap::new(),
            slack: Vec::new(),
            changes: Vec::new(),
            causes: Vec::new(),
            repainted: Vec::new(),
        };
        let pairs: Vec<_> = diff.pairs().collect();
        for &pair in &pairs {
            let (styles, trees) = ([0, 1].map(|side| diff.trees[side].node(pair[side]).style), &diff.trees);
            let same_image = |old: &str, new: &str| old == new || trees[0].identity(old) == trees[1].identity(new);
            diff.restyles
                .entry(styles)
                .or_insert_with(|| trees[0].styles[styles[0]].differences(&trees[1].styles[styles[1]], same_image));
        }
        diff.slack = pairs.iter().filter_map(|pair| diff.slack_of_mask(*pair)).collect();
        let mut changes = diff.unpaired();
        pairs.iter().for_each(|pair| diff.compare(*pair, &mut changes));
        diff.forgive_splits(&mut changes);
        changes.extend(diff.damage());
        changes.extend(diff.overlaps()?);
        diff.changes = changes;
        diff.trace_causes();
        Ok(diff)
    }

    /// Adds the changes of role, name and state of the targets that are visible on both sides.
    pub(crate) fn with_semantics(mut self, observations: [&Observation; 2]) -> Self {
        for name in observations[0].request_config.targets.names() {
            let [Some(old), Some(new)] =
                observations.map(|side| side.record(name).filter(|record| record.visible() == Some(true)))
            else {
                continue;
            };
            let [old, new] = [old, new].map(|record| {
                let semantics = record.semantics.value();
                let state =
                    record.semantic_state.value().map(|state| json::compact(state).replace(['{', '}', '"'], ""));
                [
                    semantics.map(|semantics| semantics.role.clone()),
                    semantics.and_then(|semantics| semantics.name.clone()),
                    state,
                ]
            });
            let nodes = [0, 1].map(|side| self.trees[side].target(name));
            let masked = (0..2).any(|side| {
                nodes[side]
                    .is_none_or(|node| self.trees[side].subtree(node).any(|inner| self.trees[side].node(inner).masked))
            });
            for ((property, old), new) in ["role", "name", "state"].into_iter().zip(old).zip(new) {
                if old != new && nodes != [None; 2] && !(masked && property == "name") {
                    self.changes
                        .push(Change { cause: Some(self.causes.len()), ..Change::new(ChangeKind::Semantics, nodes) });
                    self.causes.push(Cause::new(
                        ChangeKind::Semantics,
                        nodes,
                        property,
                        [old, new].map(|value| value.unwrap_or_else(|| "none".into())),
                    ));
                }
            }
        }
        self
    }

    /// The matched nodes, in the later snapshot's order.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.partners[1].iter().enumerate().filter_map(|(new, old)| Some([(*old)?, new]))
    }

    /// The pair that a node of either side is in.
    pub(super) fn pair(&self, side: usize, index: usize) -> Option<[usize; 2]> {
        self.partners[side][index].map(|partner| if side == 0 { [index, partner] } else { [partner, index] })
    }

    pub(super) fn both<'s, T>(&'s self, pair: [usize; 2], of: impl Fn(&'s Tree<'a>, usize) -> T) -> [T; 2] {
        [0, 1].map(|side| of(&self.trees[side], pair[side]))
    }

    pub(super) fn restyles(&self, pair: [usize; 2]) -> &[usize] {
        self.restyles.get(&self.both(pair, |tree, index| tree.node(index).style)).map_or(&[], Vec::as_slice)
    }

    /// Whether the box's place and its size differ, on one axis.
    pub(super) fn shifts(&self, pair: [usize; 2], axis: usize) -> [bool; 2] {
        let [old, new] = self.both(pair, |tree, index| tree.node(index).rect);
        [axis, axis + 2].map(|at| (old[at] - new[at]).abs() > self.tolerance)
    }

    /// The drawing that a later node is in, if its size changed. Its shapes then move with it.
    fn resized_drawing(&self, index: usize) -> Option<[usize; 2]> {
        self.pair(1, self.trees[1].facts[index].drawing?).filter(|pair| self.is_resized(*pair))
    }

    pub(super) fn is_resized(&self, pair: [usize; 2]) -> bool {
        (0..2).any(|axis| self.shifts(pair, axis)[1])
    }

    /// Whether a part of a drawing is scaled just as the drawing's width or height is, as a map is that fills its box.
    fn refits(&self, pair: [usize; 2], drawing: [usize; 2]) -> bool {
        let [Some(old), Some(new)] = self.both(pair, |tree, index| tree.style(index).scaling()) else { return false };
        let sizes = self.both(drawing, Tree::area);
        // Scripts measure in whole pixels.
        let follows =
            |factor: f64, axis: usize| (sizes[0].size(axis) * factor - sizes[1].size(axis)).abs() <= 1.0 + factor;
        let factors = [0, 1].map(|axis| new[axis] / old[axis]);
        let in_proportion = (factors[0] - factors[1]).abs() < 1e-4;
        let fits = [0, 1].map(|axis| follows(factors[axis], axis));
        self.trees[1].rules >= 2 && (fits == [true; 2] || (in_proportion && fits.contains(&true)))
    }

    fn unpaired(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (side, kind) in [(0, ChangeKind::Removed), (1, ChangeKind::Added)] {
            let tree = &self.trees[side];
            for index in (0..tree.facts.len()).filter(|index| self.partners[side][*index].is_none()) {
                // A wrapper is nothing, unless it fades or filters what it wraps.
                let effect = || {
                    let of_effects = (0..PROPERTIES.len()).filter(|slot| PROPERTIES[*slot].role == Role::Effect);
                    of_effects
                        .map(|slot| tree.style(index).at(slot))
                        .any(|value| !matches!(value, "1" | "none" | "normal" | "auto" | "visible" | ""))
                };
                let wraps_paint = tree.facts[index].extent.size(0) > 0.0;
                if tree.paints(index) || (wraps_paint && effect()) {
                    changes.push(Change::new(kind, [0, 1].map(|own| (own == side).then_some(index))));
                }
            }
        }
        changes
    }

    fn compare(&self, pair: [usize; 2], changes: &mut Vec<Change>) {
        let (paints, facts) = (self.both(pair, Tree::paints), self.both(pair, |tree, index| &tree.facts[index]));
        let mut note = |kind, property| changes.push(Change { property, ..Change::new(kind, pair.map(Some)) });
        if facts[0].shown != facts[1].shown {
            return (0..2)
                .filter(|side| paints[*side])
                .for_each(|side| note([ChangeKind::Removed, ChangeKind::Added][side], None));
        }
        let (painted, drawing) = (paints.contains(&true), self.resized_drawing(pair[1]));
        // A chart that is not scaled works out its paths anew for each size.
        let redrawn = drawing.filter(|drawing| !self.is_scaled(*drawing));
        let geometry = self.geometry(pair).filter(|_| painted && drawing.is_none());
        let holds_paint = facts.iter().any(|facts| facts.extent.size(0) > 0.0);
        for &property in self.restyles(pair).iter().filter(|_| painted || holds_paint) {
            if self.restyle_shows(pair, PROPERTIES[property], geometry.is_some(), redrawn) {
                note(ChangeKind::Restyled, Some(property));
            }
        }
        let is_path = matches!(self.trees[1].node(pair[1]).tag.as_str(), "path" | "polygon" | "polyline");
        if painted && !(is_path && redrawn.is_some()) && self.content_differs(pair) {
            note(ChangeKind::Content, None);
        }
        geometry.into_iter().for_each(|kind| note(kind, None));
    }

    /// Whether a drawing has the same coordinates on both sides, whatever its size.
    pub(super) fn is_scaled(&self, drawing: [usize; 2]) -> bool {
        let [old, new] = self.both(drawing, |tree, index| &tree.node(index).view_box);
        old == new && !new.is_empty()
    }

    /// Whether another value of `property` can be seen on this node. `redrawn` is the drawing that it is in, if that
    /// was made anew for another size.
    fn restyle_shows(
        &self,
        pair: [usize; 2],
        property: StyleProperty,
        shifted: bool,
        redrawn: Option<[usize; 2]>,
    ) -> bool {
        let (node, facts) = (self.trees[1].node(pair[1]), &self.trees[1].facts[pair[1]]);
        let tag = node.tag.as_str();
        let writes = node.is_text() || (FIELDS.contains(&tag) && !node.masked);
        match (property.role, property.name) {
            _ if property.is_for_shapes() => facts.drawing.is_some() && (SHAPES.contains(&tag) || node.is_text()),
            (Role::Text, _) => writes,
            (Role::Flow, _) => writes && (shifted || !node.is_text()),
            _ if node.is_text() => false,
            (_, "visibility") | (Role::Layout, _) => false,
            (_, "transform") if redrawn.is_some_and(|drawing| self.refits(pair, drawing)) => false,
            (_, "object-fit") => PICTURES.contains(&tag),
            (_, "accent-color") => FIELDS.contains(&tag),
            (_, "background-image") if node.masked => false,
            (_, "border-radius") | (Role::Effect, _) => true,
            (Role::Paint, _) => self.both(pair, Tree::paints).contains(&true),
        }
    }

    fn content_differs(&self, pair: [usize; 2]) -> bool {
        let tags = self.both(pair, |tree, index| tree.node(index).tag.as_str());
        let [old, new] = self.both(pair, |tree, index| tree.node(index).content.trim_end());
        let replaced = tags[0] != tags[1] && tags.iter().any(|tag| PICTURES.contains(tag) || FIELDS.contains(tag));
        replaced || (old != new && self.trees[0].identity(old) != self.trees[1].identity(new))
    }

    fn geometry(&self, pair: [usize; 2]) -> Option<ChangeKind> {
        let ([old, new], down) = (self.both(pair, Tree::node), self.shifts(pair, 1));
        let slack = self.slack.iter().filter(|(holder, _)| holder.contains(&pair[1])).map(|(_, by)| by).sum::<f64>();
        let differ = |a: f64, b: f64| (a - b).abs() > self.tolerance + slack;
        let rewrapped = old.lines.len() != new.lines.len()
            || old
                .lines
                .iter()
                .zip(&new.lines)
                .any(|(a, b)| differ(a[2], b[2]) || differ(a[0] - old.rect[0], b[0] - new.rect[0]));
        let reach = self.both(pair, |tree, index| tree.facts[index].reach);
        let reclipped = (0..2).any(|axis| differ(reach[0].size(axis), reach[1].size(axis)));
        if differ(old.rect[2], new.rect[2]) || down[1] || rewrapped || reclipped {
            Some(ChangeKind::Resized)
        } else {
            (differ(old.rect[0], new.rect[0]) || down[0]).then_some(ChangeKind::Moved)
        }
    }

    /// A mask that hugs its text grows with it, and pushes its neighbours in the nearest box that keeps its width.
    fn slack_of_mask(&self, pair: [usize; 2]) -> Option<(Range<usize>, f64)> {
        let ([old, new], tree) = (self.both(pair, Tree::node), &self.trees[1]);
        let (growth, of_text) = (new.rect[2] - old.rect[2], new.masked_text?[2] - old.masked_text?[2]);
        let keeps_width = |index: &usize| self.pair(1, *index).is_some_and(|outer| !self.shifts(outer, 0)[1]);
        let holder = tree.lineage(pair[1]).skip(1).find(keeps_width)?;
        (growth != 0.0 && (growth - of_text).abs() <= self.tolerance)
            .then(|| (holder + 1..tree.facts[holder].end, growth.abs()))
    }
}
