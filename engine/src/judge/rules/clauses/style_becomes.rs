//! `header.background-color = #1f2937`, `{.card}.padding = 24px`
//!
//! Holds if the element has that value afterwards. The property may be any, and a shorthand too. The style of `page` is
//! its body's. As a permission, it also holds if the style stays.
//!
//! Excuses the edit that gives the element that value, what inherits from it, what it pushes around inside the element,
//! and the element's own box. It excuses no damage.

use super::shared::{element_diff, follows_style_edits, has_value, value_of};
use crate::judge::diff::{ChangeKind, Edit, EditsInside, Element, Nodes, PageDiff, SceneDiff, Tree, is_inherited};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::css::{longhands, share_a_longhand};
use crate::model::sides::Side;

pub struct StyleBecomes<'a> {
    target: Element<'a>,
    property: &'a str,
    value: &'a str,
    /// The indexes of the page's edits that it asks for.
    asked: Vec<usize>,
    edits: EditsInside,
}

impl<'a> StyleBecomes<'a> {
    pub fn new(target: Element<'a>, property: &'a str, value: &'a str, page: Option<&PageDiff>) -> Self {
        let mut rule = Self { target, property, value, asked: Vec::new(), edits: EditsInside::of(target.places, page) };
        if let Some(page) = page {
            rule.asked = (0..page.edits.len()).filter(|index| rule.asks_for(&page.edits[*index], page)).collect();
        }
        rule
    }

    fn styled(&self, tree: &Tree, side: Side) -> Option<usize> {
        let element = self.target.places[side]?;
        Some(if self.target.is_page() { tree.body().unwrap_or(element) } else { element })
    }

    fn asks_for(&self, edit: &Edit, page: &PageDiff) -> bool {
        let aligned = &page.aligned;
        let tree = &aligned.trees.after;
        let (Nodes::Both(pair), Some(element)) = (edit.nodes, self.styled(tree, Side::After)) else { return false };
        // A link or a field inside does not inherit by itself, and may be given the same value.
        let is_on_it = pair.after == element
            || (aligned.is_within(edit.nodes, self.target.places)
                && (is_inherited(self.property) || pair.after == Tree::ROOT));
        if !is_on_it {
            return false;
        }
        let edited = if edit.kind == ChangeKind::Content && edit.property == "image" {
            "background-image"
        } else {
            &edit.property
        };
        // An edit may be told as a shorthand, of which the clause names only a part.
        let is_named_or_kept = |longhand: &&str| {
            share_a_longhand(longhand, self.property)
                || !aligned.each(pair, |tree, index| value_of(tree, index, longhand)).differ()
        };
        share_a_longhand(edited, self.property)
            && longhands(edited).iter().all(is_named_or_kept)
            && has_value(tree, pair.after, self.property, self.value)
    }
}

impl ChangeRule for StyleBecomes<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let aligned = &element_diff(diff, self.target)?.aligned;
        let trees = &aligned.trees;
        let element =
            self.styled(&trees.after, Side::After).ok_or_else(|| diff.pages().after.why_missing(self.target))?;
        let before = self.styled(&trees.before, Side::Before).map(|it| value_of(&trees.before, it, self.property));
        let after = value_of(&trees.after, element, self.property);
        let holds = has_value(&trees.after, element, self.property, self.value)
            || (is_permission && before.as_ref() == Some(&after));
        let finding = Finding::new(holds, format!("{} -> {after}", before.as_deref().unwrap_or("absent")));
        Ok(finding.at(Some(aligned.nodes_of_later(element)), self.property))
    }
}

impl Rule for StyleBecomes<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        if let Variation::Node(node) = variation
            && let Some(edit) = node.change.edit
        {
            return self.asked.contains(&edit);
        }
        // An old baseline shows no edit of a layout property, only the boxes that it has moved.
        let may_be_unseen = diff.page.is_some_and(|page| !page.aligned.has_own_styles());
        (may_be_unseen || !self.asked.is_empty()) && follows_style_edits(self.target, self.edits, variation, diff)
    }
}
