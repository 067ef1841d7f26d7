//! A box, as a snapshot stores it.

use serde::{Deserialize, Serialize};

use crate::model::bounded::px;
use crate::model::geometry::{Axis, Measure};

/// A box in the picture of the whole page, in CSS pixels. It is stored as `[x, y, width, height]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 4]", into = "[f64; 4]")]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Bounds {
    pub(crate) fn get(self, measure: Measure) -> f64 {
        match measure {
            Measure::X => self.x,
            Measure::Y => self.y,
            Measure::Width => self.width,
            Measure::Height => self.height,
        }
    }

    pub(crate) fn start(self, axis: Axis) -> f64 {
        match axis {
            Axis::Horizontal => self.x,
            Axis::Vertical => self.y,
        }
    }

    pub(crate) fn size(self, axis: Axis) -> f64 {
        match axis {
            Axis::Horizontal => self.width,
            Axis::Vertical => self.height,
        }
    }

    /// What both have, if anything.
    pub fn common(self, other: Self) -> Option<Self> {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        let width = (self.x + self.width).min(other.x + other.width) - x;
        let height = (self.y + self.height).min(other.y + other.height) - y;
        (width > 0.0 && height > 0.0).then_some(Self { x, y, width, height })
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x: px(x), y: px(y), width: px(right - x), height: px(bottom - y) }
    }
}

impl From<[f64; 4]> for Bounds {
    fn from([x, y, width, height]: [f64; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Bounds> for [f64; 4] {
    fn from(Bounds { x, y, width, height }: Bounds) -> Self {
        [x, y, width, height]
    }
}
