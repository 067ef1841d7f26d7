//! Evidence bundles: a log, or one change of it, in a ZIP file that can be verified anywhere.
//!
//! A bundle is a function of the log. So verifying one makes it again from its own acts, and compares every file.

mod archive;
mod contents;
mod read;
mod write;

pub use self::contents::About;
pub use self::read::verify_bundle;
pub(crate) use self::read::{Bundle, VerifiedBundle};
pub use self::write::{Bundled, bundle};
