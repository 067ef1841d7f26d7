//! The pixel supplement: what differs in the pictures that no change of an element explains.

mod marks;
mod regions;
mod unexplained;

pub use marks::PixelDiff;
pub(crate) use unexplained::{PixelScope, Unexplained, all_pixels, unexplained};
