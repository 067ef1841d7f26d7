//! How the engine reads and hands out content without touching a disk.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use crate::model::id::Digest;
use crate::model::json;

/// Content by its digest.
pub trait Blobs {
    /// The content, which is known to have this digest, or why it cannot be had.
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String>;
}

/// Reads a stored manifest.
pub fn manifest<T: DeserializeOwned>(blobs: &dyn Blobs, digest: &Digest) -> Result<T, String> {
    json::parse(&blobs.get(digest)?).map_err(|error| format!("blob {digest} is {error}"))
}

/// Content that the caller must store before it records the act that names it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewBlobs(pub BTreeMap<Digest, Vec<u8>>);

impl NewBlobs {
    /// Keeps `content`, and gives the digest to name it by.
    pub fn add(&mut self, content: Vec<u8>) -> Digest {
        let digest = Digest::of(&content);
        self.0.insert(digest, content);
        digest
    }
}

impl Blobs for NewBlobs {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        self.0.get(digest).cloned().ok_or_else(|| format!("blob {digest} is missing"))
    }
}
