//! Edits of the elements' own styles, as far as a person can see them or scroll to them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::css_properties::{is_content, is_layout, never_shows, pushes_neighbours, resolved_slot};
use super::edit::UNSET;
use super::fitted::is_fitted_by_script;
use super::followers::follows_another_edit;
use super::positional::follows_its_place;
use super::shifts::Shifts;
use super::{Alignment, ChangeKind, Edit, Nodes, Pair, Sight, Tree};
use crate::model::sides::Sides;
use crate::model::snapshot::{OwnStyle, PROPERTIES, Role};

/// `known` are the edits that the resolved styles have shown already.
pub(super) fn own_edits(aligned: &Alignment, known: &[Edit], shifts: &Shifts, sight: &Sight) -> Vec<Edit> {
    let known = known.iter().map(|edit| (edit.nodes, edit.property.as_str())).collect();
    let finder = Finder { aligned, known, shifts, sight };
    let mut differences: HashMap<Sides<usize>, Vec<&str>> = HashMap::new();
    let mut edits = Vec::new();
    for pair in aligned.pairs() {
        let Some(indexes) = aligned.each(pair, |tree, index| tree.node(index).own).both() else { continue };
        let styles = Sides::from_fn(|side| &aligned.trees[side].snapshot.own_styles[indexes[side]]);
        for &name in differences.entry(indexes).or_insert_with(|| differing_names(aligned, styles)).iter() {
            if finder.is_edit(pair, name) && finder.can_be_seen(pair, name) {
                let kind = if is_content(name) { ChangeKind::Content } else { ChangeKind::Restyled };
                let values = aligned.each(pair, |tree, index| tree.own_value(index, name).unwrap_or(UNSET).into());
                edits.push(Edit { kind, nodes: Nodes::Both(pair), property: name.into(), values });
            }
        }
    }
    edits
}

fn differing_names<'a>(aligned: &Alignment, styles: Sides<&'a OwnStyle>) -> Vec<&'a str> {
    let names: BTreeSet<&String> = styles.into_iter().flat_map(|style| style.values.keys()).collect();
    let differs = |name: &&String| match styles.map(|style| style.values.get(*name)).both() {
        Some(Sides { before, after }) => !aligned.same_value(before, after),
        None => true,
    };
    names.into_iter().filter(|name| !never_shows(name)).filter(differs).map(String::as_str).collect()
}

struct Finder<'a> {
    aligned: &'a Alignment<'a>,
    known: HashSet<(Nodes, &'a str)>,
    shifts: &'a Shifts<'a>,
    sight: &'a Sight<'a>,
}

impl Finder<'_> {
    /// Whether someone set this value anew, and nothing else reports it.
    fn is_edit(&self, pair: Pair, name: &str) -> bool {
        let aligned = self.aligned;
        let values = aligned.each(pair, |tree, index| tree.own_value(index, name));
        let is_text = name == "content" && !values.any(|value| value.is_some_and(|value| value.contains("url(")));
        let is_redrawn =
            aligned.redrawn_around(pair.after).is_some() && (is_layout(name) || name.contains("transform"));
        !(is_text
            || is_redrawn
            || self.is_left_to_resolved_style(pair, name, values)
            || follows_another_edit(aligned, pair, name)
            || is_fitted_by_script(aligned, pair, name)
            || follows_its_place(aligned, pair, |tree, index| tree.own_value(index, name)))
    }

    /// The resolved styles are compared too, and know more of when a colour or a border shows.
    fn is_left_to_resolved_style(&self, pair: Pair, name: &str, values: Sides<Option<&str>>) -> bool {
        let Some(slot) = resolved_slot(name) else { return false };
        let property = PROPERTIES[slot];
        if self.known.contains(&(Nodes::Both(pair), property.name)) {
            return true;
        }
        // The resolved transform is without its offset.
        if property.name == "transform" {
            return false;
        }
        let only_paints = match property.role {
            Role::Paint | Role::Effect => property.name != "border-width",
            Role::Text => property.name.ends_with("color") || property.name == "text-shadow",
            Role::Flow | Role::Layout => false,
        };
        let resolves_alike = !self.aligned.each(pair, |tree, index| tree.style(index).at(slot)).differ();
        let only_says_the_default = values.any(Option::is_none) && resolves_alike;
        only_paints || only_says_the_default
    }

    fn can_be_seen(&self, pair: Pair, name: &str) -> bool {
        self.shows_when_scrolled(pair, name)
            || self.changes_what_scrolls(pair)
            || self.shifts.are_within_reach_of(pair, pushes_neighbours(name))
            || (!is_layout(name) && self.holds_paint(pair) && !self.sight.shows_no_change(Nodes::Both(pair)))
    }

    /// Even a box that paints nothing can give a box around it more to scroll through.
    fn changes_what_scrolls(&self, pair: Pair) -> bool {
        let scrolled_size = |tree: &Tree, index: usize| {
            let pane = tree.snapshot.panes.iter().find(|pane| pane.node == index);
            pane.map(|pane| (pane.content.width, pane.content.height))
        };
        self.aligned.resized_at_all(pair)
            && self.aligned.ancestors(pair.after).any(|outer| self.aligned.each(outer, scrolled_size).differ())
    }

    fn holds_paint(&self, pair: Pair) -> bool {
        self.aligned.each(pair, |tree, index| tree.subtree(index).any(|inner| tree.paints(inner))).any(|holds| *holds)
    }

    fn shows_when_scrolled(&self, pair: Pair, name: &str) -> bool {
        let has = |property: &str, value: &str| {
            let values = self.aligned.each(pair, |tree: &Tree, index| tree.own_value(index, property));
            values.any(|own| own.is_some_and(|own| own.contains(value)))
        };
        let matters = match name {
            "position" => has(name, "sticky") || has(name, "fixed"),
            "background-attachment" => has(name, "fixed"),
            "top" | "right" | "bottom" | "left" => has("position", "sticky"),
            _ => name.starts_with("inset") && has("position", "sticky"),
        };
        matters && self.holds_paint(pair)
    }
}
