//! Comparing a drawing that was made anew at another size.
//!
//! Both are cut into the same number of tiles. Each part of either must be found in the other, no further from its
//! place than the size has changed.

use std::ops::Range;

use crate::model::geometry::{PerAxis, Rect};
use crate::model::picture::{Block, Picture, Pixel, Rgb};
use crate::model::sides::{Side, Sides};

/// A drawing has at most this many tiles on each axis, of at least [`MIN_TILE_SIZE`] pixels.
const MAX_TILES: usize = 64;
const MIN_TILE_SIZE: usize = 4;
/// How far the mean colour of four tiles may lie outside those near them in the other picture.
const TILE_NOISE: i32 = 24;

/// The parts of the later drawing that have no likeness in the earlier, or that lack a part of it.
pub(super) fn unlike_blocks(
    pictures: Sides<&Picture>,
    scale: f64,
    areas: Sides<Rect>,
    hidden: &Sides<Vec<Rect>>,
) -> Vec<Block> {
    let blocks = Sides::from_fn(|side| pictures[side].block(&areas[side], scale));
    let sizes = PerAxis {
        x: blocks.as_ref().map(|block| block.columns.len()),
        y: blocks.as_ref().map(|block| block.rows.len()),
    };
    let counts = sizes.map(|size| (size.before.min(size.after) / MIN_TILE_SIZE).min(MAX_TILES));
    let is_pictured = |side: Side| {
        areas[side].right * scale <= pictures[side].width as f64
            && areas[side].bottom * scale <= pictures[side].height as f64
    };
    if counts.x == 0 || counts.y == 0 || !Side::BOTH.into_iter().all(is_pictured) {
        return Vec::new();
    }
    // A drawing that keeps its shape changes on both axes when its box changes on one.
    let drifts = sizes.map(|size| size.before.abs_diff(size.after) as f64 / size.before.max(size.after) as f64);
    let reach = counts.map(|count| 1 + (drifts.x.max(drifts.y) * count as f64).round() as usize);
    let tiles = Sides::from_fn(|side| {
        let hidden: Vec<_> = hidden[side].iter().map(|area| pictures[side].block(area, scale)).collect();
        Tiles::new(pictures[side], blocks[side].clone(), counts, &hidden)
    });

    let corners = Block { columns: 0..counts.x - 1, rows: 0..counts.y - 1 }.pixels();
    let is_unlike =
        |corner: &Pixel| Side::BOTH.into_iter().any(|side| tiles[side].stand_out(*corner, &tiles[side.other()], reach));
    corners.filter(is_unlike).map(|corner| tiles.after.pixels_of(square(corner, 2))).collect()
}

fn square(corner: Pixel, size: usize) -> Block {
    Block { columns: corner.x..corner.x + size, rows: corner.y..corner.y + size }
}

/// A drawing as a small picture, with one pixel for each tile.
struct Tiles {
    drawing: Block,
    counts: PerAxis<usize>,
    /// The mean colour of each tile, unless something else may have painted on it.
    colours: Vec<Option<Rgb>>,
}

impl Tiles {
    fn new(picture: &Picture, drawing: Block, counts: PerAxis<usize>, hidden: &[Block]) -> Self {
        let mut tiles = Self { drawing, counts, colours: Vec::new() };
        for tile in (Block { columns: 0..counts.x, rows: 0..counts.y }).pixels() {
            let pixels = tiles.pixels_of(square(tile, 1));
            let is_hidden = hidden.iter().any(|block| block.meets(&pixels));
            tiles.colours.push(if is_hidden { None } else { Some(mean_colour(picture, pixels)) });
        }
        tiles
    }

    /// The pixels of the picture that a block of tiles stands for.
    fn pixels_of(&self, tiles: Block) -> Block {
        let stretch = |tiles: Range<usize>, whole: &Range<usize>, count: usize| {
            let edge = |tile: usize| whole.start + tile * whole.len() / count;
            edge(tiles.start)..edge(tiles.end)
        };
        Block {
            columns: stretch(tiles.columns, &self.drawing.columns, self.counts.x),
            rows: stretch(tiles.rows, &self.drawing.rows, self.counts.y),
        }
    }

    fn levels(&self, tiles: Block, channel: usize) -> impl Iterator<Item = Option<i32>> {
        tiles.pixels().map(move |tile| Some(i32::from(self.colours[tile.y * self.counts.x + tile.x]?[channel])))
    }

    /// Whether the four tiles at a corner are lighter, or darker, than all near that place in the other drawing.
    /// Four are held against single ones, so it is no matter where in a tile a line or a gap falls.
    fn stand_out(&self, corner: Pixel, other: &Self, reach: PerAxis<usize>) -> bool {
        let near = Block {
            columns: corner.x.saturating_sub(reach.x)..self.counts.x.min(corner.x + 2 + reach.x),
            rows: corner.y.saturating_sub(reach.y)..self.counts.y.min(corner.y + 2 + reach.y),
        };
        (0..3).any(|channel| {
            let Some(sum) = self.levels(square(corner, 2), channel).sum::<Option<i32>>() else { return false };
            let own = sum / 4;
            let others = || other.levels(near.clone(), channel);
            others().all(|level| level.is_some_and(|level| own - level > TILE_NOISE))
                || others().all(|level| level.is_some_and(|level| level - own > TILE_NOISE))
        })
    }
}

/// The block is not empty.
fn mean_colour(picture: &Picture, Block { columns, rows }: Block) -> Rgb {
    let count = columns.len() * rows.len();
    let mut sums = [0; 3];
    for colour in rows.flat_map(|y| &picture.row(y)[columns.clone()]) {
        for (sum, level) in sums.iter_mut().zip(colour) {
            *sum += usize::from(*level);
        }
    }
    sums.map(|sum| (sum / count) as u8)
}
