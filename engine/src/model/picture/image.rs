//! Decoding, cropping and encoding a screenshot.

use std::io::Cursor;
use std::ops::Range;

use crate::model::geometry::Rect;
use crate::model::sides::Sides;
use crate::model::snapshot::Bounds;

const MAX_BYTES: usize = 1 << 30;
const BLANK_GREY: u8 = 0xdd;

pub(crate) type Rgb = [u8; 3];

/// The place of one device pixel.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pixel {
    pub x: usize,
    pub y: usize,
}

/// A rectangle of device pixels.
#[derive(Clone)]
pub(crate) struct Block {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Block {
    pub fn contains(&self, pixel: Pixel) -> bool {
        self.columns.contains(&pixel.x) && self.rows.contains(&pixel.y)
    }
}

/// A decoded screenshot. Its size is in device pixels.
#[derive(PartialEq, Eq)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub(crate) pixels: Vec<u8>,
}

impl Picture {
    /// Reads a PNG. Screenshots are opaque, so any alpha is dropped.
    pub fn decode(png: &[u8]) -> Result<Self, String> {
        Self::decode_top(png, usize::MAX)
    }

    /// Reads no more than the first `rows`.
    pub fn decode_top(png: &[u8], rows: usize) -> Result<Self, String> {
        let failed = |error: png::DecodingError| format!("the screenshot cannot be read: {error}");
        let mut decoder = png::Decoder::new(Cursor::new(png));
        // The blob's digest has already vouched for these bytes.
        decoder.ignore_checksums(true);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(failed)?;
        let width = reader.info().width;
        let whole_height = reader.info().height as usize;
        let height = if reader.info().interlaced { whole_height } else { whole_height.min(rows) };
        let line = reader
            .output_line_size(width)
            .filter(|line| line.saturating_mul(height) <= MAX_BYTES)
            .ok_or("the screenshot is too large")?;
        let mut pixels = vec![0; line * height];
        if height == whole_height {
            reader.next_frame(&mut pixels).map_err(failed)?;
        } else {
            pixels.chunks_mut(line).try_for_each(|row| reader.read_row(row).map(drop)).map_err(failed)?;
        }
        let pixels = match reader.output_color_type().0.samples() {
            3 => pixels,
            4 => pixels.as_chunks::<4>().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect(),
            grey => pixels.iter().step_by(grey).flat_map(|&level| [level; 3]).collect(),
        };
        Ok(Self { width: width as usize, height, pixels })
    }

    /// Its width and height, from its header.
    pub fn size(png: &[u8]) -> Option<[usize; 2]> {
        imagesize::blob_size(png).ok().map(|size| [size.width, size.height])
    }

    /// Reads two at once.
    pub fn decode_pair(before: &[u8], after: &[u8]) -> Result<Sides<Self>, String> {
        std::thread::scope(|scope| {
            let first = scope.spawn(|| Self::decode(before));
            let second = Self::decode(after);
            Ok(Sides::new(first.join().map_err(|_| "the screenshot cannot be read")??, second?))
        })
    }

    /// A grey one, for a size in CSS pixels.
    pub fn blank(size: Bounds, scale: f64) -> Self {
        let [width, height] = [size.width, size.height].map(|side| (side * scale).round() as usize);
        Self { width, height, pixels: vec![BLANK_GREY; width * height * 3] }
    }

    /// Copies as much of `part` as fits into a box in CSS pixels.
    pub fn paste(&mut self, part: &Self, place: Bounds, scale: f64) {
        let [left, top, right, bottom] = [place.x, place.y, place.x + place.width, place.y + place.height]
            .map(|edge| (edge * scale).round() as usize);
        let width = right.min(self.width).saturating_sub(left).min(part.width);
        for (row, y) in (top..bottom.min(self.height)).take(part.height).enumerate().filter(|_| width > 0) {
            self.pixels[(y * self.width + left) * 3..][..width * 3]
                .copy_from_slice(part.row(row)[..width].as_flattened());
        }
    }

    /// The same pixels always give the same bytes.
    pub fn to_png(&self) -> Vec<u8> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&self.pixels))
            .expect("the pixels fit the size");
        png
    }

    /// A box in CSS pixels as a PNG file, unless the picture has none of it.
    pub(crate) fn crop(&self, area: &Rect, scale: f64) -> Option<Vec<u8>> {
        let Block { columns, rows } = self.block(area, scale);
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        let pixels = rows.clone().flat_map(|y| self.row(y)[columns.clone()].as_flattened()).copied().collect();
        Some(Self { width: columns.len(), height: rows.len(), pixels }.to_png())
    }

    /// The pixels of the picture that a box in CSS pixels touches.
    pub(crate) fn block(&self, area: &Rect, scale: f64) -> Block {
        let range = |from: f64, to: f64, size: usize| {
            let end = ((to * scale).ceil() as usize).min(size);
            ((from * scale) as usize).min(end)..end
        };
        Block { columns: range(area.x, area.right, self.width), rows: range(area.y, area.bottom, self.height) }
    }

    pub(crate) fn fill(&mut self, block: &Block, colour: Rgb) {
        for y in block.rows.clone() {
            self.pixels.as_chunks_mut().0[y * self.width..][block.columns.clone()].fill(colour);
        }
    }

    pub(crate) fn row(&self, y: usize) -> &[Rgb] {
        &self.pixels.as_chunks().0[y * self.width..][..self.width]
    }

    pub(crate) fn colour(&self, pixel: Pixel) -> Rgb {
        self.row(pixel.y)[pixel.x]
    }
}
