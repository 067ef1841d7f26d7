//! A project's stored content, as the engine asks for it.

use observer_engine::history::Refusal;
use observer_engine::model::blob::{Blobs, NewBlobs};
use observer_engine::model::id::Digest;
use observer_store::{BlobStore, StoreError};

use crate::app::project::{Project, Result};

#[derive(Clone)]
pub(crate) struct StoredBlobs {
    store: BlobStore,
}

impl Blobs for StoredBlobs {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        self.read(digest).map_err(|error| error.to_string())
    }
}

impl StoredBlobs {
    pub fn of(project: &Project) -> Self {
        Self { store: project.blobs() }
    }

    /// Like [`Blobs::get`], for a caller that must tell a missing blob from a damaged one.
    pub fn read(&self, digest: &Digest) -> Result<Vec<u8>, StoreError> {
        self.store.get(digest.0.into())
    }

    /// Fails unless each of these is stored.
    pub fn require(&self, digests: impl IntoIterator<Item = Digest>) -> Result<()> {
        for digest in digests {
            if self.store.about(digest.0.into()).is_none() {
                return Err(Refusal::Evidence(format!("blob {digest} is missing")).into());
            }
        }
        Ok(())
    }

    pub fn store(&self, new: &NewBlobs) -> Result<()> {
        let contents: Vec<_> = new.0.values().map(Vec::as_slice).collect();
        Ok(self.store.put_all(&contents)?)
    }
}
