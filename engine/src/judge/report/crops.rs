//! Small pictures of the places where a scene failed, before and after.

use super::SceneReport;
use crate::model::blob::{self, Blobs};
use crate::model::capture::Capture;
use crate::model::geometry::Rect;
use crate::model::observation::Observation;
use crate::model::picture::Picture;
use crate::model::sides::Sides;
use crate::model::target::TargetName;

const MARGIN: f64 = 24.0;
/// In CSS pixels. A larger place is shown from its top left corner.
const MAX_WIDTH: f64 = 1280.0;
const MAX_HEIGHT: f64 = 800.0;

/// One place of a page, before and after.
pub struct Crop {
    pub label: String,
    /// PNG files. A side is missing if its page does not reach that far.
    pub pictures: Sides<Option<Vec<u8>>>,
}

/// Where a target is in the picture of the `whole` page, or else in that of the viewport.
pub fn target_box(page: &Observation, name: &TargetName, whole: bool) -> Option<Rect> {
    let Rect { mut x, mut y, width, height, .. } = *page.placed(name)?;
    if whole {
        x += page.page_evidence.window_scroll_x.value().unwrap_or(&0.0);
        y += page.page_evidence.window_scroll_y.value().unwrap_or(&0.0);
    }
    Some(Rect::new(x, y, width, height))
}

/// The boxes of what failed, each with a name. They are in the pictures of the whole page, if there are any.
pub fn failure_places(
    report: &SceneReport,
    captures: Sides<&Capture>,
    blobs: &dyn Blobs,
) -> Result<Vec<(String, Rect)>, String> {
    let pages: Sides<Observation> = captures.try_map(|capture| blob::manifest(blobs, &capture.manifest))?;
    let whole = captures.all(|capture| capture.full_page.is_some());
    let of_target = |name: &TargetName| {
        let boxes = pages.as_ref().into_iter().filter_map(|page| target_box(page, name, whole));
        Some((name.to_string(), boxes.reduce(|a, b| a.union(&b))?))
    };
    let result = &report.result;
    let of_clauses = result.contract.failed_clauses.iter().flat_map(|problem| problem.primitive.targets());
    let of_design = result.reference.failed_requirements.iter().flat_map(|failed| &failed.bound_runtime_targets);
    let mut places: Vec<_> = of_clauses.chain(of_design).filter_map(of_target).collect();
    places.extend(report.changes.iter().filter_map(|change| match change.r#box {
        Some(area) => Some((change.selector.clone()?, area)),
        None => of_target(&change.target.parse().ok()?),
    }));
    if let Some(pixels) = report.pixels.as_ref().filter(|pixels| pixels.unexplained) {
        places.extend(pixels.regions.iter().map(|region| (region.selector.clone(), region.r#box)));
    }
    Ok(places)
}

/// At most `most` places. One that an earlier picture shows already is left out.
pub fn failure_crops(
    report: &SceneReport,
    captures: Sides<&Capture>,
    most: usize,
    blobs: &dyn Blobs,
) -> Result<Vec<Crop>, String> {
    let mut chosen: Vec<(String, Rect)> = Vec::new();
    for (label, area) in failure_places(report, captures, blobs)? {
        if chosen.len() < most && chosen.iter().all(|(_, shown)| !area.fits_inside(shown, 0.0)) {
            chosen.push((label, with_margin(area)));
        }
    }
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let files = captures.try_map(|capture| blobs.get(&capture.picture()))?;
    let pictures = Picture::decode_pair(&files.before, &files.after)?;
    let scale = captures.after.config.scale();
    let crop = |(label, area)| Crop { label, pictures: pictures.as_ref().map(|picture| picture.crop(&area, scale)) };
    Ok(chosen.into_iter().map(crop).collect())
}

fn with_margin(area: Rect) -> Rect {
    let x = (area.x - MARGIN).max(0.0);
    let y = (area.y - MARGIN).max(0.0);
    Rect::new(x, y, (area.right + MARGIN - x).min(MAX_WIDTH), (area.bottom + MARGIN - y).min(MAX_HEIGHT))
}
