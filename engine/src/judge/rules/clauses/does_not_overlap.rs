//! `nav does-not-overlap main`
//!
//! Holds if the boxes of the two targets share no area.
//!
//! Excuses a change in whether they overlap.

use super::shared::Related;
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Judgement, PageRule, Rule, Variation};
use crate::model::relationship::Relationship;

pub struct DoesNotOverlap<'a> {
    pub first: Element<'a>,
    pub second: Element<'a>,
}

impl DoesNotOverlap<'_> {
    fn related(&self) -> Related<'_> {
        Related { first: self.first, relationship: Relationship::DoesNotOverlap, second: self.second }
    }
}

impl PageRule for DoesNotOverlap<'_> {
    fn judge(&self, page: OnePage, slack: f64) -> Judgement {
        self.related().judge(page, slack)
    }
}

impl Rule for DoesNotOverlap<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        self.related().excuses(variation, diff)
    }
}
