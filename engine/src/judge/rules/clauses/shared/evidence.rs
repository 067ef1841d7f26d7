//! The evidence that a clause needs, or else why it is missing.

use crate::judge::diff::{PageDiff, SceneDiff};
use crate::model::geometry::Rect;
use crate::model::observation::{Observation, ScrollEvidence};
use crate::model::target::TargetName;

/// The box of a target, even a hidden one.
pub fn any_box<'a>(page: &'a Observation, target: &TargetName) -> Result<&'a Rect, String> {
    page.geometry(target).ok_or_else(|| page.why_missing(target))
}

pub fn visible_box<'a>(page: &'a Observation, target: &TargetName) -> Result<&'a Rect, String> {
    page.placed(target).ok_or_else(|| page.why_missing(target))
}

pub fn scroll_evidence(page: &Observation) -> Result<&ScrollEvidence, &'static str> {
    page.scroll_scenario_evidence.as_ref().ok_or("no scroll scenario was observed")
}

/// The changes of all elements, if the target is at most one element on each side.
pub fn element_diff<'a>(diff: SceneDiff<'a>, target: &TargetName) -> Result<&'a PageDiff<'a>, String> {
    diff.standing(target)?;
    Ok(diff.page.ok_or("it needs element snapshots, which only a 2.0.0 project has")?)
}
