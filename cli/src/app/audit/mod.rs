//! Proving what a log holds: verifying, bundles, signers and checkpoints.

mod blob_inventory;
mod bundle;
mod chain;
mod rederive;
pub mod trust;
mod verification;
mod verify;

pub use self::bundle::{About, Bundled, bundle, verify_bundle};
pub(crate) use self::bundle::{Bundle, VerifiedBundle, bundle_changes};
pub(crate) use self::chain::{Audit, Parsed};
pub use self::verification::{Anchors, Finding, Level, Standing, Verification};
pub use self::verify::{verify, verify_quickly};
