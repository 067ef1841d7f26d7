//! The element snapshot: every box of a document, with its text and styles.

mod bounds;
mod document;
mod property;

pub use bounds::Bounds;
pub(crate) use document::addresses;
pub use document::{MAX_ELEMENTS, Node, Snapshot, TEXT};
pub(crate) use property::Role;
pub use property::{PROPERTIES, StyleProperty};
