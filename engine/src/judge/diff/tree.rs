//! A snapshot with what follows from its structure: what can be seen of each node, and what each holds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::style::Style;
use super::{Area, Overflow, Position, Span};
use crate::model::geometry::{Axis, PerAxis};
use crate::model::snapshot::{Bounds, Node, OwnStyle, Pane, Snapshot, TEXT, addresses};
use crate::model::target::TargetName;

/// Elements whose picture is their own, and not made of styles.
pub(super) const PICTURES: [&str; 7] = ["img", "canvas", "video", "iframe", "embed", "object", "svg"];
pub(crate) const FIELDS: [&str; 5] = ["input", "select", "textarea", "progress", "meter"];
pub(crate) const SHAPES: [&str; 10] =
    ["path", "rect", "circle", "ellipse", "line", "polygon", "polyline", "use", "image", "stop"];

#[derive(Clone, Copy)]
struct Clips {
    /// Outside this, nothing can be seen even by scrolling.
    reach: Area,
    /// Outside this, nothing is in the picture.
    view: Area,
    /// In an unfolded tree, the pane that shows what is inside.
    pane: Option<usize>,
}

/// What a node hands down to its children.
#[derive(Clone, Copy)]
struct Inherited {
    in_flow: Clips,
    /// An absolute box escapes the clips between it and its positioned ancestor.
    absolute: Clips,
    faded: bool,
}

/// What follows for one node from its place in the tree.
pub(crate) struct Facts {
    pub children: Vec<usize>,
    /// The index after its last descendant.
    pub end: usize,
    /// A hash of the text and pictures inside it, to which wrappers add nothing.
    pub content: u64,
    /// A hash of the own styles and the targets of it and of all inside it.
    pub look: u64,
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

/// Nodes are named by their index in the snapshot.
pub(crate) struct Tree<'a> {
    pub snapshot: &'a Snapshot,
    styles: Vec<Style>,
    pub facts: Vec<Facts>,
    targets: Vec<(&'a TargetName, usize)>,
    /// Those that its nodes are laid out in. Only an unfolded tree has any.
    pub panes: &'a [Pane],
    /// For each node, the one among those that shows it.
    pane_of: Vec<Option<usize>>,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Tree<'a> {
    pub const ROOT: usize = 0;

    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self::with_panes(snapshot, &[])
    }

    /// The same nodes, with the content of each box that scrolls at the place where the picture shows all of it.
    pub fn unfolded(snapshot: &'a Snapshot) -> Self {
        Self::with_panes(snapshot, &snapshot.panes)
    }

    fn with_panes(snapshot: &'a Snapshot, panes: &'a [Pane]) -> Self {
        let mut targets = Vec::new();
        for (index, node) in snapshot.nodes.iter().enumerate() {
            targets.extend(node.targets.iter().map(|name| (name, index)));
        }
        let facts = Vec::with_capacity(snapshot.nodes.len());
        let mut tree = Self { snapshot, styles: Style::all(snapshot), facts, targets, panes, pane_of: Vec::new() };
        tree.learn_from_ancestors();
        tree.learn_from_descendants();
        tree
    }

    fn learn_from_ancestors(&mut self) {
        let page = Clips { reach: Area::PAGE, view: Area::ALL, pane: None };
        let from_page = Inherited { in_flow: page, absolute: page, faded: false };
        let mut handed_down: Vec<Inherited> = Vec::with_capacity(self.snapshot.nodes.len());
        for (index, node) in self.snapshot.nodes.iter().enumerate() {
            let inherited = node.parent.map_or(from_page, |parent| handed_down[parent]);
            // Text carries its parent's style.
            let position = if node.is_text() { Position::Static } else { self.style(index).position };
            let (own, frame) = match position {
                Position::Fixed => (page, None),
                Position::Absolute => (inherited.absolute, None),
                Position::Static | Position::Anchor => {
                    (inherited.in_flow, node.parent.and_then(|parent| self.frame_inside(parent)))
                }
            };
            self.pane_of.push(own.pane);
            let style = self.style(index);
            let in_flow = self.clips_inside(index, own);
            let is_positioned = position != Position::Static || node.tag == "iframe";
            let faded = inherited.faded || style.transparent;
            let absolute = if is_positioned { in_flow } else { inherited.absolute };
            handed_down.push(Inherited { in_flow, absolute, faded });

            let facts = Facts {
                children: Vec::new(),
                end: index + 1,
                content: 0,
                look: 0,
                shown: !faded && !style.invisible,
                inked: node.masked || style.inked || self.is_content(index) || SHAPES.contains(&self.tag(index)),
                reach: own.reach.common(self.area(index)),
                view: own.view,
                extent: Area::NONE,
                frame,
                drawing: node.parent.and_then(|parent| self.drawing_inside(parent)),
                sunk_in: self.sunk_in(index),
                scope: if node.targets.is_empty() {
                    node.parent.and_then(|parent| self.facts[parent].scope)
                } else {
                    Some(index)
                },
            };
            if let Some(parent) = node.parent {
                self.facts[parent].children.push(index);
            }
            self.facts.push(facts);
        }
    }

    /// What is left of a node's `own` clips for its children in the flow.
    fn clips_inside(&self, index: usize, own: Clips) -> Clips {
        let overflow = self.overflow(index);
        let area = self.area(index);
        let mut inner = own;
        for axis in Axis::BOTH.into_iter().filter(|axis| overflow[*axis] != Overflow::Visible) {
            let room = self.style(index).inside_clip(area[axis], axis);
            let scrolls = overflow[axis] == Overflow::Scrolls && own.reach.overlaps(area);
            inner.view[axis] = own.view[axis].common(room);
            inner.reach[axis] = if scrolls { Span::ALL } else { own.reach[axis].common(room) };
        }
        if let Some(pane) = self.panes.iter().position(|pane| pane.node == index && own.reach.overlaps(area)) {
            let view = Area::of(self.panes[pane].shown);
            let reach = Area::from_fn(|axis| if overflow[axis] == Overflow::Scrolls { Span::ALL } else { view[axis] });
            inner = Clips { reach, view, pane: Some(pane) };
        }
        inner
    }

    /// The outermost `<svg>` that a node's children are in.
    fn drawing_inside(&self, index: usize) -> Option<usize> {
        self.facts[index].drawing.or((self.tag(index) == "svg").then_some(index))
    }

    /// The frame of a node's children in the flow: itself if it has edges, and otherwise its own.
    fn frame_inside(&self, index: usize) -> Option<usize> {
        let style = self.style(index);
        let has_edges = !style.inline && (style.inked || self.overflow(index).x == Overflow::Scrolls);
        if has_edges { Some(index) } else { self.facts[index].frame }
    }

    fn sunk_in(&self, index: usize) -> Option<usize> {
        let parent = self.node(index).parent?;
        let sinks = self.node(index).stacks && self.style(index).get("z-index").starts_with('-');
        let context = || self.lineage(parent).find(|context| self.node(*context).stacks).unwrap_or(Self::ROOT);
        self.facts[parent].sunk_in.or_else(|| sinks.then(context))
    }

    pub fn overflow(&self, index: usize) -> PerAxis<Overflow> {
        match self.tag(index) {
            "iframe" => PerAxis::both(Overflow::Scrolls),
            // The root's overflow is the viewport's, and a drawing is judged as a whole.
            "html" | "body" | "svg" | TEXT => PerAxis::both(Overflow::Visible),
            _ if self.style(index).inline => PerAxis::both(Overflow::Visible),
            _ => self.style(index).overflow,
        }
    }

    fn learn_from_descendants(&mut self) {
        // A polynomial hash of the leaves, so that joining two runs needs only their hashes and `base ^ length`.
        const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut powers = vec![BASE; self.facts.len()];
        let own_styles: Vec<u64> = self.snapshot.own_styles.iter().map(hash).collect();
        for index in self.indexes().rev() {
            let node = self.node(index);
            let facts = &self.facts[index];
            let mut extent = if self.paints(index) { self.area_in_view(index) } else { Area::NONE };
            let leaf = facts.children.is_empty() || !node.content.is_empty();
            let (mut content, mut power) =
                if leaf { (hash((&node.tag, self.identity(&node.content).trim_end())), BASE) } else { (0, 1) };
            let mut look = hash((node.own.map(|own| own_styles[own]), &node.targets));
            for &child in &facts.children {
                look = look.wrapping_mul(BASE).wrapping_add(self.facts[child].look);
                content = content.wrapping_mul(powers[child]).wrapping_add(self.facts[child].content);
                power = power.wrapping_mul(powers[child]);
                if self.pane_of[child] == self.pane_of[index] {
                    extent = extent.around(self.facts[child].extent);
                } else if self.holds_paint(child) {
                    extent = extent.around(self.area_in_view(index));
                }
            }
            let end = facts.children.last().map_or(index + 1, |last| self.facts[*last].end);
            let facts = &mut self.facts[index];
            facts.content = content;
            facts.look = look;
            facts.extent = extent;
            facts.end = end;
            powers[index] = power;
        }
    }

    /// An image is known by its file, wherever that is known.
    pub fn identity<'s>(&'s self, content: &'s str) -> &'s str {
        self.snapshot.images.get(content).map_or(content, String::as_str)
    }

    /// The digest of each image file that an element shows, as far as those are known.
    pub fn files(&self, index: usize) -> Vec<&'a str> {
        let node = self.node(index);
        if node.is_text() || node.masked || self.snapshot.images.is_empty() {
            return Vec::new();
        }
        let of_styles = ["background-image", "mask-image", "fill", "stroke", "clip-path", "filter"];
        let of_styles = of_styles.map(|name| self.style(index).get(name));
        let all = matches!(node.tag.as_str(), "img" | "use").then_some(node.content.as_str()).into_iter();
        let all = all.chain(of_styles.into_iter().flat_map(addresses));
        all.filter_map(|address| Some(self.snapshot.images.get(address)?.as_str())).collect()
    }

    pub fn node(&self, index: usize) -> &'a Node {
        &self.snapshot.nodes[index]
    }

    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }

    /// Those of all nodes, in document order.
    pub fn indexes(&self) -> Range<usize> {
        0..self.snapshot.nodes.len()
    }

    pub fn tag(&self, index: usize) -> &'a str {
        &self.node(index).tag
    }

    pub fn children(&self, index: usize) -> &[usize] {
        &self.facts[index].children
    }

    pub fn body(&self) -> Option<usize> {
        self.children(Self::ROOT).iter().copied().find(|child| self.tag(*child) == "body")
    }

    /// Whether it is `<html>` or `<body>`, whose background fills the viewport whatever its size.
    pub fn is_page_box(&self, index: usize) -> bool {
        matches!(self.tag(index), "html" | "body")
    }

    pub fn style(&self, index: usize) -> &Style {
        &self.styles[self.node(index).style]
    }

    pub fn own_style(&self, index: usize) -> Option<&'a OwnStyle> {
        Some(&self.snapshot.own_styles[self.node(index).own?])
    }

    /// The value that the page itself gives a longhand on this element.
    pub fn own_value(&self, index: usize, name: &str) -> Option<&'a str> {
        self.own_style(index)?.values.get(name).map(String::as_str)
    }

    /// Whether its `style` attribute gives this size or place in pixels.
    pub fn has_inline_length(&self, index: usize, name: &str) -> bool {
        self.own_style(index).is_some_and(|own| own.inline.iter().any(|inline| inline == name))
    }

    /// Whether it is an element that stays in the viewport when the page scrolls.
    pub fn is_pinned(&self, index: usize) -> bool {
        matches!(self.style(index).get("position"), "fixed" | "sticky") && !self.node(index).is_text()
    }

    pub fn area(&self, index: usize) -> Area {
        self.placed(index, self.node(index).rect)
    }

    /// Where one of a node's boxes lies in this tree.
    pub fn placed(&self, index: usize, bounds: Bounds) -> Area {
        Area::of(match self.pane_around(index) {
            Some(Pane { content, shown, .. }) => {
                Bounds { x: bounds.x + shown.x - content.x, y: bounds.y + shown.y - content.y, ..bounds }
            }
            None => bounds,
        })
    }

    /// The pane that shows a node, in an unfolded tree.
    pub fn pane_around(&self, index: usize) -> Option<&'a Pane> {
        Some(&self.panes[self.pane_of[index]?])
    }

    /// The part of the picture in which a node could be seen.
    pub fn pictured_area(&self, index: usize) -> Area {
        let area = self.pane_around(index).map_or(self.snapshot.document_area(), |pane| pane.shown);
        self.facts[index].view.common(Area::of(area))
    }

    /// The part of its box that its ancestors let into the picture.
    pub fn area_in_view(&self, index: usize) -> Area {
        self.area(index).common(self.facts[index].view)
    }

    /// Whether it or anything inside it paints in the picture.
    pub fn holds_paint(&self, index: usize) -> bool {
        self.facts[index].extent.width() > 0.0
    }

    /// Whether anything of its own can be seen. Text for screen readers is cut down to one pixel.
    pub fn paints(&self, index: usize) -> bool {
        let Facts { shown, inked, reach, drawing, .. } = &self.facts[index];
        // A straight line in a drawing has no surface.
        *shown && *inked && (reach.surface() > 1.0 || drawing.is_some() || self.is_page_box(index))
    }

    /// Whether it is text, a picture or a field, and no mere box.
    pub fn is_content(&self, index: usize) -> bool {
        let node = self.node(index);
        node.is_text() || PICTURES.contains(&node.tag.as_str()) || FIELDS.contains(&node.tag.as_str())
    }

    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self.facts[index].end
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        self.subtree(outer).contains(&inner)
    }

    /// Nearest first.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        self.lineage(index).skip(1)
    }

    /// It and its ancestors, nearest first.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.node(*index).parent)
    }

    /// A target's node. `page` is the root.
    pub fn target(&self, name: &TargetName) -> Option<usize> {
        let named = self.targets.iter().find(|(other, _)| *other == name).map(|(_, index)| *index);
        named.or((name.is_page() && !self.is_empty()).then_some(Self::ROOT))
    }

    /// The nearest target among a node and its ancestors, or else `page`.
    pub fn nearest_target(&self, index: usize) -> TargetName {
        let name = self.facts[index].scope.and_then(|scope| self.node(scope).targets.first());
        name.cloned().unwrap_or_else(TargetName::page)
    }

    /// The table that an element is a cell of.
    pub fn table_of_cell(&self, index: usize) -> Option<usize> {
        let is_cell = matches!(self.tag(index), "th" | "td");
        self.ancestors(index).take_while(|_| is_cell).find(|ancestor| self.tag(*ancestor) == "table")
    }

    /// The element that a node is, or is the text of.
    pub fn element(&self, index: usize) -> usize {
        match self.node(index).parent {
            Some(parent) if self.node(index).is_text() => parent,
            _ => index,
        }
    }
}
