//! What one file of a bundle must hold, in any format.

use observer_engine::model::id::Digest;

/// The bytes of a file in a bundle, or the blob that has them.
pub enum Content {
    Made(Vec<u8>),
    Blob(Digest),
}
