//! `footer follows main`
//!
//! Holds if both are visible, and the first starts where the second ends, or lower.
//!
//! Excuses a change in whether one follows the other.

use super::shared::{Related, any_box};
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::bounded::px;
use crate::model::observation::Observation;
use crate::model::relationship::Relationship;
use crate::model::target::TargetName;

pub struct Follows<'a> {
    pub lower: &'a TargetName,
    pub upper: &'a TargetName,
}

impl PageRule<'_> for Follows<'_> {
    fn judge(&self, page: &Observation, slack: f64) -> Judgement {
        let Self { lower, upper } = *self;
        let start = any_box(page, lower)?.y;
        let end = any_box(page, upper)?.bottom;
        if let Some(hidden) = [lower, upper].into_iter().find(|name| page.is_hidden(name)) {
            return Ok(Finding::new(false, page.why_missing(hidden)));
        }
        Ok(Finding::new(end <= start + slack, format!("{lower} starts at {}, {upper} ends at {}", px(start), px(end))))
    }
}

impl Rule<'_> for Follows<'_> {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        Related { first: self.lower, relationship: Relationship::FollowsVertically, second: self.upper }
            .excuses(variation)
    }
}
