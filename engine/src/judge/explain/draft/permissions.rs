//! Drafting permissions, for the edits that no exact clause could say.

use indexmap::IndexMap;

use super::outline::{Draft, permission};
use super::selectors::selection_of_one;
use super::styles::colour_clauses;
use crate::judge::diff::{ChangeKind, Edit, Nodes, PageDiff};
use crate::model::clause::{Aspect, Purpose, Selection};
use crate::model::sides::Side;
use crate::model::target::TargetName;

pub(super) fn add(draft: &mut Draft) {
    for clause in colour_clauses(draft) {
        draft.add_typed(Purpose::Allow, &clause);
    }
    let page = draft.page;
    let mut groups: IndexMap<(TargetName, bool), Vec<&Edit>> = IndexMap::new();
    for edit in draft.open_edits() {
        let (side, index) = edit.nodes.latest();
        let target = page.aligned.trees[side].nearest_target(index);
        groups.entry((target, edit.kind == ChangeKind::Restyled)).or_default().push(edit);
    }
    for ((target, is_style), edits) in groups {
        let aspect = if is_style { Aspect::Restyle } else { Aspect::Content };
        let narrower = if target.is_page() { around(page, &edits) } else { None };
        if !narrower.is_some_and(|subject| draft.add(permission(subject, aspect))) {
            draft.add(permission(Selection::from(&target), aspect));
        }
    }
}

/// The innermost element of the baseline that holds all of these edits.
fn around(page: &PageDiff, edits: &[&Edit]) -> Option<Selection> {
    let aligned = &page.aligned;
    let tree = &aligned.trees.before;
    let in_baseline = |edit: &&Edit| match edit.nodes {
        Nodes::Both(pair) if edit.property.is_empty() => tree.node(pair.before).parent,
        Nodes::Both(pair) => Some(pair.before),
        Nodes::Only(Side::Before, index) => tree.node(index).parent,
        Nodes::Only(Side::After, index) => aligned.ancestors(index).next().map(|pair| pair.before),
    };
    let nodes: Vec<usize> = edits.iter().map(in_baseline).collect::<Option<_>>()?;
    let holds_all =
        |outer: &usize| tree.node(*outer).is_element() && nodes.iter().all(|node| tree.holds(*outer, *node));
    let holder = tree.lineage(nodes[0]).find(holds_all)?;
    selection_of_one(tree, tree.facts[holder].drawing.unwrap_or(holder))
}
