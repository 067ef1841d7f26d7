//! The element snapshot: every box of a document, with its text and styles.

mod bounds;
mod details;
mod document;
mod drawings;
mod platform;
mod property;

pub use bounds::Bounds;
pub use details::{Drawing, Faults, OwnStyle, Pane};
pub(crate) use document::addresses;
pub use document::{MAX_ELEMENTS, Node, SECRET, Snapshot, TEXT};
pub use platform::Platform;
pub(crate) use property::Role;
pub use property::{PROPERTIES, StyleProperty};
