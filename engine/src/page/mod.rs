//! The whole page: its element snapshot, its picture, and what differs between two of each.

mod picture;
mod property;
mod snapshot;

pub use picture::{Picture, PixelDiff, pictures_differ};
pub use property::{PROPERTIES, Role, StyleProperty};
pub use snapshot::{MAX_ELEMENTS, Node, Snapshot, TEXT};
