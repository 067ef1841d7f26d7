//! The whole page: its element snapshot, its picture, and what differs between two of each.
//!
//! [`PageDiff`] aligns two snapshots, lists every visible [`Change`], and traces each to a cause.
//! Causes only shape the explanation. Each change must be accounted for whatever its cause, so a wrong
//! guess about a cause or a poor alignment can make a report noisier, but cannot hide a change.

mod align;
mod area;
mod causes;
mod damage;
mod diff;
mod layout_causes;
mod overlap;
mod picture;
mod pixel_diff;
mod pixels;
mod property;
mod snapshot;
mod splits;
mod style;
mod targets;
mod tree;
mod value;
mod wording;

pub(crate) use causes::Cause;
pub(crate) use diff::ChangeKind;
pub use diff::{Change, PageDiff};
pub use picture::Picture;
pub use pixel_diff::{PixelDiff, pictures_differ};
pub(crate) use property::Role;
pub use property::{PROPERTIES, StyleProperty};
pub use snapshot::{MAX_ELEMENTS, Node, Snapshot, TEXT};
pub(crate) use value::{readable, same_value};
pub use wording::ChangeLine;
