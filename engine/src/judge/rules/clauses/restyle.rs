//! `nav restyle`
//!
//! Holds if a style changes inside the target. As a permission, it always holds.
//!
//! Excuses every edit of an own style inside the target, layout properties included, and what that pushes around in
//! there. It excuses the target's own box if its own layout was edited. It excuses no content and no damage.

use super::shared::{element_diff, follows_style_edits};
use crate::judge::diff::{ChangeKind, EditsInside, Element, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::bounded::counted;
use crate::model::clause::Purpose;

pub struct Restyle<'a> {
    pub target: Element<'a>,
    pub edits: EditsInside,
}

impl ChangeRule for Restyle<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        element_diff(diff, self.target)?;
        let count = diff.changes_in(self.target).filter(|change| change.kind == ChangeKind::Restyled).count();
        Ok(Finding::new(is_permission || count > 0 || self.edits.layout, counted(count, "change")))
    }
}

impl Rule for Restyle<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        if let Variation::Node(node) = variation
            && node.kind() == ChangeKind::Restyled
        {
            return node.edit_within(self.target).is_some();
        }
        follows_style_edits(self.target, self.edits, variation, diff)
    }

    fn applies(&self, purpose: Purpose, is_in_baseline: bool) -> bool {
        purpose == Purpose::Allow || is_in_baseline
    }

    fn can_guard(&self) -> bool {
        false
    }
}
