//! `nav restyle`
//!
//! Holds if a style changes inside the target. As a permission, it always holds.
//!
//! Excuses every edit of an own style inside the target, layout properties included, and what that pushes around in
//! there. It excuses the target's own box if its own layout was edited. It excuses no content and no damage.

use super::shared::{TargetDifference, element_diff, is_made_to_scroll, rearranges};
use crate::judge::diff::{ChangeKind, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::bounded::counted;
use crate::model::clause::Purpose;
use crate::model::target::TargetName;

pub struct Restyle<'a> {
    pub target: &'a TargetName,
}

impl ChangeRule<'_> for Restyle<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        element_diff(diff, self.target)?;
        let count = diff.changes_in(self.target).filter(|change| change.kind == ChangeKind::Restyled).count();
        Ok(Finding::new(is_permission || count > 0 || diff.edits_in(self.target).layout, counted(count, "change")))
    }
}

impl Rule<'_> for Restyle<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        let edits = diff.edits_in(self.target);
        match variation {
            Variation::Node(node) => {
                (node.kind() == ChangeKind::Restyled && node.edit_within(self.target).is_some())
                    || (edits.layout && node.is_consequence_inside(self.target))
                    || (edits.own_layout && node.is_box_of(self.target))
            }
            Variation::Difference(difference) if is_made_to_scroll(self.target, difference, diff) => true,
            Variation::Difference(difference) => match TargetDifference::within(self.target, difference, diff) {
                Some((inner, TargetDifference::Geometry)) => inner != self.target || edits.own_layout,
                Some((_, TargetDifference::Fit)) => true,
                Some((_, TargetDifference::Presence | TargetDifference::Harm)) => false,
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
}
