//! `nav.width 180..240`, `nav.width >= 180`, `nav.width <= 240`
//!
//! Holds if the target's width lies within the bounds.
//!
//! Excuses a change of that width and the edits that bring it about, and no box inside the target.

use super::shared::{Measured, visible_box};
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::bounded::px;
use crate::model::geometry::Measure;

pub struct WidthWithin<'a> {
    pub target: Element<'a>,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl PageRule for WidthWithin<'_> {
    fn judge(&self, page: OnePage, _slack: f64) -> Judgement {
        let width = visible_box(page, self.target)?.width;
        let holds = self.min.is_none_or(|min| min <= width) && self.max.is_none_or(|max| width <= max);
        Ok(Finding::new(holds, px(width).to_string()))
    }
}

impl Rule for WidthWithin<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        let width = Measured::new(self.target, Measure::Width);
        width.is(variation, diff) || width.is_brought_about_by(variation, diff)
    }
}
