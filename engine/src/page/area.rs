//! Boxes by their edges, which may be unbounded or empty.

use crate::bounded::px;
use crate::observation::Rect;

/// Beyond any length that a browser lays out.
const FAR: f64 = 1e9;

/// The start and end on each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area(pub [[f64; 2]; 2]);

impl Area {
    pub const ALL: Self = Self([[f64::MIN, f64::MAX]; 2]);
    pub const NONE: Self = Self([[f64::MAX, f64::MIN]; 2]);

    pub fn of([x, y, width, height]: [f64; 4]) -> Self {
        Self([[x, x + width], [y, y + height]])
    }

    pub fn size(self, axis: usize) -> f64 {
        (self.0[axis][1] - self.0[axis][0]).max(0.0)
    }

    pub fn common(self, other: Self) -> Self {
        Self([0, 1].map(|axis| [self.0[axis][0].max(other.0[axis][0]), self.0[axis][1].min(other.0[axis][1])]))
    }

    pub fn around(self, other: Self) -> Self {
        Self([0, 1].map(|axis| [self.0[axis][0].min(other.0[axis][0]), self.0[axis][1].max(other.0[axis][1])]))
    }

    pub fn grown(self, by: [f64; 2]) -> Self {
        Self([0, 1].map(|axis| [self.0[axis][0] - by[axis], self.0[axis][1] + by[axis]]))
    }

    /// Whether they share more than a border's worth on both axes.
    pub fn overlaps(self, other: Self) -> bool {
        (0..2).all(|axis| self.common(other).size(axis) > 1.0)
    }

    pub fn rect(self) -> Rect {
        let [x, y, width, height] =
            [self.0[0][0], self.0[1][0], self.size(0), self.size(1)].map(|value| px(value.clamp(-FAR, FAR)));
        Rect { x, y, width, height, right: px(x + width), bottom: px(y + height) }
    }
}
