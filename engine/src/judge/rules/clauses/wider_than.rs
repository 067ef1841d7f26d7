//! `main wider-than nav`
//!
//! Holds if the first target's box is wider than the second's.
//!
//! Excuses a change in which of them is wider.

use super::shared::Related;
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Judgement, PageRule, Rule, Variation};
use crate::model::relationship::Relationship;

pub struct WiderThan<'a> {
    pub wider: Element<'a>,
    pub narrower: Element<'a>,
}

impl WiderThan<'_> {
    fn related(&self) -> Related<'_> {
        Related { first: self.wider, relationship: Relationship::WiderThan, second: self.narrower }
    }
}

impl PageRule for WiderThan<'_> {
    fn judge(&self, page: OnePage, slack: f64) -> Judgement {
        self.related().judge(page, slack)
    }
}

impl Rule for WiderThan<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        self.related().excuses(variation, diff)
    }
}
