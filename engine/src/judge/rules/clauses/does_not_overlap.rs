//! `nav does-not-overlap main`
//!
//! Holds if the boxes of the two targets share no area.
//!
//! Excuses a change in whether they overlap.

use super::shared::Related;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{Judgement, PageRule, Rule, Variation};
use crate::model::observation::Observation;
use crate::model::relationship::Relationship;
use crate::model::target::TargetName;

pub struct DoesNotOverlap<'a> {
    pub first: &'a TargetName,
    pub second: &'a TargetName,
}

impl DoesNotOverlap<'_> {
    fn related(&self) -> Related<'_> {
        Related { first: self.first, relationship: Relationship::DoesNotOverlap, second: self.second }
    }
}

impl PageRule<'_> for DoesNotOverlap<'_> {
    fn judge(&self, page: &Observation, slack: f64) -> Judgement {
        self.related().judge(page, slack)
    }
}

impl Rule<'_> for DoesNotOverlap<'_> {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        self.related().excuses(variation)
    }
}
