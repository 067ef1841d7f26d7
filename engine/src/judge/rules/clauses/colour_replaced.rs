//! `color #2563eb -> #7c3aed`, `{nav} color white -> #e2e8f0`
//!
//! Holds if each use of the one colour inside the subject has become the other: in fills, text, borders, shadows,
//! gradients and SVG, at any alpha. As a permission, it always holds.
//!
//! Excuses a value in which nothing else differs, and no damage.

use super::shared::element_diff;
use crate::judge::diff::{
    ChangeKind, Edge, Element, FIELDS, Nodes, SHAPES, SceneDiff, Tree, colour_swaps, edges, readable,
};
use crate::judge::rules::rule::{ChangeRule, ChangedNode, Finding, Judgement, Rule, Variation};
use crate::model::bounded::counted;
use crate::model::css::{Rgba, colours_in};
use crate::model::sides::Sides;

const OF_WRITING: [&str; 2] = ["color", "text-shadow"];
const OF_SHAPES: [&str; 2] = ["fill", "stroke"];
const OF_BOXES: [&str; 6] =
    ["background-color", "background-image", "box-shadow", "outline", "text-decoration", "filter"];

pub struct ColourReplaced<'a> {
    pub target: Element<'a>,
    pub from: Rgba,
    pub to: Rgba,
}

/// The properties that colour a node, each with its value.
fn coloured<'t>(tree: &'t Tree, index: usize) -> Vec<(&'t str, &'t str)> {
    let style = tree.style(index);
    let node = tree.node(index);
    let is_drawn = tree.facts[index].drawing.is_some();
    let mut names: Vec<&str> = Vec::new();
    if !tree.facts[index].shown || !(tree.paints(index) || tree.holds_paint(index)) {
        return Vec::new();
    } else if is_drawn && (node.is_text() || SHAPES.contains(&tree.tag(index))) {
        names.extend(OF_SHAPES);
    } else if node.is_text() {
        names.extend(OF_WRITING);
    } else if FIELDS.contains(&tree.tag(index)) {
        names.extend(OF_WRITING.into_iter().chain(OF_BOXES).chain(["accent-color"]));
    } else {
        names.extend(OF_BOXES);
    }
    let mut values: Vec<_> = names.into_iter().map(|name| (name, style.get(name))).collect();
    if !node.is_text() {
        let borders = Edge::ALL.into_iter().filter(|edge| edges(style.get("border-width")).at(*edge) != "0px");
        values.extend(borders.map(|edge| ("border-color", edges(style.get("border-color")).at(edge))));
        let own = tree.own_style(index).into_iter().flat_map(|own| &own.values);
        let of_parts = own.filter(|(name, _)| name.starts_with("::") && name.ends_with(" color"));
        values.extend(of_parts.map(|(name, value)| (name.as_str(), value.as_str())));
    }
    values
}

/// The properties in which a node shows a colour.
fn uses<'t>(tree: &'t Tree, index: usize, colour: Rgba) -> impl Iterator<Item = &'t str> {
    let has_it = move |value: &str| colours_in(value).iter().any(|(_, used)| used.is_tint_of(colour));
    coloured(tree, index).into_iter().filter(move |(_, value)| has_it(value)).map(|(name, _)| name)
}

impl ColourReplaced<'_> {
    fn is_the_swap(&self, node: ChangedNode) -> bool {
        let (Nodes::Both(pair), Some(edit)) = (node.change.nodes, node.edit()) else { return false };
        let values = match node.change.property {
            Some(slot) => node.page.aligned.each(pair, |tree, index| tree.style(index).at(slot)),
            None => edit.values.as_ref().map(String::as_str),
        };
        let is_ours = |swap: &Sides<Rgba>| swap.before.is_tint_of(self.from) && swap.after.is_tint_of(self.to);
        // The side of a border that has no width is written out only while it differs from the others.
        let sides = if edit.property == "border-color" || values.any(|value| value.contains(") rgb")) {
            Edge::ALL.map(|edge| values.map(|value| edges(value).at(edge))).to_vec()
        } else {
            Vec::new()
        };
        let is_swapped = |values: Sides<&str>| colour_swaps(values).is_some_and(|swaps| swaps.iter().all(is_ours));
        is_swapped(values)
            || (sides.iter().any(Sides::differ) && sides.into_iter().filter(Sides::differ).all(is_swapped))
    }
}

impl ChangeRule for ColourReplaced<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let aligned = &element_diff(diff, self.target)?.aligned;
        let root = self.target.places.after.ok_or_else(|| diff.pages().after.why_missing(self.target))?;
        let Sides { before: old, after: new } = &aligned.trees;
        let mut replaced = 0;
        for index in new.subtree(root) {
            let nodes = aligned.nodes_of_later(index);
            let Some(earlier) = aligned.partners.after[index] else {
                match uses(new, index, self.from).next() {
                    Some(name) if !is_permission => {
                        return Ok(Finding::against(nodes, name, format!("{name} has the old colour")));
                    }
                    _ => continue,
                }
            };
            for name in uses(old, earlier, self.from) {
                let has = |colour| uses(new, index, colour).any(|used| used == name);
                let now = coloured(new, index).into_iter().find(|(other, _)| *other == name);
                match now {
                    _ if has(self.to) && !has(self.from) => replaced += 1,
                    Some((_, value)) if !is_permission => {
                        let verb = if has(self.from) { "is still" } else { "became" };
                        return Ok(Finding::against(nodes, name, format!("{name} {verb} {:.80}", readable(value))));
                    }
                    Some(_) | None => {}
                }
            }
        }
        Ok(Finding::new(true, counted(replaced, "use")))
    }
}

impl Rule for ColourReplaced<'_> {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        let Variation::Node(node) = variation else { return false };
        node.kind() == ChangeKind::Restyled && node.is_within(self.target) && self.is_the_swap(node)
    }

    fn has_work_in(&self, tree: &Tree, element: usize) -> bool {
        tree.subtree(element).any(|index| uses(tree, index, self.from).next().is_some())
    }

    fn can_guard(&self) -> bool {
        false
    }
}
