//! `footer below-fold`
//!
//! Holds if the target lay below the viewport before the scene's scroll scenario began.
//!
//! Excuses nothing.

use super::shared::scroll_evidence;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::observation::{Observation, Vertical};
use crate::model::target::TargetName;

pub struct BelowFold<'a> {
    pub target: &'a TargetName,
}

impl PageRule<'_> for BelowFold<'_> {
    fn judge(&self, page: &Observation, _slack: f64) -> Judgement {
        let at_first = scroll_evidence(page)?.initial.targets.get(self.target);
        let relation = at_first.and_then(|target| target.viewport_relation.available());
        let vertical = relation.ok_or_else(|| page.why_missing(self.target))?.vertical;
        Ok(Finding::new(vertical == Vertical::Below, format!("{vertical} the viewport")))
    }
}

impl Rule<'_> for BelowFold<'_> {
    fn excuses(&self, _variation: Variation, _diff: SceneDiff) -> bool {
        false
    }
}
