//! `main does-not-scroll`
//!
//! Holds if the scene's scroll scenario did not scroll the target's own box.
//!
//! Excuses a change of what scrolls.

use super::shared::{is_new_scroll_owner, scroll_evidence};
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::observation::Observation;
use crate::model::target::TargetName;

pub struct DoesNotScroll<'a> {
    pub target: &'a TargetName,
}

impl PageRule<'_> for DoesNotScroll<'_> {
    fn judge(&self, page: &Observation, _slack: f64) -> Judgement {
        let transition = scroll_evidence(page)?.transition.targets.get(self.target);
        let scrolled = transition.ok_or_else(|| page.why_missing(self.target))?.scrolled();
        Ok(Finding::new(!scrolled, if scrolled { "it scrolled" } else { "it did not scroll" }))
    }
}

impl Rule<'_> for DoesNotScroll<'_> {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        is_new_scroll_owner(variation)
    }
}
