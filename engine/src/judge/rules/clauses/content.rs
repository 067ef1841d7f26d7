//! `orders content`
//!
//! Holds if text, an image, a child or the pixels inside the target change. As a permission, it always holds.
//!
//! Excuses those, the order of children, and what they push around inside the target. It excuses the target's own box
//! if that follows its own text. It excuses no style and no damage.

use super::shared::{TargetDifference, element_diff, rearranges};
use crate::judge::diff::{PageDiff, PixelScope, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, ChangedNode, Finding, Judgement, Rule, Variation};
use crate::model::bounded::counted;
use crate::model::clause::Purpose;
use crate::model::target::TargetName;

pub struct Content<'a> {
    pub target: &'a TargetName,
}

impl Content<'_> {
    fn is_repainted(&self, page: &PageDiff) -> bool {
        let tree = &page.aligned.trees.after;
        let Some(element) = tree.target(self.target) else { return false };
        page.repainted.iter().any(|region| region.overlaps(&tree.area(element).rect(), 0.0))
    }

    /// Content may come and go, but not the target itself, and not by fading out.
    fn is_new_content(&self, node: ChangedNode) -> bool {
        let fades = node.edit().is_some_and(|edit| edit.property == "opacity");
        let vanishes = node.kind().is_presence() && (node.is_around(self.target) || fades);
        node.kind().is_content() && !vanishes
    }
}

impl<'a> ChangeRule<'a> for Content<'a> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let page = element_diff(diff, self.target)?;
        let count = diff.changes_in(self.target).filter(|change| change.kind.is_content()).count();
        if count == 0 && self.is_repainted(page) {
            return Ok(Finding::new(true, "its pixels changed"));
        }
        Ok(Finding::new(is_permission || count > 0, counted(count, "change")))
    }
}

impl<'a> Rule<'a> for Content<'a> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        let edits = diff.edits_in(self.target);
        match variation {
            Variation::Node(node) => {
                (node.is_within(self.target) && self.is_new_content(node))
                    || (edits.content && node.is_consequence_inside(self.target))
                    || (edits.own_text && node.is_box_of(self.target))
            }
            Variation::Difference(difference) => match TargetDifference::within(self.target, difference, diff) {
                Some((inner, TargetDifference::Presence)) => inner != self.target,
                Some((inner, TargetDifference::Geometry)) => inner != self.target || edits.own_text,
                Some((_, TargetDifference::Fit)) => true,
                Some((_, TargetDifference::Harm)) => false,
                None => rearranges(self.target, variation, diff),
            },
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }

    fn applies(&self, purpose: Purpose, targets_are_visible: bool) -> bool {
        purpose == Purpose::Allow || targets_are_visible
    }

    fn can_guard(&self) -> bool {
        false
    }

    fn scope_pixels(&self, scope: &mut PixelScope<'a>) {
        scope.free.push(self.target);
    }
}
