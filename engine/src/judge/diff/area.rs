//! Boxes by their edges, which may be unbounded or empty.

use crate::model::bounded::px;
use crate::model::geometry::{Axis, PerAxis, Rect};
use crate::model::snapshot::Bounds;

/// Beyond any length that a browser lays out.
const FAR: f64 = 1e9;

/// A stretch of one axis. It is empty if it ends before it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub start: f64,
    pub end: f64,
}

impl Span {
    pub const ALL: Self = Self { start: f64::MIN, end: f64::MAX };
    const NONE: Self = Self { start: f64::MAX, end: f64::MIN };

    pub fn size(self) -> f64 {
        (self.end - self.start).max(0.0)
    }

    pub fn common(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    fn around(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { start: self.start - by, end: self.end + by }
    }
}

pub(crate) type Area = PerAxis<Span>;

impl Area {
    pub(crate) const ALL: Self = Self::both(Span::ALL);
    pub(crate) const NONE: Self = Self::both(Span::NONE);
    /// All that can be scrolled to, which is nothing above or left of the origin.
    pub(crate) const PAGE: Self = Self::both(Span { start: 0.0, end: f64::MAX });

    pub(crate) fn of(Bounds { x, y, width, height }: Bounds) -> Self {
        Self { x: Span { start: x, end: x + width }, y: Span { start: y, end: y + height } }
    }

    pub(crate) fn of_rect(&Rect { x, y, width, height, .. }: &Rect) -> Self {
        Self::of(Bounds { x, y, width, height })
    }

    pub(crate) fn size(self, axis: Axis) -> f64 {
        self[axis].size()
    }

    pub(crate) fn width(self) -> f64 {
        self.x.size()
    }

    pub(crate) fn height(self) -> f64 {
        self.y.size()
    }

    /// In square pixels.
    pub(crate) fn surface(self) -> f64 {
        self.width() * self.height()
    }

    pub(crate) fn common(self, other: Self) -> Self {
        Self { x: self.x.common(other.x), y: self.y.common(other.y) }
    }

    pub(crate) fn around(self, other: Self) -> Self {
        Self { x: self.x.around(other.x), y: self.y.around(other.y) }
    }

    /// Larger by this much at each edge, or smaller if it is negative.
    pub(crate) fn grown(self, by: f64) -> Self {
        Self { x: self.x.grown(by), y: self.y.grown(by) }
    }

    /// Whether they share more than a border's worth on both axes.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        let common = self.common(other);
        common.width() > 1.0 && common.height() > 1.0
    }

    pub(crate) fn rect(self) -> Rect {
        let [x, y, width, height] =
            [self.x.start, self.y.start, self.width(), self.height()].map(|value| px(value.clamp(-FAR, FAR)));
        Rect { x, y, width, height, right: px(x + width), bottom: px(y + height) }
    }
}
