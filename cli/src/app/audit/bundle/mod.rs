//! Evidence bundles: a log, or some changes of it, in a ZIP file that can be verified anywhere.
//!
//! A bundle is a function of the log. So verifying one makes it again from its own acts, and compares every file.

mod about;
mod archive;
mod layout;
mod read;
mod selection;
mod story;
mod write;

pub use self::about::About;
pub use self::read::verify_bundle;
pub(crate) use self::read::{Bundle, VerifiedBundle};
pub(crate) use self::write::bundle_changes;
pub use self::write::{Bundled, bundle};
