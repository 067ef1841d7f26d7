//! `page scrolls`
//!
//! Holds if the scene's scroll scenario moved the document, and no box inside it.
//!
//! Excuses a change of what scrolls.

use super::shared::is_new_scroll_owner;
use crate::judge::diff::{OnePage, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::observation::ScrollOwner;

pub struct PageScrolls;

impl PageRule for PageScrolls {
    fn judge(&self, page: OnePage, _slack: f64) -> Judgement {
        let owner = page.observation.scroll_owner().ok_or("no scroll scenario was observed")?;
        Ok(Finding::new(*owner == ScrollOwner::Document, format!("{owner} scrolled")))
    }
}

impl Rule for PageScrolls {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        is_new_scroll_owner(variation)
    }
}
