//! Screenshots as pixels, and when two pixels look the same.

mod image;
mod likeness;

pub use image::Picture;
pub(crate) use image::{Block, Pixel, Rgb};
pub use likeness::pictures_differ;
pub(crate) use likeness::{NOISE, brightness, looks_different};
