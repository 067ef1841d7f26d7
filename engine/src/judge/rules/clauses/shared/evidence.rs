//! The evidence that a clause needs, or else why it is missing.

use crate::judge::diff::{Element, OnePage, PageDiff, SceneDiff};
use crate::model::geometry::Rect;
use crate::model::observation::ScrollEvidence;

/// The box of a target, even a hidden one.
pub fn any_box(page: OnePage, target: Element) -> Result<Rect, String> {
    page.geometry(target).ok_or_else(|| page.why_missing(target))
}

pub fn visible_box(page: OnePage, target: Element) -> Result<Rect, String> {
    page.placed(target).ok_or_else(|| page.why_missing(target))
}

pub fn scroll_evidence(page: OnePage<'_>) -> Result<&ScrollEvidence, &'static str> {
    page.observation.scroll_scenario_evidence.as_ref().ok_or("no scroll scenario was observed")
}

/// The changes of all elements, if the target is at most one element on each side.
pub fn element_diff<'a>(diff: SceneDiff<'a>, target: Element) -> Result<&'a PageDiff<'a>, String> {
    diff.standing(target)?;
    Ok(diff.page.ok_or("it needs element snapshots, which only a 2.0.0 project has")?)
}
