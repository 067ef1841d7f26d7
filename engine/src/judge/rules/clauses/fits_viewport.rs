//! `page fits-viewport`
//!
//! Holds if the document is no wider than the viewport.
//!
//! Excuses a change of the document's width, and of its height as far as some target's lower edge moved.

use super::shared::Rearranged;
use crate::judge::comparison::{Delta, Subject};
use crate::judge::diff::{OnePage, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::observation::Status;
use crate::model::relationship::Relationship;

pub struct FitsViewport;

impl PageRule for FitsViewport {
    fn judge(&self, page: OnePage, slack: f64) -> Judgement {
        let (document, viewport) =
            page.observation.page_widths().ok_or("the width of the document or viewport was not recorded")?;
        let fits = Relationship::of_page(page.observation, slack) == Some(Relationship::DocumentWidthFitsViewport);
        Ok(Finding::new(fits, format!("{document} px wide in a viewport of {viewport} px")))
    }
}

impl Rule for FitsViewport {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        let Variation::Difference(difference) = variation else { return false };
        match difference.subject {
            Subject::Page => {
                matches!(difference.delta, Some(Delta::Size { height, .. }) if height.abs() <= explained_height(diff))
            }
            // The one relationship that is not of two targets is that of the document to the viewport.
            Subject::Relationship { .. } => Rearranged::of(difference).is_none(),
            Subject::Target { .. } => false,
        }
    }
}

fn explained_height(diff: SceneDiff) -> f64 {
    let pages = diff.observations();
    let names = diff.before.request_config.targets.names();
    let matched = names.filter(|name| pages.all(|page| page.status(name) == Status::Matched));
    let bottoms = matched.filter_map(|name| pages.map(|page| Some(page.geometry(name)?.bottom)).both());
    diff.tolerance() + bottoms.map(|bottom| bottom.delta().abs()).fold(0.0, f64::max)
}
