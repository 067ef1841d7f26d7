//! The folders of manifests that my-frontend-observer knows: its format commands, and listing such a folder.

pub mod formats;
mod invocation;
pub(crate) mod listing;

pub use self::invocation::Persisted;
pub(crate) use self::invocation::{Invocation, NewArtifact, output_location, typed};
pub(crate) use self::listing::{Family, handle};
