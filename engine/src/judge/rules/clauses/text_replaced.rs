//! `text 'Sign in' -> 'Log in'`, `{nav} text 'Sign in' -> 'Log in'`
//!
//! Holds if each use of the one phrase inside the subject has become the other. A phrase is whole words, within one run
//! of text or one field. As a permission, it always holds.
//!
//! Excuses a text in which nothing else differs, and the box of its element, which may follow.

use super::shared::{element_diff, follows_own_text};
use crate::judge::diff::{ChangeKind, Edit, Element, Nodes, PageDiff, SceneDiff, Tree};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::bounded::{counted, quoted};

pub struct TextReplaced<'a> {
    target: Element<'a>,
    from: &'a str,
    to: &'a str,
    /// The elements whose text has been replaced in just that way.
    reworded: Vec<Element<'a>>,
}

/// Where a text has a phrase, other than as part of longer words. Scripts without spaces have no such parts.
fn places<'t>(text: &'t str, phrase: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_letter = |c: char| c.is_alphanumeric() && c < '\u{e00}';
    text.match_indices(phrase).map(|(at, _)| at).filter(move |at| {
        let joins_start = phrase.starts_with(is_letter) && text[..*at].ends_with(is_letter);
        let joins_end = phrase.ends_with(is_letter) && text[at + phrase.len()..].starts_with(is_letter);
        !joins_start && !joins_end
    })
}

impl<'a> TextReplaced<'a> {
    pub fn new(target: Element<'a>, from: &'a str, to: &'a str, page: Option<&PageDiff>) -> Self {
        let mut rule = Self { target, from, to, reworded: Vec::new() };
        if let Some(page) = page {
            let edits = page.edits.iter().filter(|edit| page.aligned.is_within(edit.nodes, target.places));
            rule.reworded =
                edits.filter(|edit| rule.is_the_replacement(edit)).map(|it| Element::inner(it.nodes)).collect();
        }
        rule
    }

    /// Where a text has the old phrase, other than inside the new one.
    fn uses(&self, text: &str) -> Vec<usize> {
        let is_in_new = |at: &usize| {
            places(text, self.to).any(|start| start <= *at && at + self.from.len() <= start + self.to.len())
        };
        places(text, self.from).filter(|at| !is_in_new(at)).collect()
    }

    fn is_the_replacement(&self, edit: &Edit) -> bool {
        let mut text = edit.values.before.clone();
        for at in self.uses(&edit.values.before).into_iter().rev() {
            text.replace_range(at..at + self.from.len(), self.to);
        }
        matches!(edit.kind, ChangeKind::Content | ChangeKind::Semantics)
            && edit.values.differ()
            && text == edit.values.after
    }

    fn first_use(&self, tree: &Tree, root: usize) -> Option<usize> {
        tree.writings(root).find(|run| !self.uses(&tree.node(*run).content).is_empty())
    }
}

impl ChangeRule for TextReplaced<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let page = element_diff(diff, self.target)?;
        let root = self.target.places.after.ok_or_else(|| diff.pages().after.why_missing(self.target))?;
        if !is_permission {
            if let Some(run) = self.first_use(&page.aligned.trees.after, root) {
                return Ok(Finding::against(page.aligned.nodes_of_later(run), "", "the old phrase remains".into()));
            }
            let has_gone_wrong = |edit: &&Edit| {
                matches!(edit.nodes, Nodes::Both(_))
                    && edit.kind == ChangeKind::Content
                    && page.aligned.is_within(edit.nodes, self.target.places)
                    && !self.uses(&edit.values.before).is_empty()
                    && places(&edit.values.after, self.to).next().is_none()
            };
            if let Some(edit) = page.edits.iter().find(has_gone_wrong) {
                return Ok(Finding::against(edit.nodes, "", format!("it became {}", quoted(&edit.values.after))));
            }
        }
        Ok(Finding::new(true, counted(self.reworded.len(), "use")))
    }
}

impl Rule for TextReplaced<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        if let Variation::Node(node) = variation
            && let Some(edit) = node.edit_within(self.target)
        {
            return self.is_the_replacement(edit);
        }
        self.reworded.iter().any(|element| follows_own_text(*element, variation, diff))
    }

    fn has_work_in(&self, tree: &Tree, element: usize) -> bool {
        self.first_use(tree, element).is_some()
    }

    fn can_guard(&self) -> bool {
        false
    }
}
