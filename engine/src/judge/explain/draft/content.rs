//! Drafting the clauses about words, and about what came or went.

use indexmap::IndexMap;

use super::outline::{Draft, MOST_EXACT, permission};
use super::selectors::{selection_of, selection_of_one};
use crate::judge::diff::{ChangeKind, Nodes, Pair, Tree};
use crate::model::clause::{Aspect, Phrase, Primitive, Purpose, Selection};
use crate::model::sides::{Side, Sides};

/// A longer text is no name for an element.
const LONGEST_NAME: usize = 60;

pub(super) fn add_presence_of_targets(draft: &mut Draft) {
    for name in draft.targets() {
        let Some(change) = draft.diff.presence(draft.diff.target(name)) else { continue };
        draft.add((Purpose::Request, Primitive::TargetPresence { target: name.into(), change }));
        if change.arrives() {
            draft.add(permission(name.into(), Aspect::Overlay));
        }
    }
}

/// Requests one element's new text, or a phrase that was replaced in several.
pub(super) fn add_texts(draft: &mut Draft) {
    let trees = &draft.page.aligned.trees;
    let mut groups: IndexMap<Sides<String>, Vec<Pair>> = IndexMap::new();
    for edit in draft.open_edits() {
        if let (Nodes::Both(pair), "text") = (edit.nodes, edit.property.as_str()) {
            groups.entry(differing_words(edit.values.as_ref().map(String::as_str))).or_default().push(pair);
        }
    }
    if groups.len() > MOST_EXACT {
        return;
    }
    for (words, pairs) in groups {
        let becomes = |pair: &Pair| {
            let text = trees.after.words(pair.after).parse().ok()?;
            Some(Primitive::TextBecomes { target: selection_of_one(&trees.before, pair.before)?, text })
        };
        let replaced = words.map(|words| words.parse::<Phrase>().ok()).both().map(|phrases| Primitive::TextReplaced {
            target: Selection::page(),
            from: phrases.before,
            to: phrases.after,
        });
        let mut options = Vec::from_iter(replaced);
        if let [only] = &pairs[..] {
            options.splice(..0, becomes(only));
        }
        options.into_iter().any(|primitive| draft.add((Purpose::Request, primitive)));
    }
}

/// Two texts without the words that both end with and both start with, but with two words each where they have them.
fn differing_words(texts: Sides<&str>) -> Sides<String> {
    let mut words = texts.map(|text| Vec::from_iter(text.split_whitespace()));
    while words.all(|words| words.len() > 2) {
        if words.before[0] == words.after[0] {
            words = words.map(|words| words[1..].to_vec());
        } else if words.before.last() == words.after.last() {
            words = words.map(|words| words[..words.len() - 1].to_vec());
        } else {
            break;
        }
    }
    words.map(|words| words.join(" "))
}

pub(super) fn add_gains(draft: &mut Draft) {
    let aligned = &draft.page.aligned;
    for (holder, roots) in by_holder(draft, Side::After) {
        let target = aligned.partners.after[holder].and_then(|old| selection_of_one(&aligned.trees.before, old));
        let text = roots.iter().find_map(|root| name_of(&aligned.trees.after, *root));
        if let (Some(target), Some(text)) = (target, text) {
            draft.add((Purpose::Request, Primitive::TargetGains { target, text }));
        }
    }
}

pub(super) fn add_losses(draft: &mut Draft) {
    let tree = &draft.page.aligned.trees.before;
    for (holder, roots) in by_holder(draft, Side::Before) {
        let named = selection_of_one(tree, holder).zip(name_of(tree, roots[0]));
        if let Some((target, text)) = named {
            draft.add((Purpose::Request, Primitive::TargetLoses { target, text }));
        }
        if let Some(subject) = selection_of(tree, &roots, |other| roots.contains(&other)) {
            draft.add_typed(Purpose::Request, &format!("{subject} removed"));
        }
    }
}

/// The roots of what only one side has, by the element that they are in. That of a cell is its table.
fn by_holder(draft: &Draft, side: Side) -> IndexMap<usize, Vec<usize>> {
    let tree = &draft.page.aligned.trees[side];
    let mut groups: IndexMap<usize, Vec<usize>> = IndexMap::new();
    for edit in draft.open_edits().into_iter().filter(|edit| edit.kind == ChangeKind::of_only(side)) {
        let Some(root) = edit.nodes.on(side).filter(|root| tree.facts[*root].drawing.is_none()) else { continue };
        if let Some(holder) = tree.table_of_cell(root).or(tree.node(root).parent) {
            groups.entry(holder).or_default().push(root);
        }
    }
    if groups.len() <= MOST_EXACT { groups } else { IndexMap::new() }
}

/// All that an element reads, or else the first thing in it.
fn name_of(tree: &Tree, root: usize) -> Option<Phrase> {
    let first = tree.writings(root).next().map(|run| tree.words(tree.element(run)));
    let whole = (tree.tag(root) != "tr").then(|| tree.words(root));
    let names = whole.into_iter().chain(first).chain(tree.label(root).map(String::from));
    names.filter(|name| name.chars().count() <= LONGEST_NAME).find_map(|name| name.parse().ok())
}
