//! `banner added`, `banner removed`, `menu shown`, `menu hidden`
//!
//! Holds if the target comes or goes in that way. As a permission, it also holds if the target stays as it was.
//!
//! Excuses all inside a target that does so, and its new relationships to others. It does not excuse damage inside a
//! target that arrives.

use super::shared::{Rearranged, TargetDifference, rearranges};
use crate::judge::diff::{Element, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::clause::{Presence, Purpose};

pub struct ComesOrGoes<'a> {
    pub target: Element<'a>,
    pub wanted: Presence,
}

impl ComesOrGoes<'_> {
    fn has_happened(&self, diff: SceneDiff) -> bool {
        let Some(found) = diff.presence(self.target) else { return false };
        // A snapshot lacks what has `display: none`, so for a selector that cannot be told from being absent.
        let may_be_undisplayed = self.target.target().is_none() && matches!(found, Presence::Added | Presence::Removed);
        (found == self.wanted || (may_be_undisplayed && found.arrives() == self.wanted.arrives()))
            && diff.slipped_from_its_locator(self.target).is_none()
    }

    /// A target that a change adds is only taken to have been absent. Its selector may name something old.
    fn is_only_said_to_be_new(&self, diff: SceneDiff) -> bool {
        diff.presence(self.target) == Some(Presence::Added)
            && diff.page.is_some()
            && diff.changes_in(self.target).all(|change| change.kind.is_consequence())
    }
}

impl ChangeRule for ComesOrGoes<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let standing = diff.standing(self.target)?;
        if !is_permission && self.is_only_said_to_be_new(diff) {
            return Ok(Finding::new(false, "it shows nothing that was not there before"));
        }
        if diff.slipped_from_its_locator(self.target).is_some() {
            return Ok(Finding::new(false, "its selector no longer matches, but the element is still there"));
        }
        let holds = self.has_happened(diff) || (is_permission && !standing.differ());
        Ok(Finding::new(holds, format!("{} -> {}", standing.before, standing.after)))
    }
}

impl Rule for ComesOrGoes<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Node(node) => {
                let arrives_damaged = self.wanted.arrives() && node.kind().is_damage();
                node.is_within(self.target) && self.has_happened(diff) && !arrives_damaged
            }
            Variation::Difference(difference) if self.has_happened(diff) => {
                TargetDifference::within(self.target, difference, diff).is_some()
                    || Rearranged::of(difference).is_some_and(|both| both.involves(self.target, diff))
            }
            Variation::Difference(_) => rearranges(self.target, variation, diff),
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }

    fn applies(&self, purpose: Purpose, is_in_baseline: bool) -> bool {
        if purpose == Purpose::Allow {
            true
        } else if self.wanted.arrives() {
            !is_in_baseline
        } else {
            is_in_baseline
        }
    }

    fn can_guard(&self) -> bool {
        false
    }
}
