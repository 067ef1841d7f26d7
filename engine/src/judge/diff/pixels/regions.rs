//! Gathering changed pixels into regions.

use std::cmp::Reverse;

use crate::model::geometry::Rect;
use crate::model::picture::Pixel;

/// Changed pixels belong to one region if their cells of this size touch.
const CELL: usize = 16;

/// Some pixels, and the box around them.
#[derive(Clone, Copy)]
pub(super) struct Cluster {
    left: usize,
    top: usize,
    right: usize,
    bottom: usize,
    pub count: usize,
}

impl Cluster {
    fn of(Pixel { x, y }: Pixel) -> Self {
        Self { left: x, top: y, right: x + 1, bottom: y + 1, count: 1 }
    }

    fn joined(self, other: Option<Self>) -> Self {
        let Some(other) = other else { return self };
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
            count: self.count + other.count,
        }
    }

    /// In CSS pixels.
    pub fn rect(self, scale: f64) -> Rect {
        let [left, top, right, bottom] = [self.left, self.top, self.right, self.bottom].map(|edge| edge as f64 / scale);
        Rect::new(left, top, right - left, bottom - top)
    }
}

/// The clusters of these pixels of a picture, largest first.
pub(super) fn clusters(pixels: impl Iterator<Item = Pixel>, width: usize, height: usize) -> Vec<Cluster> {
    let columns = width.div_ceil(CELL) + 1; // One to spare, so that rows do not touch at their ends.
    let mut cells: Vec<Option<Cluster>> = vec![None; columns * height.div_ceil(CELL)];
    for pixel in pixels {
        let cell = &mut cells[pixel.y / CELL * columns + pixel.x / CELL];
        *cell = Some(Cluster::of(pixel).joined(*cell));
    }
    let mut clusters = Vec::new();
    for start in 0..cells.len() {
        let mut cluster = None;
        let mut to_visit = vec![start];
        while let Some(at) = to_visit.pop() {
            let Some(cell) = cells.get_mut(at).and_then(Option::take) else { continue };
            cluster = Some(cell.joined(cluster));
            for step in [1, columns - 1, columns, columns + 1] {
                to_visit.extend([at + step, at.wrapping_sub(step)]);
            }
        }
        clusters.extend(cluster);
    }
    clusters.sort_by_key(|cluster| Reverse(cluster.count));
    clusters
}
