//! `logo fits-inside header`
//!
//! Holds if the first target's box lies inside the second's.
//!
//! Excuses a change in whether one fits inside the other.

use super::shared::Related;
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Judgement, PageRule, Rule, Variation};
use crate::model::relationship::Relationship;

pub struct FitsInside<'a> {
    pub target: Element<'a>,
    pub container: Element<'a>,
}

impl FitsInside<'_> {
    fn related(&self) -> Related<'_> {
        Related { first: self.target, relationship: Relationship::FitsInside, second: self.container }
    }
}

impl PageRule for FitsInside<'_> {
    fn judge(&self, page: OnePage, slack: f64) -> Judgement {
        self.related().judge(page, slack)
    }
}

impl Rule for FitsInside<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        self.related().excuses(variation, diff)
    }
}
