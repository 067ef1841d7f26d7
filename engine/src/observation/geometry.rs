//! Boxes and their measures, in CSS pixels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A bounding client rectangle. `right` and `bottom` are stored as the browser gave them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    /// Works out `right` and `bottom`.
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height, right: x + width, bottom: y + height }
    }

    pub(crate) fn get(&self, property: Property) -> f64 {
        match property {
            Property::X => self.x,
            Property::Y => self.y,
            Property::Width => self.width,
            Property::Height => self.height,
        }
    }

    /// Whether the two share more than `tolerance` on both axes.
    pub(crate) fn overlaps(&self, other: &Self, tolerance: f64) -> bool {
        self.right.min(other.right) - self.x.max(other.x) > tolerance
            && self.bottom.min(other.bottom) - self.y.max(other.y) > tolerance
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right.max(other.right) - x, self.bottom.max(other.bottom) - y)
    }

    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        self.overlaps(other, 0.0)
            .then(|| Self::new(x, y, self.right.min(other.right) - x, self.bottom.min(other.bottom) - y))
    }

    pub(crate) fn fits_inside(&self, other: &Self, tolerance: f64) -> bool {
        self.x >= other.x - tolerance
            && self.y >= other.y - tolerance
            && self.right <= other.right + tolerance
            && self.bottom <= other.bottom + tolerance
    }
}

/// One measure of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Property {
    X,
    Y,
    Width,
    Height,
}

impl Property {
    pub(crate) const ALL: [Self; 4] = [Self::X, Self::Y, Self::Width, Self::Height];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    pub(crate) const BOTH: [Self; 2] = [Self::Horizontal, Self::Vertical];
}

display_as_json!(Property, Axis);

/// An element's scrollable and visible extent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    pub scroll_width: f64,
    pub scroll_height: f64,
    pub client_width: f64,
    pub client_height: f64,
    pub scroll_top: f64,
    pub scroll_left: f64,
}

impl Metrics {
    /// The size of the content, and of the room for it.
    pub(crate) fn extent(&self, axis: Axis) -> (f64, f64) {
        match axis {
            Axis::Horizontal => (self.scroll_width, self.client_width),
            Axis::Vertical => (self.scroll_height, self.client_height),
        }
    }

    pub(crate) fn overflows(&self, axis: Axis) -> bool {
        let (content, room) = self.extent(axis);
        content > room
    }
}
