//! `footer follows main`
//!
//! Holds if both are visible, and the first starts where the second ends, or lower.
//!
//! Excuses a change in whether one follows the other.

use super::shared::{Related, any_box};
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::bounded::px;
use crate::model::relationship::Relationship;

pub struct Follows<'a> {
    pub lower: Element<'a>,
    pub upper: Element<'a>,
}

impl PageRule for Follows<'_> {
    fn judge(&self, page: OnePage, slack: f64) -> Judgement {
        let Self { lower, upper } = *self;
        let start = any_box(page, lower)?.y;
        let end = any_box(page, upper)?.bottom;
        if let Some(hidden) = [lower, upper].into_iter().find(|element| page.is_hidden(*element)) {
            return Ok(Finding::new(false, page.why_missing(hidden)));
        }
        Ok(Finding::new(end <= start + slack, format!("{lower} starts at {}, {upper} ends at {}", px(start), px(end))))
    }
}

impl Rule for Follows<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        Related { first: self.lower, relationship: Relationship::FollowsVertically, second: self.upper }
            .excuses(variation, diff)
    }
}
