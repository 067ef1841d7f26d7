//! Whether a person could see that two pixels differ.

use super::{Picture, Pixel, Rgb};
use crate::model::geometry::Rect;
use crate::model::sides::{Side, Sides};

/// A channel may differ by this much, which covers dithering and is too little to see.
pub(crate) const NOISE: u8 = 3;

/// Whether the pictures differ in their size, or in any pixel outside the masks.
pub fn pictures_differ(pictures: Sides<&Picture>, masks: &[Rect], scale: f64) -> bool {
    if pictures.map(|picture| (picture.width, picture.height)).differ() {
        return true;
    }
    let masks: Vec<_> = masks.iter().map(|mask| pictures.after.block(mask, scale)).collect();
    let unequal_rows = (0..pictures.after.height).filter(|y| pictures.map(|picture| picture.row(*y)).differ());
    unequal_rows.flat_map(|y| (0..pictures.after.width).map(move |x| Pixel { x, y })).any(|pixel| {
        pictures.map(|picture| picture.colour(pixel)).differ()
            && !masks.iter().any(|mask| mask.contains(pixel))
            && looks_different(pictures, Sides::new(pixel, pixel))
    })
}

/// Whether two pixels differ by more than [`NOISE`], and not only in how an edge was smoothed.
pub(crate) fn looks_different(pictures: Sides<&Picture>, pixels: Sides<Pixel>) -> bool {
    let before = pictures.before.colour(pixels.before);
    let after = pictures.after.colour(pixels.after);
    before.iter().zip(after).any(|(old, new)| old.abs_diff(new) > NOISE)
        && !Side::BOTH.into_iter().any(|side| is_antialiased(pictures, pixels, side))
}

pub(crate) fn brightness([r, g, b]: Rgb) -> i32 {
    (77 * i32::from(r) + 150 * i32::from(g) + 29 * i32::from(b)) >> 8
}

/// A smoothed edge lies between a darker and a lighter neighbour, one of which is in a flat area of both pictures.
fn is_antialiased(pictures: Sides<&Picture>, pixels: Sides<Pixel>, side: Side) -> bool {
    let (picture, pixel) = (pictures[side], pixels[side]);
    let own = brightness(picture.colour(pixel));
    let mut alike = 0;
    let (mut lowest, mut darkest) = (own, None);
    let (mut highest, mut lightest) = (own, None);
    for neighbour in neighbours(picture, pixel) {
        let level = brightness(picture.colour(neighbour));
        if level == own {
            alike += 1;
        }
        if alike > 2 {
            return false;
        } else if level < lowest {
            (lowest, darkest) = (level, Some(neighbour));
        } else if level > highest {
            (highest, lightest) = (level, Some(neighbour));
        }
    }
    let (Some(darkest), Some(lightest)) = (darkest, lightest) else { return false };
    let counterpart = pixels[side.other()];
    [darkest, lightest].into_iter().any(|neighbour| {
        let beside_counterpart = Pixel {
            x: (neighbour.x + counterpart.x).wrapping_sub(pixel.x),
            y: (neighbour.y + counterpart.y).wrapping_sub(pixel.y),
        };
        is_flat_at(picture, neighbour) && is_flat_at(pictures[side.other()], beside_counterpart)
    })
}

fn neighbours(picture: &Picture, pixel: Pixel) -> impl Iterator<Item = Pixel> {
    let around = |at: usize, size: usize| at.saturating_sub(1)..(at + 2).min(size);
    let columns = around(pixel.x, picture.width);
    let square = around(pixel.y, picture.height).flat_map(move |y| columns.clone().map(move |x| Pixel { x, y }));
    square.filter(move |neighbour| *neighbour != pixel)
}

fn is_flat_at(picture: &Picture, pixel: Pixel) -> bool {
    pixel.x < picture.width
        && pixel.y < picture.height
        && neighbours(picture, pixel).filter(|other| picture.colour(*other) == picture.colour(pixel)).count() >= 3
}
