//! How much content an element has, and how much room.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::geometry::Axis;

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
