//! Small pictures of the places where a scene failed, before and after.

use super::SceneReport;
use crate::blob::{self, Blobs};
use crate::history::Capture;
use crate::observation::{Observation, Rect, TargetName};
use crate::page::Picture;

const MARGIN: f64 = 24.0;
/// In CSS pixels. A larger place is shown from its top left corner.
const LARGEST: [f64; 2] = [1280.0, 800.0];

/// One place of a page, before and after.
pub struct Crop {
    pub label: String,
    /// PNG files. A side is missing if its page does not reach that far.
    pub pictures: [Option<Vec<u8>>; 2],
}

/// Where a target is in the picture of the `whole` page, or else in that of the viewport.
pub fn target_box(page: &Observation, name: &TargetName, whole: bool) -> Option<Rect> {
    let scrolled = [&page.page_evidence.window_scroll_x, &page.page_evidence.window_scroll_y];
    let [x, y] = scrolled.map(|by| by.value().copied().filter(|_| whole).unwrap_or(0.0));
    page.placed(name).map(|area| Rect::new(area.x + x, area.y + y, area.width, area.height))
}

/// The boxes of what failed, each with a name. They are in the pictures of the whole page, if there are any.
pub fn failure_places(
    report: &SceneReport,
    captures: [&Capture; 2],
    blobs: &dyn Blobs,
) -> Result<Vec<(String, Rect)>, String> {
    let [before, after] = captures.map(|capture| blob::manifest::<Observation>(blobs, &capture.manifest));
    let (pages, whole) = ([before?, after?], captures.iter().all(|capture| capture.full_page.is_some()));
    let of_target = |name: &TargetName| {
        let boxes = pages.iter().filter_map(|page| target_box(page, name, whole));
        Some((name.to_string(), boxes.reduce(|a, b| a.union(&b))?))
    };
    let result = &report.result;
    let of_clauses = result.contract.failed_clauses.iter().flat_map(|problem| problem.primitive.targets());
    let of_design = result.reference.failed_requirements.iter().flat_map(|failed| &failed.bound_runtime_targets);
    let of_changes = report.changes.iter().filter_map(|change| match change.r#box {
        Some(area) => Some((change.selector.clone()?, area)),
        None => of_target(&change.target.parse().ok()?),
    });
    let of_pixels = report.pixels.iter().filter(|pixels| pixels.unexplained).flat_map(|pixels| &pixels.regions);
    let places = of_clauses
        .chain(of_design)
        .filter_map(of_target)
        .chain(of_changes)
        .chain(of_pixels.map(|region| (region.selector.clone(), region.r#box)));

    Ok(places.collect())
}

/// At most `most` places. One that an earlier picture shows already is left out.
pub fn failure_crops(
    report: &SceneReport,
    captures: [&Capture; 2],
    most: usize,
    blobs: &dyn Blobs,
) -> Result<Vec<Crop>, String> {
    let mut chosen: Vec<(String, Rect)> = Vec::new();
    for (label, area) in failure_places(report, captures, blobs)? {
        if chosen.len() < most && chosen.iter().all(|(_, shown)| !area.fits_inside(shown, 0.0)) {
            let (x, y) = ((area.x - MARGIN).max(0.0), (area.y - MARGIN).max(0.0));
            chosen.push((
                label,
                Rect::new(x, y, (area.right + MARGIN - x).min(LARGEST[0]), (area.bottom + MARGIN - y).min(LARGEST[1])),
            ));
        }
    }
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let [old, new] = captures.map(|capture| blobs.get(&capture.picture()));
    let (pictures, scale) = (Picture::decode_pair(&old?, &new?)?, captures[1].config.scale());
    Ok(chosen
        .into_iter()
        .map(|(label, area)| Crop { label, pictures: pictures.each_ref().map(|picture| picture.crop(&area, scale)) })
        .collect())
}
