//! The pixels in which two screenshots differ.

use std::ops::Range;

use super::picture::{Picture, Rgb};
use crate::observation::Rect;

/// A channel may differ by this much, which covers dithering and is too little to see.
const NOISE: u8 = 3;
/// The browser samples a scaled image in sixteenths of a pixel, and at another place may round to the next.
const RESAMPLING_NOISE: u8 = 16;
/// A drawing that is compared roughly has at most this many tiles on each axis, of at least [`TILE`] pixels.
const TILES: usize = 64;
const TILE: usize = 4;
/// How far the mean colour of four tiles may lie outside those near them in the other picture.
const TILE_NOISE: i32 = 24;
/// Changed pixels belong to one region if their cells of this size touch.
const CELL: usize = 16;

/// Whether any pixel outside the masks differs at all.
pub fn pictures_differ(before: &Picture, after: &Picture, masks: &[Rect], scale: f64) -> bool {
    (before.width, before.height) != (after.width, after.height)
        || PixelDiff::new([before, after], masks, scale).count() > 0
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Same,
    Ignored,
    Changed,
}

/// The changed pixels of the later picture, apart from anti-aliasing.
pub struct PixelDiff<'a> {
    pictures: [&'a Picture; 2],
    scale: f64,
    marks: Vec<Mark>,
    count: usize,
}

impl<'a> PixelDiff<'a> {
    /// Compares the area that both pictures have, outside `ignored`. Boxes are in CSS pixels.
    pub fn new(pictures: [&'a Picture; 2], ignored: &[Rect], scale: f64) -> Self {
        let after = pictures[1];
        let mut diff = Self { pictures, scale, marks: vec![Mark::Same; after.width * after.height], count: 0 };
        ignored.iter().for_each(|area| diff.fill(area, Mark::Ignored));
        diff.scan([0..after.width, 0..after.height], [0, 0], NOISE);
        diff
    }

    /// Also compares `area`, ignored or not, with what stood `shift` earlier. It must have moved by whole pixels.
    pub fn follow(&mut self, area: &Rect, shift: [f64; 2]) {
        self.follow_within(area, shift, NOISE);
    }

    /// [`follow`](Self::follow), for an image whose file is known to be the same.
    pub(super) fn follow_file(&mut self, area: &Rect, shift: [f64; 2]) {
        self.follow_within(area, shift, RESAMPLING_NOISE);
    }

    fn follow_within(&mut self, area: &Rect, shift: [f64; 2], noise: u8) {
        let device = shift.map(|by| by * self.scale);
        if device.iter().all(|by| (by - by.round()).abs() < 0.01) {
            self.fill(area, Mark::Same);
            self.scan(self.pictures[1].span(area, self.scale), device.map(|by| by.round() as isize), noise);
        }
    }

    /// Also compares, roughly, a drawing that was made anew in another box. Each part of either must be found in the
    /// other, no further from its place than the size has changed. What is `hidden` on either side may be anything.
    pub(crate) fn liken(&mut self, areas: [Rect; 2], hidden: &[Vec<Rect>; 2]) {
        let spans = [0, 1].map(|side| self.pictures[side].span(&areas[side], self.scale));
        let sizes = [0, 1].map(|axis| [0, 1].map(|side| spans[side][axis].len()));
        let counts = sizes.map(|[old, new]| (old.min(new) / TILE).min(TILES));
        let pictured = |side: usize| {
            let (area, picture) = (&areas[side], self.pictures[side]);
            area.right * self.scale <= picture.width as f64 && area.bottom * self.scale <= picture.height as f64
        };
        if counts.contains(&0) || !(0..2).all(pictured) {
            return;
        }
        // A drawing that keeps its shape changes on both axes when its box changes on one.
        let drift =
            sizes.map(|[old, new]| old.abs_diff(new) as f64 / old.max(new) as f64).into_iter().fold(0.0, f64::max);
        let reach = counts.map(|count| 1 + (drift * count as f64).round() as usize);
        // The pixels of a square of tiles.
        let block = |side: usize, corner: [usize; 2], size: usize| {
            [0, 1].map(|axis| {
                let edge = |at: usize| spans[side][axis].start + at * sizes[axis][side] / counts[axis];
                edge(corner[axis])..edge(corner[axis] + size)
            })
        };
        let places = |[columns, rows]: [Range<usize>; 2]| rows.flat_map(move |y| columns.clone().map(move |x| [x, y]));
        let means = [0, 1].map(|side| {
            let hidden = Vec::from_iter(hidden[side].iter().map(|area| self.pictures[side].span(area, self.scale)));
            let mean = |tile: [Range<usize>; 2]| {
                let meets = |span: &[Range<usize>; 2]| {
                    (0..2).all(|axis| span[axis].start < tile[axis].end && tile[axis].start < span[axis].end)
                };
                (!hidden.iter().any(meets)).then(|| self.pictures[side].mean(tile))
            };
            Vec::from_iter(places(counts.map(|count| 0..count)).map(|tile| mean(block(side, tile, 1))))
        });
        let levels = |side: usize, tiles: [Range<usize>; 2], channel: usize| {
            let means = &means[side];
            places(tiles).map(move |[x, y]| Some(i32::from(means[y * counts[0] + x]?[channel])))
        };
        // Four tiles are held against single ones, so it is no matter where in a tile a line or a gap falls.
        let stands_out = |side: usize, corner: [usize; 2], channel: usize| {
            let Some(own) = levels(side, corner.map(|at| at..at + 2), channel).sum::<Option<i32>>() else {
                return false;
            };
            let near = [0, 1]
                .map(|axis| corner[axis].saturating_sub(reach[axis])..counts[axis].min(corner[axis] + 2 + reach[axis]));
            [1, -1].into_iter().any(|sign| {
                levels(1 - side, near.clone(), channel)
                    .all(|other| other.is_some_and(|other| sign * (own / 4 - other) > TILE_NOISE))
            })
        };
        let corners = places(counts.map(|count| 0..count - 1));
        for corner in
            corners.filter(|corner| (0..2).any(|side| (0..3).any(|channel| stands_out(side, *corner, channel))))
        {
            for [x, y] in places(block(1, corner, 2)) {
                let mark = std::mem::replace(&mut self.marks[y * self.pictures[1].width + x], Mark::Changed);
                self.count += usize::from(mark != Mark::Changed);
            }
        }
    }

    pub(crate) fn ignore(&mut self, area: &Rect) {
        self.fill(area, Mark::Ignored);
    }

    /// In device pixels.
    pub fn count(&self) -> usize {
        self.count
    }

    fn fill(&mut self, area: &Rect, mark: Mark) {
        let ([columns, rows], width) = (self.pictures[1].span(area, self.scale), self.pictures[1].width);
        for y in rows {
            let marks = &mut self.marks[y * width..][columns.clone()];
            if self.count > 0 {
                self.count -= marks.iter().filter(|mark| **mark == Mark::Changed).count();
            }
            marks.fill(mark);
        }
    }

    fn scan(&mut self, [columns, rows]: [Range<usize>; 2], shift: [isize; 2], noise: u8) {
        let [before, after] = self.pictures;
        let earlier = |at: usize, axis: usize, size: usize| at.checked_add_signed(-shift[axis]).filter(|at| *at < size);
        for (y, old_y) in rows.filter_map(|y| Some((y, earlier(y, 1, before.height)?))) {
            let (old, new) = (before.row(old_y), after.row(y));
            if shift[0] == 0 && old == new {
                continue;
            }
            for (x, old_x) in columns.clone().filter_map(|x| Some((x, earlier(x, 0, before.width)?))) {
                let visible =
                    old[old_x] != new[x] && (0..3).any(|channel| old[old_x][channel].abs_diff(new[x][channel]) > noise);
                let mark = &mut self.marks[y * after.width + x];
                let places = [(before, [old_x, old_y]), (after, [x, y])];
                if visible
                    && *mark == Mark::Same
                    && !is_antialiased(places[0], places[1])
                    && !is_antialiased(places[1], places[0])
                {
                    *mark = Mark::Changed;
                    self.count += 1;
                }
            }
        }
    }

    /// The box around each cluster of changed pixels, in CSS pixels, and how many it holds. Largest first.
    pub fn regions(&self) -> Vec<(Rect, usize)> {
        let width = self.pictures[1].width;
        let columns = width.div_ceil(CELL) + 1; // One to spare, so that rows do not touch at their ends.
        let mut cells: Vec<Option<([usize; 4], usize)>> = vec![None; columns * self.pictures[1].height.div_ceil(CELL)];
        let merge = |(a, count): ([usize; 4], usize), (b, more): ([usize; 4], usize)| {
            ([a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])], count + more)
        };
        for (at, _) in self.marks.iter().enumerate().filter(|(_, mark)| **mark == Mark::Changed) {
            let (x, y) = (at % width, at / width);
            let (cell, pixel) = (&mut cells[y / CELL * columns + x / CELL], ([x, y, x + 1, y + 1], 1));
            *cell = Some(cell.map_or(pixel, |known| merge(known, pixel)));
        }
        let mut regions = Vec::new();
        for start in 0..cells.len() {
            let (mut region, mut next) = (None, vec![start]);
            while let Some(at) = next.pop() {
                let Some(cell) = cells.get_mut(at).and_then(Option::take) else { continue };
                region = Some(region.map_or(cell, |known| merge(known, cell)));
                next.extend(
                    [1, columns - 1, columns, columns + 1]
                        .into_iter()
                        .flat_map(|step| [at + step, at.wrapping_sub(step)]),
                );
            }
            regions.extend(region.map(|(edges, count)| {
                let [left, top, right, bottom] = edges.map(|edge| edge as f64 / self.scale);
                (Rect::new(left, top, right - left, bottom - top), count)
            }));
        }
        regions.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        regions
    }

    /// The later picture, faded, with its changed pixels in red.
    pub fn to_png(&self) -> Vec<u8> {
        let after = self.pictures[1];
        let mut pixels = after.pixels.clone();
        for (pixel, mark) in pixels.as_chunks_mut().0.iter_mut().zip(&self.marks) {
            *pixel =
                if *mark == Mark::Changed { [230, 0, 40] } else { [255 - ((255 - brightness(*pixel)) / 4) as u8; 3] };
        }
        Picture { pixels, ..*after }.to_png()
    }
}

fn brightness([r, g, b]: Rgb) -> i32 {
    (77 * i32::from(r) + 150 * i32::from(g) + 29 * i32::from(b)) >> 8
}

/// A smoothed edge lies between a darker and a lighter neighbour, one of which is in a flat area of both pictures.
fn is_antialiased(
    (picture, [x, y]): (&Picture, [usize; 2]),
    (other, [other_x, other_y]): (&Picture, [usize; 2]),
) -> bool {
    let own = brightness(picture.row(y)[x]);
    let (mut alike, mut darkest, mut lightest) = (0, (own, None), (own, None));
    for (place, colour) in picture.neighbours([x, y]) {
        let level = brightness(colour);
        alike += usize::from(level == own);
        if alike > 2 {
            return false;
        } else if level < darkest.0 {
            darkest = (level, Some(place));
        } else if level > lightest.0 {
            lightest = (level, Some(place));
        }
    }
    let flat = |[at_x, at_y]: [usize; 2]| {
        picture.is_flat_at([at_x, at_y])
            && other.is_flat_at([(at_x + other_x).wrapping_sub(x), (at_y + other_y).wrapping_sub(y)])
    };
    darkest.1.zip(lightest.1).is_some_and(|(dark, light)| flat(dark) || flat(light))
}

impl Picture {
    fn neighbours(&self, [x, y]: [usize; 2]) -> impl Iterator<Item = ([usize; 2], Rgb)> {
        let around = |at: usize, size: usize| at.saturating_sub(1)..(at + 2).min(size);
        let places = around(y, self.height).flat_map(move |row| around(x, self.width).map(move |column| [column, row]));
        places.filter(move |place| *place != [x, y]).map(|[x, y]| ([x, y], self.row(y)[x]))
    }

    /// The mean colour of a block that is not empty.
    fn mean(&self, [columns, rows]: [Range<usize>; 2]) -> Rgb {
        let (count, mut sums) = (columns.len() * rows.len(), [0; 3]);
        for pixel in rows.flat_map(|y| &self.row(y)[columns.clone()]) {
            sums = [0, 1, 2].map(|channel| sums[channel] + usize::from(pixel[channel]));
        }
        sums.map(|sum| (sum / count) as u8)
    }

    fn is_flat_at(&self, [x, y]: [usize; 2]) -> bool {
        x < self.width
            && y < self.height
            && self.neighbours([x, y]).filter(|(_, colour)| *colour == self.row(y)[x]).count() >= 3
    }
}
