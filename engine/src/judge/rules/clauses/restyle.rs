//! `nav restyle`
//!
//! Holds if a style changes inside the target. As a permission, it always holds.
//!
//! Excuses every change of style inside the target, and what that pushes around there. It excuses no content, no
//! damage, and not the target's own box.

use super::shared::{TargetDifference, element_diff, rearranges};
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
        Ok(Finding::new(is_permission || count > 0, counted(count, "change")))
    }
}

impl Rule<'_> for Restyle<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Node(node) => {
                let pushed_by = node.pushed_by_edit_in(self.target).map(|cause| cause.kind);
                node.is_within(self.target)
                    && (node.kind() == ChangeKind::Restyled || pushed_by == Some(ChangeKind::Restyled))
            }
            Variation::Difference(difference) => match TargetDifference::within(self.target, difference, diff) {
                Some((inner, TargetDifference::Geometry)) => inner != self.target,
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
