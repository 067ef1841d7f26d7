//! Boxes and their measures, in CSS pixels.

use std::ops::{Index, IndexMut};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Subpixel noise below this is no difference.
pub const DEFAULT_TOLERANCE_PX: f64 = 0.5;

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

    pub(crate) fn get(&self, measure: Measure) -> f64 {
        match measure {
            Measure::X => self.x,
            Measure::Y => self.y,
            Measure::Width => self.width,
            Measure::Height => self.height,
        }
    }

    /// Whether the two share more than `tolerance` on both axes.
    pub(crate) fn overlaps(&self, other: &Self, tolerance: f64) -> bool {
        self.right.min(other.right) - self.x.max(other.x) > tolerance
            && self.bottom.min(other.bottom) - self.y.max(other.y) > tolerance
    }

    pub(crate) fn intersection(&self, other: &Self) -> Option<Self> {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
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
#[schemars(rename = "Property")]
pub enum Measure {
    X,
    Y,
    Width,
    Height,
}

impl Measure {
    pub(crate) const ALL: [Self; 4] = [Self::X, Self::Y, Self::Width, Self::Height];

    pub(crate) fn axis(self) -> Axis {
        match self {
            Self::X | Self::Width => Axis::Horizontal,
            Self::Y | Self::Height => Axis::Vertical,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    pub(crate) const BOTH: [Self; 2] = [Self::Horizontal, Self::Vertical];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Horizontal => Self::Vertical,
            Self::Vertical => Self::Horizontal,
        }
    }
}

display_as_json!(Measure, Axis);

/// One value for each axis: a place, a size or a scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerAxis<T> {
    pub x: T,
    pub y: T,
}

impl<T> PerAxis<T> {
    pub(crate) fn from_fn(mut value_on: impl FnMut(Axis) -> T) -> Self {
        Self { x: value_on(Axis::Horizontal), y: value_on(Axis::Vertical) }
    }

    pub(crate) fn map<U>(self, mut convert: impl FnMut(T) -> U) -> PerAxis<U> {
        PerAxis { x: convert(self.x), y: convert(self.y) }
    }

    /// The same value on both axes.
    pub(crate) const fn both(value: T) -> Self
    where
        T: Copy,
    {
        Self { x: value, y: value }
    }
}

impl<T> Index<Axis> for PerAxis<T> {
    type Output = T;

    fn index(&self, axis: Axis) -> &T {
        match axis {
            Axis::Horizontal => &self.x,
            Axis::Vertical => &self.y,
        }
    }
}

impl<T> IndexMut<Axis> for PerAxis<T> {
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        match axis {
            Axis::Horizontal => &mut self.x,
            Axis::Vertical => &mut self.y,
        }
    }
}
