//! `{nav} gains 'Reports'`
//!
//! Holds if something that reads so is added inside the element, and each addition looks like its siblings, where it has
//! them. As a permission, it also holds if nothing is added.
//!
//! Excuses the additions, and what they push around inside the element. It excuses no other edit and no damage.

use super::shared::{element_diff, follows_children, unlike_its_siblings};
use crate::judge::diff::{ChangeKind, Edit, EditsInside, Element, Nodes, PageDiff, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::bounded::{counted, quoted};
use crate::model::sides::Side;

pub struct Gains<'a> {
    pub target: Element<'a>,
    pub edits: EditsInside,
    pub text: &'a str,
}

impl Gains<'_> {
    /// The root of what an edit has added inside the element. All of a page that is new is such an addition.
    fn added_by(&self, edit: &Edit, page: &PageDiff) -> Option<usize> {
        let (ChangeKind::Added, Nodes::Only(Side::After, root)) = (edit.kind, edit.nodes) else { return None };
        let element = self.target.places.after?;
        (root != element && page.aligned.trees.after.holds(element, root)).then_some(root)
    }

    /// Whether an edit has put the words into a text that was already there, and has left the rest of that alone.
    fn is_inserted_by(&self, edit: &Edit, page: &PageDiff) -> bool {
        let rest = edit.values.after.replacen(self.text, " ", 1);
        edit.property == "text"
            && page.aligned.is_within(edit.nodes, self.target.places)
            && edit.values.after.contains(self.text)
            && rest.split_whitespace().eq(edit.values.before.split_whitespace())
    }
}

impl ChangeRule for Gains<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let page = element_diff(diff, self.target)?;
        let tree = &page.aligned.trees.after;
        let element = self.target.places.after.ok_or_else(|| diff.pages().after.why_missing(self.target))?;
        let mut additions: Vec<usize> = page.edits.iter().filter_map(|edit| self.added_by(edit, page)).collect();
        if self.target.places.before.is_none() {
            additions = tree.children(element).to_vec();
        }
        let wanted = additions.iter().find_map(|root| Some((*root, tree.reading(*root, self.text).last()?)));
        if wanted.is_none() && !page.edits.iter().any(|edit| self.is_inserted_by(edit, page)) {
            let Some(&first) = additions.first() else { return Ok(Finding::new(is_permission, "nothing was added")) };
            let finding = Finding::new(false, format!("it gained {}", quoted(&tree.words(first))));
            return Ok(finding.at(Some(Nodes::Only(Side::After, first)), ""));
        }
        for &root in &additions {
            let its_words = wanted.filter(|(holder, _)| *holder == root).map(|(_, words)| words);
            if let Some(odd) = unlike_its_siblings(&page.aligned, root, its_words) {
                let words = format!("{} is {}, where its siblings have {}", odd.property, odd.own, odd.usual);
                return Ok(Finding::against(Nodes::Only(Side::After, odd.node), odd.property, words));
            }
        }
        Ok(Finding::new(true, counted(additions.len().max(1), "addition")))
    }
}

impl Rule for Gains<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        if let Variation::Node(node) = variation
            && let Some(edit) = node.edit()
        {
            return self.added_by(edit, node.page).is_some() || self.is_inserted_by(edit, node.page);
        }
        self.edits.content && follows_children(self.target, true, variation, diff)
    }

    fn can_guard(&self) -> bool {
        false
    }
}
