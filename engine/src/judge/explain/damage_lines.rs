//! Damage in words: one line for each kind in each target.

use indexmap::{IndexMap, IndexSet};

use super::naming::{selector, selector_and_words};
use super::{ChangeLine, ElementBoxes, MAX_BOXES};
use crate::judge::diff::{Alignment, Area, ChangeKind, NodeChange};
use crate::judge::rules::{locked_axes, within_reach};
use crate::model::bounded::px;

struct Group<'a> {
    /// The first that befell text, or else the first of all.
    example: &'a NodeChange,
    elements: IndexSet<usize>,
}

pub(super) fn damage_lines(aligned: &Alignment, changes: &[&NodeChange]) -> Vec<ChangeLine> {
    let tree = &aligned.trees.after;
    let is_of_text = |change: &NodeChange| tree.node(damaged_node(change)).is_text();
    let mut groups = IndexMap::new();
    for &change in changes.iter().filter(|change| change.kind.is_damage()) {
        let index = damaged_node(change);
        let key = (change.kind, tree.facts[index].scope);
        let group = groups.entry(key).or_insert_with(|| Group { example: change, elements: IndexSet::new() });
        if is_of_text(change) && !is_of_text(group.example) {
            group.example = change;
        }
        group.elements.insert(tree.element(index));
    }
    groups.values().filter_map(|group| line(aligned, group)).collect()
}

/// Damage is always to a node of the later page.
fn damaged_node(change: &NodeChange) -> usize {
    let (_, index) = change.nodes.latest();
    index
}

fn line(aligned: &Alignment, Group { example, elements }: &Group) -> Option<ChangeLine> {
    let tree = &aligned.trees.after;
    let index = damaged_node(example);
    let other = example.other.map(|other| selector(tree, other)).unwrap_or_default();
    let found = example.found.clone().unwrap_or_default();
    let (harm, before, after) = match example.kind {
        ChangeKind::CutOff => {
            let size = |area: Area| format!("{}x{}", px(area.width()), px(area.height()));
            let whole = size(tree.area(index));
            let seen = size(within_reach(tree, index, locked_axes(aligned)));
            (format!("is cut off: {seen} of {whole} can be seen"), whole, seen)
        }
        ChangeKind::Overflows => (format!("no longer fits inside {other}"), "inside".into(), other),
        ChangeKind::Covered => (format!("is covered by {other}"), "clear".into(), other),
        ChangeKind::Unreadable => (format!("is unreadable, at a contrast of {found}"), "readable".into(), found),
        ChangeKind::JunkText => (format!("shows {found}"), "text".into(), found),
        ChangeKind::Broken => ("cannot be loaded".into(), "an image".into(), tree.node(index).content.clone()),
        ChangeKind::Blank => ("is blank".into(), "an image".into(), "blank".into()),
        ChangeKind::Unnamed => ("has lost its accessible name".into(), "named".into(), "unnamed".into()),
        ChangeKind::FocusHidden => ("no longer shows the focus".into(), "an indicator".into(), "none".into()),
        ChangeKind::Removed
        | ChangeKind::Added
        | ChangeKind::Content
        | ChangeKind::Reordered
        | ChangeKind::Restyled
        | ChangeKind::Resized
        | ChangeKind::Moved
        | ChangeKind::Semantics => return None,
    };
    let others = match (elements.len() - 1, harm.starts_with("is ")) {
        (0, _) => String::new(),
        (1, true) => ", and so is 1 more".into(),
        (more, true) => format!(", and so are {more} more"),
        (more, false) => format!(", like {more} more"),
    };
    let mut line = ChangeLine::about(aligned, aligned.nodes_of_later(index), None);
    let other_elements = elements.iter().filter(|other| **other != tree.element(index)).take(MAX_BOXES - 1);
    line.place.boxes.extend(other_elements.map(|other| ElementBoxes::of(aligned, aligned.nodes_of_later(*other))));
    Some(ChangeLine {
        kind: example.kind.to_string(),
        before: Some(before),
        after: Some(after),
        count: elements.len(),
        cause: Some(harm.trim_start_matches("is ").into()),
        description: format!("{} {harm}{others}", selector_and_words(tree, index)),
        ..line
    })
}
