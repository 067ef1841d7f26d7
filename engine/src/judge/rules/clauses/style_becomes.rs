//! `header.background-color = #1f2937`
//!
//! Holds if the target's computed style has that value afterwards. The style of `page` is its body's. As a
//! permission, it also holds if the style stays.
//!
//! Excuses that property taking that value inside the target, what this pushes around there, and the target's new
//! relationships to others, unless it runs into one. It excuses no damage.

use super::shared::{element_diff, rearranges};
use crate::judge::diff::{SceneDiff, Tree, readable, resolved_slot, same_value, slot};
use crate::judge::rules::rule::{ChangeRule, ChangedNode, Finding, Judgement, Rule, Variation};
use crate::model::sides::Side;
use crate::model::target::TargetName;

pub struct StyleBecomes<'a> {
    pub target: &'a TargetName,
    pub property: &'a str,
    pub value: &'a str,
}

impl StyleBecomes<'_> {
    fn value_in<'t>(&self, tree: &'t Tree) -> Option<&'t str> {
        let element = tree.target(self.target)?;
        let element = if self.target.is_page() { tree.body().unwrap_or(element) } else { element };
        Some(tree.style(element).at(slot(self.property)?))
    }

    /// Whether a change is an edit inside the target that gives the property its value, or inherits from one.
    fn is_asked_for(&self, node: ChangedNode) -> bool {
        let (Some(edit), Some(wanted)) = (node.edit_within(self.target), slot(self.property)) else { return false };
        let Some(element) = edit.nodes.on(Side::After) else { return false };
        let sets_property = resolved_slot(&edit.property) == Some(wanted)
            || (edit.property == "image" && self.property.ends_with("-image"));
        sets_property && same_value(self.value, node.page.aligned.trees.after.style(element).at(wanted))
    }

    fn has_changed(&self, node: ChangedNode) -> bool {
        node.page.aligned.trees.as_ref().map(|tree| self.value_in(tree)).differ()
    }
}

impl ChangeRule<'_> for StyleBecomes<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let trees = &element_diff(diff, self.target)?.aligned.trees;
        let before = self.value_in(&trees.before);
        let after = self.value_in(&trees.after).ok_or_else(|| diff.after.why_missing(self.target))?;
        let holds = same_value(self.value, after) || (is_permission && before == Some(after));
        Ok(Finding::new(holds, format!("{} -> {}", readable(before.unwrap_or("absent")), readable(after))))
    }
}

impl Rule<'_> for StyleBecomes<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Node(node) => {
                let is_pushed = diff.edits_in(self.target).layout && node.is_consequence_inside(self.target);
                self.is_asked_for(node) || (is_pushed && self.has_changed(node))
            }
            Variation::Difference(_) => rearranges(self.target, variation, diff),
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }
}
