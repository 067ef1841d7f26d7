//! Bundle format 1, which is only read. Its `index.html` holds its data and its pictures.
//!
//! `verify` makes that page again and compares every byte, so **its output must never change**. That is why this
//! folder has its own templates, its own wording and its own readers of stored results, however much they resemble
//! those of the live report. From the engine it takes only what the acts hold.

mod files;
mod marks;
mod page;
mod scene;
mod stored;
mod story;
mod wording;

pub use self::files::files;
pub use self::page::{Bundle, SignedAct};
