//! Styles that go with a place in a list, such as zebra stripes, or no border under the last row.
//!
//! When a row comes or goes, others take such styles over. That is a consequence of the row's coming or going.

use super::{Alignment, Pair, Tree};
use crate::model::sides::Sides;

/// How far inside a row such a style is looked for.
const MAX_DEPTH: usize = 5;

/// Whether a node has the value that its counterpart had in the row whose place its own row has taken.
pub(super) fn follows_its_place<'a, T: PartialEq>(
    aligned: &'a Alignment,
    pair: Pair,
    value: impl Fn(&'a Tree, usize) -> T,
) -> bool {
    let Sides { before: old, after: new } = &aligned.trees;
    // The place of the node in its row, from the outside in.
    let mut path = Vec::new();
    for row in aligned.lineage(pair.after).take(MAX_DEPTH) {
        let Some(parents) = aligned.each(row, |tree, index| tree.node(index).parent).both() else { return false };
        // Someone who gives a row another class has edited it.
        if aligned.each(row, |tree, index| &tree.node(index).classes).differ() {
            return false;
        }
        let rows = aligned.each(parents, Tree::children);
        let places = Sides::from_fn(|side| rows[side].binary_search(&row[side]).unwrap_or_default());
        let takes_over_from = |former: usize| {
            let counterpart = path.iter().try_fold(former, |node, place| old.children(node).get(*place).copied());
            counterpart.is_some_and(|counterpart| {
                old.tag(counterpart) == new.tag(pair.after) && value(old, counterpart) == value(new, pair.after)
            })
        };
        if former_rows(rows.before, rows.after.len(), places).any(takes_over_from) {
            return true;
        }
        path.insert(0, places.after);
    }
    false
}

/// The earlier rows whose place a row has taken, counted from the start, by odd and even, and from the end.
fn former_rows(earlier: &[usize], count_after: usize, places: Sides<usize>) -> impl Iterator<Item = usize> {
    let from_end = Sides::new(earlier.len() - 1 - places.before, count_after - 1 - places.after);
    let mut former = Vec::new();
    if places.differ() {
        let same_parity = (0..=places.after).rev().step_by(2).find(|place| *place < earlier.len());
        former.extend(same_parity);
    }
    if from_end.differ() {
        former.extend((earlier.len() - 1).checked_sub(from_end.after));
    }
    former.into_iter().map(|place| earlier[place])
}
