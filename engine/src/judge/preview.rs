//! What an approval would accept.

use super::blame::changes_between;
use super::explain::{ChangeLine, change_lines, page_overflow_line};
use super::page_evidence::{PageEvidence, is_same_page};
use super::report::{SceneReport, Sections};
use super::rules::{diff_page, doubt};
use crate::model::artifact::Stamp;
use crate::model::blob::{self, Blobs};
use crate::model::capture::Capture;
use crate::model::clause::Primitive;
use crate::model::geometry::DEFAULT_TOLERANCE_PX;
use crate::model::name::SceneName;
use crate::model::observation::Observation;
use crate::model::sides::Sides;

/// How a capture differs from the `baseline` that it would replace, with the damage in it and its warnings.
pub fn preview(
    scene: &SceneName,
    baseline: Option<&Capture>,
    capture: &Capture,
    blobs: &dyn Blobs,
    stamp: &Stamp,
) -> Result<SceneReport, String> {
    let mut report = SceneReport::new(scene, Sections::default());
    let page: Observation = blob::manifest(blobs, &capture.manifest)?;
    report.note_warnings_of(&page);
    report.warnings.extend(capture.unseen.iter().cloned());

    let mut lines = Vec::from_iter(doubt(&Primitive::DocumentWidthFitsViewport {}, &page).map(page_overflow_line));
    match baseline.map(|baseline| Sides::new(baseline, capture)) {
        None => lines.extend(damage_on(capture, blobs)?),
        Some(captures) if is_same_page(captures) => {}
        Some(captures) => match changes_between(captures, None, blobs, stamp) {
            Ok(changes) if changes.is_empty() && captures.map(Capture::picture).differ() => {
                report.review.push("pixels differ, and no element does".into());
            }
            Ok(changes) => lines.extend(changes),
            Err(obstacle) => {
                report.warnings.push(format!("it cannot be compared with the baseline that it replaces: {obstacle}"));
                lines.extend(damage_on(capture, blobs)?);
            }
        },
    }
    report.set_changes(lines);
    Ok(report)
}

fn damage_on(capture: &Capture, blobs: &dyn Blobs) -> Result<Vec<ChangeLine>, String> {
    if capture.snapshot.is_none() {
        return Ok(Vec::new());
    }
    let evidence = PageEvidence::of_new_page(capture, blobs)?;
    let page = diff_page(evidence.snapshots.as_ref(), evidence.pictures(), DEFAULT_TOLERANCE_PX)?;
    Ok(change_lines(&page, &Vec::from_iter(page.changes.iter().filter(|change| change.kind.is_damage()))))
}
