//! The places that the page outlines in the picture of a scene that failed.

use observer_engine::model::blob::{self, Blobs};
use observer_engine::model::capture::Capture;

use super::stored::{Area, Observation, Scene};

const MAX_MARKS: usize = 12;

/// The boxes of what failed. There are none if either observation cannot be read.
pub fn marks(scene: &Scene, before: &Capture, after: &Capture, blobs: &dyn Blobs) -> Vec<Area> {
    let read = |capture: &Capture| blob::manifest::<Observation>(blobs, &capture.manifest);
    let (Ok(earlier), Ok(later)) = (read(before), read(after)) else { return Vec::new() };
    let in_whole_page = before.full_page.is_some() && after.full_page.is_some();
    let of_target = |name: &String| {
        [&earlier, &later].into_iter().filter_map(|page| target_area(page, name, in_whole_page)).reduce(around_both)
    };

    let mut areas = Vec::new();
    for clause in &scene.contract.failed_clauses {
        areas.extend(clause.primitive.all().filter_map(of_target));
    }
    for requirement in &scene.reference.failed_requirements {
        areas.extend(requirement.bound_runtime_targets.iter().filter_map(of_target));
    }
    for difference in &scene.changes {
        match difference.area {
            Some(area) if difference.selector.is_some() => areas.push(area),
            Some(_) => {}
            None => areas.extend(of_target(&difference.target)),
        }
    }
    if let Some(pixels) = &scene.pixels
        && pixels.unexplained
    {
        areas.extend(pixels.regions.iter().map(|region| region.area));
    }
    areas
        .into_iter()
        .take(MAX_MARKS)
        .map(|area| Area {
            x: rounded(area.x),
            y: rounded(area.y),
            width: rounded(area.width),
            height: rounded(area.height),
        })
        .collect()
}

/// Where a target that is not hidden lies: in the picture of the whole page, or else in that of the viewport.
fn target_area(page: &Observation, name: &str, in_whole_page: bool) -> Option<Area> {
    let (_, target) = page.target_evidence.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    if target.visibility.whole().is_some_and(|visibility| !visibility.visible) {
        return None;
    }
    let mut area = *target.geometry.whole()?;
    if in_whole_page {
        area.x += page.page_evidence.window_scroll_x.value.unwrap_or(0.0);
        area.y += page.page_evidence.window_scroll_y.value.unwrap_or(0.0);
    }
    Some(area)
}

fn around_both(one: Area, other: Area) -> Area {
    let x = one.x.min(other.x);
    let y = one.y.min(other.y);
    let right = (one.x + one.width).max(other.x + other.width);
    let bottom = (one.y + one.height).max(other.y + other.height);
    Area { x, y, width: right - x, height: bottom - y }
}

/// A length to a hundredth of a pixel. Adding zero turns -0 into 0.
pub fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}
