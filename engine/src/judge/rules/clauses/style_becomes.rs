//! `header.background-color = #1f2937`
//!
//! Holds if the target's computed style has that value afterwards. The style of `page` is its body's. As a
//! permission, it also holds if the style stays.
//!
//! Excuses that property taking that value inside the target, what this pushes around there, and the target's new
//! relationships to others, unless it runs into one. It excuses no damage.

use super::shared::{element_diff, rearranges};
use crate::judge::diff::{SceneDiff, Tree, readable, same_value, slot};
use crate::judge::rules::rule::{ChangeRule, ChangedNode, Finding, Judgement, Rule, Variation};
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

    fn brought_about(&self, node: ChangedNode) -> bool {
        node.cause().is_some_and(|cause| {
            cause.property == self.property
                && node.page.aligned.is_within(cause.nodes, self.target)
                && same_value(self.value, &readable(&cause.values.after))
        })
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
                node.is_within(self.target)
                    && self.brought_about(node)
                    && !node.kind().is_damage()
                    && (!node.kind().is_geometry() || node.pushed_by_edit_in(self.target).is_some())
            }
            Variation::Difference(_) => rearranges(self.target, variation, diff),
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }
}
