//! Every stored format that frontend-observer must go on reading.
//!
//! A log is never rewritten, so a later format is read beside the earlier ones, entry by entry. What each release
//! stored is frozen under `samples/`, and the tests open it with today's code.

pub mod bundle_1;
pub mod bundle_2;
mod content;
mod original;

pub use content::Content;
pub use original::Original;
