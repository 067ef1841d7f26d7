//! Whether something that was added looks like its siblings.
//!
//! Each of its styles must occur among them, before or after the edit, so it may look like the former last item or
//! like every second row. A style in which three or more siblings all differ, such as an accent colour, is free.

use std::collections::HashSet;

use crate::judge::diff::{Alignment, Tree, readable};
use crate::model::snapshot::{PROPERTIES, Role, StyleProperty};

/// A style of a new node that none of its counterparts has.
pub struct Oddity {
    pub node: usize,
    pub property: &'static str,
    pub own: String,
    pub usual: String,
}

/// `root` is the addition, and `words` is the element in it that reads what was asked for, if it has that.
pub fn unlike_its_siblings(aligned: &Alignment, root: usize, words: Option<usize>) -> Option<Oddity> {
    let tree = &aligned.trees.after;
    let is_old_sibling = |other: &usize| tree.tag(*other) == tree.tag(root) && aligned.partners.after[*other].is_some();
    let siblings: Vec<usize> = tree.children(tree.node(root).parent?).iter().copied().filter(is_old_sibling).collect();
    let inside_siblings =
        || siblings.iter().flat_map(|&sibling| tree.subtree(sibling).map(move |node| (sibling, node)));

    for node in tree.subtree(root).filter(|node| tree.facts[*node].drawing.is_none()) {
        let own_path = path(tree, root, node);
        let at_same_path = inside_siblings().filter(|&(sibling, other)| path(tree, sibling, other) == own_path);
        let mut counterparts: Vec<usize> = at_same_path.map(|(_, other)| other).collect();
        // A wrapper of their own must not let the wanted words look as they like.
        if counterparts.is_empty() && tree.node(node).is_text() && words.is_some_and(|words| tree.holds(words, node)) {
            counterparts = inside_siblings().map(|(_, other)| other).filter(|it| tree.node(*it).is_text()).collect();
        }
        if let Some(oddity) = odd_style(aligned, node, &counterparts) {
            return Some(oddity);
        }
    }
    None
}

/// The tags from a node up to `root`.
fn path<'a>(tree: &Tree<'a>, root: usize, node: usize) -> Vec<&'a str> {
    tree.lineage(node).take_while(|element| *element != root).map(|element| tree.tag(element)).collect()
}

fn odd_style(aligned: &Alignment, node: usize, counterparts: &[usize]) -> Option<Oddity> {
    let tree = &aligned.trees.after;
    let first = *counterparts.first()?;
    let is_text = tree.node(node).is_text();
    let is_inked = tree.style(node).inked || counterparts.iter().any(|other| tree.style(*other).inked);
    let shows = |property: &StyleProperty| match (property.role, property.name) {
        (Role::Text, _) => is_text,
        _ if is_text || property.is_for_shapes() => false,
        (_, "border-color") => tree.style(node).get("border-width") != "0px",
        (Role::Paint, name) => is_inked && (name == "background-color" || !name.starts_with("background")),
        (Role::Effect, _) | (_, "padding") => true,
        (Role::Flow | Role::Layout, _) => false,
    };
    for (slot, property) in PROPERTIES.iter().enumerate().filter(|(_, property)| shows(property)) {
        let own = tree.style(node).at(slot);
        let now: HashSet<&str> = counterparts.iter().map(|other| tree.style(*other).at(slot)).collect();
        let mut earlier = counterparts.iter().filter_map(|other| aligned.partners.after[*other]);
        let is_free = now.len() >= 3 && now.len() == counterparts.len();
        if !is_free && !now.contains(own) && !earlier.any(|other| aligned.trees.before.style(other).at(slot) == own) {
            let usual = readable(tree.style(first).at(slot));
            return Some(Oddity { node, property: property.name, own: readable(own), usual });
        }
    }
    None
}
