//! `main wider-than nav`
//!
//! Holds if the first target's box is wider than the second's.
//!
//! Excuses a change in which of them is wider.

use super::shared::Related;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{Judgement, PageRule, Rule, Variation};
use crate::model::observation::Observation;
use crate::model::relationship::Relationship;
use crate::model::target::TargetName;

pub struct WiderThan<'a> {
    pub wider: &'a TargetName,
    pub narrower: &'a TargetName,
}

impl WiderThan<'_> {
    fn related(&self) -> Related<'_> {
        Related { first: self.wider, relationship: Relationship::WiderThan, second: self.narrower }
    }
}

impl PageRule<'_> for WiderThan<'_> {
    fn judge(&self, page: &Observation, slack: f64) -> Judgement {
        self.related().judge(page, slack)
    }
}

impl Rule<'_> for WiderThan<'_> {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        self.related().excuses(variation)
    }
}
