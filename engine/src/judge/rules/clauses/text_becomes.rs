//! `{h1}.text = 'Overview'`
//!
//! Holds if the element reads exactly that afterwards. As a permission, it also holds if its text stays.
//!
//! Excuses edits of the text inside it, and its own box, which may follow. It excuses no style and no child.

use super::shared::{element_diff, follows_own_text};
use crate::judge::diff::{ChangeKind, EditsInside, Element, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::bounded::quoted;

pub struct TextBecomes<'a> {
    pub target: Element<'a>,
    pub edits: EditsInside,
    pub text: &'a str,
}

impl ChangeRule for TextBecomes<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        element_diff(diff, self.target)?;
        let pages = diff.pages();
        let (tree, index) = pages.after.node(self.target).ok_or_else(|| pages.after.why_missing(self.target))?;
        let before = pages.before.node(self.target).map(|(tree, index)| tree.words(index));
        let after = tree.words(index);
        let holds = tree.reads(index, self.text) || (is_permission && before.as_ref() == Some(&after));
        let actual = format!("{} -> {}", before.as_deref().map_or("absent".into(), quoted), quoted(&after));
        Ok(Finding::new(holds, actual).at(self.target.nodes(), ""))
    }
}

impl Rule for TextBecomes<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        if let Variation::Node(node) = variation {
            // An icon font's glyph is the text of a pseudo-element, and no part of what the element reads.
            let is_reworded = node.edit_within(self.target).is_some_and(|edit| {
                let (side, index) = edit.nodes.latest();
                matches!(edit.property.as_str(), "text" | "value")
                    && node.page.aligned.trees[side].node(index).is_element()
            });
            if is_reworded || (node.kind() == ChangeKind::JunkText && node.is_within(self.target)) {
                return true;
            }
        }
        self.edits.content && follows_own_text(self.target, variation, diff)
    }
}
