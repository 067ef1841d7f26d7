//! `logo fits-inside header`
//!
//! Holds if the first target's box lies inside the second's.
//!
//! Excuses a change in whether one fits inside the other.

use super::shared::Related;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{Judgement, PageRule, Rule, Variation};
use crate::model::observation::Observation;
use crate::model::relationship::Relationship;
use crate::model::target::TargetName;

pub struct FitsInside<'a> {
    pub target: &'a TargetName,
    pub container: &'a TargetName,
}

impl FitsInside<'_> {
    fn related(&self) -> Related<'_> {
        Related { first: self.target, relationship: Relationship::FitsInside, second: self.container }
    }
}

impl PageRule<'_> for FitsInside<'_> {
    fn judge(&self, page: &Observation, slack: f64) -> Judgement {
        self.related().judge(page, slack)
    }
}

impl Rule<'_> for FitsInside<'_> {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        self.related().excuses(variation)
    }
}
