//! `{nav} loses 'Reports'`
//!
//! Holds if an element that reads so goes from inside the subject. A cell of a table may take its row or its column
//! along. As a permission, it always holds.
//!
//! Excuses that removal and no other, and what it pushes around inside the subject.

use super::shared::{element_diff, follows_children};
use crate::judge::diff::{ChangeKind, Element, Nodes, PageDiff, SceneDiff, Tree};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::bounded::counted;
use crate::model::sides::Side;

pub struct Loses<'a> {
    target: Element<'a>,
    text: &'a str,
    /// The roots, in the baseline, of what has gone as the clause says.
    lost: Vec<usize>,
}

impl<'a> Loses<'a> {
    pub fn new(target: Element<'a>, text: &'a str, page: Option<&PageDiff>) -> Self {
        let lost = page.zip(target.places.before).map(|(page, element)| lost_from(page, element, text));
        Self { target, text, lost: lost.unwrap_or_default() }
    }
}

fn lost_from(page: &PageDiff, element: usize, text: &str) -> Vec<usize> {
    let tree = &page.aligned.trees.before;
    let removals = page.edits.iter().filter(|edit| edit.kind == ChangeKind::Removed);
    let mut removed: Vec<usize> = removals.filter_map(|edit| edit.nodes.on(Side::Before)).collect();
    removed.retain(|root| *root != element && tree.holds(element, *root));

    let is_its_row = |root: usize| tree.tag(root) == "tr" && tree.reading(root, text).next().is_some();
    let named: Vec<usize> =
        removed.iter().copied().filter(|root| tree.reads(*root, text) || is_its_row(*root)).collect();
    removed.retain(|root| named.iter().any(|other| other == root || share_a_column(tree, *other, *root)));
    removed
}

fn share_a_column(tree: &Tree, first: usize, second: usize) -> bool {
    tree.table_of_cell(first).is_some_and(|table| tree.table_of_cell(second) == Some(table))
        && tree.area(first).x == tree.area(second).x
}

impl ChangeRule for Loses<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let aligned = &element_diff(diff, self.target)?.aligned;
        if is_permission || !self.lost.is_empty() {
            return Ok(Finding::new(true, counted(self.lost.len(), "removal")));
        }
        let tree = &aligned.trees.after;
        Ok(match self.target.places.after.and_then(|element| tree.reading(element, self.text).next()) {
            Some(kept) => Finding::against(aligned.nodes_of_later(kept), "", "it is still there".into()),
            None => Finding::new(false, "nothing that reads just so was removed"),
        })
    }
}

impl Rule for Loses<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        if let Variation::Node(node) = variation
            && let Some(edit) = node.edit()
        {
            return matches!(edit.nodes, Nodes::Only(Side::Before, root) if self.lost.contains(&root));
        }
        !self.lost.is_empty() && follows_children(self.target, false, variation, diff)
    }

    fn has_work_in(&self, tree: &Tree, element: usize) -> bool {
        tree.reading(element, self.text).next().is_some()
    }

    fn can_guard(&self) -> bool {
        false
    }
}
