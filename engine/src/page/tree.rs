//! A snapshot with what follows from its structure: what can be seen of each node, and what each holds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::area::Area;
use super::snapshot::addresses;
use super::style::{Overflow, Position, Style};
use super::{Node, Snapshot};
use crate::observation::TargetName;

/// Elements whose picture is their own, and not made of styles.
pub(super) const PICTURES: [&str; 7] = ["img", "canvas", "video", "iframe", "embed", "object", "svg"];
pub(super) const FIELDS: [&str; 5] = ["input", "select", "textarea", "progress", "meter"];
pub(super) const SHAPES: [&str; 10] =
    ["path", "rect", "circle", "ellipse", "line", "polygon", "polyline", "use", "image", "stop"];

#[derive(Clone, Copy)]
struct Clips {
    /// Outside this, nothing can be seen even by scrolling.
    reach: Area,
    /// Outside this, nothing is in the picture.
    view: Area,
}

pub(super) struct Facts {
    pub children: Vec<usize>,
    /// The index after its last descendant.
    pub end: usize,
    /// A hash of the text and pictures inside it, to which wrappers add nothing.
    pub content: u64,
    /// Whether no `opacity` or `visibility` hides it.
    pub shown: bool,
    /// Whether it would paint something of its own if nothing hid it.
    pub inked: bool,
    /// The part of its box that no ancestor cuts off.
    pub reach: Area,
    /// What its ancestors let into the picture.
    pub view: Area,
    /// The box around all that it and its descendants paint.
    pub extent: Area,
    /// The nearest ancestor with edges that it should stay between.
    pub frame: Option<usize>,
    /// The nearest ancestor that is an `<svg>`.
    pub drawing: Option<usize>,
    /// The stacking context behind whose content a negative `z-index` puts it.
    pub sunk_in: Option<usize>,
    /// The nearest target among it and its ancestors.
    pub scope: Option<usize>,
}

pub(super) struct Tree<'a> {
    pub snapshot: &'a Snapshot,
    /// The version of the rules that it is read by.
    pub rules: u32,
    pub styles: Vec<Style>,
    pub facts: Vec<Facts>,
    targets: Vec<(&'a TargetName, usize)>,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Tree<'a> {
    pub fn new(snapshot: &'a Snapshot, rules: u32) -> Self {
        let targets = snapshot
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(index, node)| node.targets.iter().map(move |name| (name, index)))
            .collect();
        let mut tree = Self {
            snapshot,
            rules,
            styles: Style::all(snapshot),
            facts: Vec::with_capacity(snapshot.nodes.len()),
            targets,
        };
        tree.descend();
        tree.ascend();
        tree
    }

    fn descend(&mut self) {
        let page = Clips { reach: Area([[0.0, f64::MAX]; 2]), view: Area::ALL };
        // For each node: the clips of its children in the flow and of its absolute ones, and whether it is transparent.
        let mut inherited: Vec<(Clips, Clips, bool)> = Vec::with_capacity(self.snapshot.nodes.len());
        for (index, node) in self.snapshot.nodes.iter().enumerate() {
            let (style, area) = (&self.styles[node.style], Area::of(node.rect));
            let (in_flow, absolute, faded) = node.parent.map_or((page, page, false), |parent| inherited[parent]);
            // Text carries its parent's style.
            let position = if node.is_text() { Position::Static } else { style.position };
            let own = match position {
                Position::Fixed => page,
                Position::Absolute => absolute,
                Position::Static | Position::Anchor => in_flow,
            };
            let inner = self.clips_inside(index, own);
            let faded = faded || style.transparent;
            inherited.push((
                inner,
                if position == Position::Static && node.tag != "iframe" { absolute } else { inner },
                faded,
            ));

            let above = node.parent.map(|parent| (parent, &self.facts[parent]));
            let facts = Facts {
                children: Vec::new(),
                end: index + 1,
                content: 0,
                shown: !faded && !style.invisible,
                inked: node.is_text()
                    || node.masked
                    || style.inked
                    || [&PICTURES[..], &FIELDS, &SHAPES].iter().any(|tags| tags.contains(&node.tag.as_str())),
                reach: own.reach.common(area),
                view: own.view,
                extent: Area::NONE,
                frame: node
                    .parent
                    .filter(|_| matches!(position, Position::Static | Position::Anchor))
                    .and_then(|parent| self.frame_inside(parent)),
                drawing: above
                    .and_then(|(parent, facts)| facts.drawing.or((self.node(parent).tag == "svg").then_some(parent))),
                sunk_in: self.sunk_in(index),
                scope: if node.targets.is_empty() { above.and_then(|(_, facts)| facts.scope) } else { Some(index) },
            };
            node.parent.into_iter().for_each(|parent| self.facts[parent].children.push(index));
            self.facts.push(facts);
        }
    }

    /// What is left of a node's `own` clips for its children in the flow.
    fn clips_inside(&self, index: usize, own: Clips) -> Clips {
        let (mut inner, overflow, area) = (own, self.overflow(index), self.area(index));
        for axis in (0..2).filter(|axis| overflow[*axis] != Overflow::Visible) {
            let (mut room, [start, end]) = (area, self.style(index).clip_insets(axis));
            room.0[axis] = [area.0[axis][0] + start, area.0[axis][1] - end];
            inner.view.0[axis] = own.view.common(room).0[axis];
            let scrolls = overflow[axis] == Overflow::Scrolls && own.reach.overlaps(area);
            inner.reach.0[axis] = if scrolls { Area::ALL } else { own.reach.common(room) }.0[axis];
        }
        inner
    }

    /// The frame of a node's children in the flow: itself if it has edges, and otherwise its own.
    fn frame_inside(&self, index: usize) -> Option<usize> {
        let style = self.style(index);
        let has_edges = !style.inline && (style.inked || self.overflow(index)[0] == Overflow::Scrolls);
        if has_edges { Some(index) } else { self.facts[index].frame }
    }

    fn sunk_in(&self, index: usize) -> Option<usize> {
        let parent = self.node(index).parent?;
        let sinks = self.node(index).stacks && self.style(index).get("z-index").starts_with('-');
        let context = || self.lineage(parent).find(|context| self.node(*context).stacks).unwrap_or_default();
        self.facts[parent].sunk_in.or_else(|| sinks.then(context))
    }

    pub fn overflow(&self, index: usize) -> [Overflow; 2] {
        match self.node(index).tag.as_str() {
            "iframe" => [Overflow::Scrolls; 2],
            // The root's overflow is the viewport's, and a drawing is judged as a whole.
            "html" | "body" | "svg" | super::TEXT => [Overflow::Visible; 2],
            _ if self.style(index).inline => [Overflow::Visible; 2],
            _ => self.style(index).overflow,
        }
    }

    fn ascend(&mut self) {
        // A polynomial hash of the leaves, so that joining two runs needs only their hashes and `base ^ length`.
        const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut powers = vec![BASE; self.facts.len()];
        for index in (0..self.facts.len()).rev() {
            let (node, facts) = (self.node(index), &self.facts[index]);
            let mut extent = if self.paints(index) { Area::of(node.rect).common(facts.view) } else { Area::NONE };
            let leaf = facts.children.is_empty() || !node.content.is_empty();
            let (mut content, mut power) =
                if leaf { (hash((&node.tag, self.identity(&node.content).trim_end())), BASE) } else { (0, 1) };
            for &child in &facts.children {
                content = content.wrapping_mul(powers[child]).wrapping_add(self.facts[child].content);
                power = power.wrapping_mul(powers[child]);
                extent = extent.around(self.facts[child].extent);
            }
            let end = facts.children.last().map_or(index + 1, |last| self.facts[*last].end);
            let facts = &mut self.facts[index];
            (facts.content, facts.extent, facts.end, powers[index]) = (content, extent, end, power);
        }
    }

    /// An image is known by its file, wherever that is known.
    pub fn identity<'s>(&'s self, content: &'s str) -> &'s str {
        self.snapshot.images.get(content).map_or(content, String::as_str)
    }

    /// The address and the digest of each image file that an element shows.
    pub fn files(&self, index: usize) -> impl Iterator<Item = (&str, &str)> {
        let node = self.node(index);
        let backgrounds = addresses(self.style(index).get("background-image")).filter(|_| !node.is_text());
        let all = (node.tag == "img").then_some(node.content.as_str()).into_iter().chain(backgrounds);
        all.filter_map(|address| Some((address, self.snapshot.images.get(address)?.as_str())))
    }

    pub fn node(&self, index: usize) -> &'a Node {
        &self.snapshot.nodes[index]
    }

    pub fn style(&self, index: usize) -> &Style {
        &self.styles[self.node(index).style]
    }

    pub fn area(&self, index: usize) -> Area {
        Area::of(self.node(index).rect)
    }

    /// Whether anything of its own can be seen. Text for screen readers is cut down to one pixel.
    pub fn paints(&self, index: usize) -> bool {
        let Facts { shown, inked, reach, drawing, .. } = &self.facts[index];
        // A straight line has no area, and the root's background fills the viewport whatever its size.
        *shown
            && *inked
            && (reach.size(0) * reach.size(1) > 1.0
                || drawing.is_some()
                || matches!(self.node(index).tag.as_str(), "html" | "body"))
    }

    /// Whether it is text, a picture or a field, and no mere box.
    pub fn is_content(&self, index: usize) -> bool {
        let node = self.node(index);
        node.is_text() || PICTURES.contains(&node.tag.as_str()) || FIELDS.contains(&node.tag.as_str())
    }

    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self.facts[index].end
    }

    /// It and its ancestors, nearest first.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.node(*index).parent)
    }

    /// A target's node. `page` is the root.
    pub fn target(&self, name: &TargetName) -> Option<usize> {
        let named = self.targets.iter().find(|(other, _)| *other == name).map(|(_, index)| *index);
        named.or((name.is_page() && !self.facts.is_empty()).then_some(0))
    }

    /// The element that a node is, or is the text of.
    pub fn element(&self, index: usize) -> usize {
        self.node(index).parent.filter(|_| self.node(index).is_text()).unwrap_or(index)
    }
}
