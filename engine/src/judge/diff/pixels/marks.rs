//! The pixels in which two screenshots differ.

use super::regions::clusters;
use crate::judge::diff::Area;
use crate::model::geometry::{PerAxis, Rect};
use crate::model::picture::{Block, Picture, Pixel, brightness, looks_different};
use crate::model::sides::Sides;

const RED: [u8; 3] = [230, 0, 40];

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Same,
    Ignored,
    Changed,
}

/// The changed pixels of the later picture, apart from anti-aliasing.
pub struct PixelDiff<'a> {
    pictures: Sides<&'a Picture>,
    scale: f64,
    /// One for each pixel of the later picture, row by row.
    marks: Vec<Mark>,
    count: usize,
}

impl<'a> PixelDiff<'a> {
    /// Compares the area that both pictures have, outside `ignored`. Boxes are in CSS pixels.
    pub fn new(pictures: Sides<&'a Picture>, ignored: &[Rect], scale: f64) -> Self {
        let mut diff = Self::empty(pictures, scale);
        let size = pictures.after;
        diff.compare(&Rect::new(0.0, 0.0, size.width as f64 / scale, size.height as f64 / scale), ignored);
        diff
    }

    /// One that has compared nothing yet.
    pub(super) fn empty(pictures: Sides<&'a Picture>, scale: f64) -> Self {
        Self { pictures, scale, marks: vec![Mark::Same; pictures.after.width * pictures.after.height], count: 0 }
    }

    /// Compares an area in place, outside `ignored`.
    pub(super) fn compare(&mut self, area: &Rect, ignored: &[Rect]) {
        for part in ignored {
            self.ignore(&Area::of_rect(part).common(Area::of_rect(area)).rect());
        }
        self.scan(self.pictures.after.block(area, self.scale), PerAxis::both(0));
    }

    /// Also compares `area`, ignored or not, with what stood `shift` earlier. It must have moved by whole pixels.
    pub fn follow(&mut self, area: &Rect, shift: PerAxis<f64>) {
        let shift = shift.map(|by| by * self.scale);
        let is_whole = |by: f64| (by - by.round()).abs() < 0.01;
        if is_whole(shift.x) && is_whole(shift.y) {
            self.fill(area, Mark::Same);
            self.scan(self.pictures.after.block(area, self.scale), shift.map(|by| by.round() as isize));
        }
    }

    pub(super) fn ignore(&mut self, area: &Rect) {
        self.fill(area, Mark::Ignored);
    }

    /// In device pixels.
    pub fn count(&self) -> usize {
        self.count
    }

    fn fill(&mut self, area: &Rect, mark: Mark) {
        let Block { columns, rows } = self.pictures.after.block(area, self.scale);
        for y in rows {
            let marks = &mut self.marks[y * self.pictures.after.width..][columns.clone()];
            if self.count > 0 {
                self.count -= marks.iter().filter(|mark| **mark == Mark::Changed).count();
            }
            marks.fill(mark);
        }
    }

    fn scan(&mut self, block: Block, shift: PerAxis<isize>) {
        let Sides { before, after } = self.pictures;
        let earlier = |at: usize, by: isize, size: usize| at.checked_add_signed(-by).filter(|at| *at < size);
        for y in block.rows {
            let Some(old_y) = earlier(y, shift.y, before.height) else { continue };
            let old_row = before.row(old_y);
            let new_row = after.row(y);
            if shift.x == 0 && old_row == new_row {
                continue;
            }
            for x in block.columns.clone() {
                let Some(old_x) = earlier(x, shift.x, before.width) else { continue };
                if old_row[old_x] == new_row[x] {
                    continue;
                }
                let mark = &mut self.marks[y * after.width + x];
                let pixels = Sides::new(Pixel { x: old_x, y: old_y }, Pixel { x, y });
                if *mark == Mark::Same && looks_different(self.pictures, pixels) {
                    *mark = Mark::Changed;
                    self.count += 1;
                }
            }
        }
    }

    /// The box around each cluster of changed pixels, in CSS pixels, and how many it holds. Largest first.
    pub fn regions(&self) -> Vec<(Rect, usize)> {
        let Picture { width, height, .. } = *self.pictures.after;
        let changed = self.marks.iter().enumerate().filter(|(_, mark)| **mark == Mark::Changed);
        let pixels = changed.map(|(at, _)| Pixel { x: at % width, y: at / width });
        clusters(pixels, width, height).into_iter().map(|cluster| (cluster.rect(self.scale), cluster.count)).collect()
    }

    /// The later picture, faded, with its changed pixels in red.
    pub fn to_png(&self) -> Vec<u8> {
        let mut pixels = self.pictures.after.pixels.clone();
        let (colours, _) = pixels.as_chunks_mut();
        for (colour, mark) in colours.iter_mut().zip(&self.marks) {
            *colour = if *mark == Mark::Changed { RED } else { [255 - ((255 - brightness(*colour)) / 4) as u8; 3] };
        }
        Picture { pixels, ..*self.pictures.after }.to_png()
    }
}
