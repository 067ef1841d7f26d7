//! Small pictures of the place of a finding, before and after.

use crate::judge::explain::Place;
use crate::model::blob::Blobs;
use crate::model::capture::Capture;
use crate::model::geometry::Rect;
use crate::model::observation::Observation;
use crate::model::picture::Picture;
use crate::model::sides::Sides;
use crate::model::target::TargetName;

const MARGIN: f64 = 24.0;
/// In CSS pixels. A small place is shown with its surroundings, and a large one from its top left corner.
const MIN_WIDTH: f64 = 320.0;
const MIN_HEIGHT: f64 = 120.0;
const MAX_WIDTH: f64 = 1280.0;
const MAX_HEIGHT: f64 = 800.0;

/// Where a target is in the picture of the `whole` page, or else in that of the viewport.
pub fn target_box(page: &Observation, name: &TargetName, whole: bool) -> Option<Rect> {
    let Rect { mut x, mut y, width, height, .. } = *page.placed(name)?;
    if whole {
        x += page.page_evidence.window_scroll_x.value().unwrap_or(&0.0);
        y += page.page_evidence.window_scroll_y.value().unwrap_or(&0.0);
    }
    Some(Rect::new(x, y, width, height))
}

impl Place {
    /// The part of each picture that shows its first element, or where that would be. Both have one size, so that they
    /// can be compared.
    pub fn frames(&self) -> Option<Sides<Rect>> {
        let (own, first) = (self.r#box?, self.boxes.first());
        let boxes = Sides::from_fn(|side| first.and_then(|first| first.on(side)).unwrap_or(own));
        let width = (boxes.before.width.max(boxes.after.width) + 2.0 * MARGIN).clamp(MIN_WIDTH, MAX_WIDTH);
        let height = (boxes.before.height.max(boxes.after.height) + 2.0 * MARGIN).clamp(MIN_HEIGHT, MAX_HEIGHT);
        let start = |own: f64, size: f64, room: f64| (own - ((room - size) / 2.0).max(MARGIN)).max(0.0).floor();
        let frame = |area: Rect| {
            Rect::new(start(area.x, area.width, width), start(area.y, area.height, height), width.ceil(), height.ceil())
        };
        Some(boxes.map(frame))
    }

    /// That part of a capture's picture, as a PNG file. There is none if the page does not reach that far.
    pub fn crop(frame: &Rect, capture: &Capture, blobs: &dyn Blobs) -> Result<Option<Vec<u8>>, String> {
        Ok(Picture::decode(&blobs.get(&capture.picture())?)?.crop(frame, capture.config.scale()))
    }
}
