//! `main does-not-scroll`
//!
//! Holds if the scene's scroll scenario did not scroll the target's own box.
//!
//! Excuses a change of what scrolls.

use super::shared::{is_new_scroll_owner, scroll_evidence};
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};

pub struct DoesNotScroll<'a> {
    pub target: Element<'a>,
}

impl PageRule for DoesNotScroll<'_> {
    fn judge(&self, page: OnePage, _slack: f64) -> Judgement {
        let name = self.target.target().ok_or("only the scrolling of a configured target is recorded")?;
        let transition = scroll_evidence(page)?.transition.targets.get(name);
        let scrolled = transition.ok_or_else(|| page.why_missing(self.target))?.scrolled();
        Ok(Finding::new(!scrolled, if scrolled { "it scrolled" } else { "it did not scroll" }))
    }
}

impl Rule for DoesNotScroll<'_> {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        is_new_scroll_owner(variation)
    }
}
