//! `footer below-fold`
//!
//! Holds if the target lay below the viewport before the scene's scroll scenario began.
//!
//! Excuses nothing.

use super::shared::scroll_evidence;
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::observation::Vertical;

pub struct BelowFold<'a> {
    pub target: Element<'a>,
}

impl PageRule for BelowFold<'_> {
    fn judge(&self, page: OnePage, _slack: f64) -> Judgement {
        let scenario = scroll_evidence(page)?;
        let Some(name) = self.target.target() else {
            // A snapshot places boxes in the document, where the viewport was at the top before the scenario.
            let (tree, index) = page.node(self.target).ok_or_else(|| page.why_missing(self.target))?;
            let top = tree.area(index).y.start;
            return Ok(Finding::new(top >= tree.snapshot.viewport.height, format!("it starts at {top}")));
        };
        let at_first = scenario.initial.targets.get(name);
        let relation = at_first.and_then(|target| target.viewport_relation.available());
        let vertical = relation.ok_or_else(|| page.why_missing(self.target))?.vertical;
        Ok(Finding::new(vertical == Vertical::Below, format!("{vertical} the viewport")))
    }
}

impl Rule for BelowFold<'_> {
    fn excuses(&self, _variation: Variation, _diff: SceneDiff) -> bool {
        false
    }
}
