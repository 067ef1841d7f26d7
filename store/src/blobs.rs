//! Files named by the BLAKE3 of their content.

use std::collections::BTreeSet;
use std::fs;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::time::SystemTime;

use blake3::Hash;

use crate::{At, StoreError, compression, files};

/// Starts a zstd skippable frame of 32 bytes. It holds the BLAKE3 of the compressed bytes before it,
/// because zstd has bits that can change without changing the content.
const TRAILER: [u8; 8] = [0x50, 0x2A, 0x4D, 0x18, 32, 0, 0, 0];

const COMPRESSED: &str = "zst";
const WRITERS: usize = 8;

#[derive(Clone, Debug)]
pub struct BlobStore {
    dir: PathBuf,
}

impl BlobStore {
    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }

    /// Stores `content` durably, unless a sound copy is already there.
    pub fn put(&self, content: &[u8]) -> Result<Hash, StoreError> {
        let digest = blake3::hash(content);
        let plain = self.path(digest);
        if self.get(digest).is_ok() {
            // Whoever put it there may have died before its name was safe.
            return files::sync_parent(&plain).map(|()| digest);
        }
        let mut packed = compression::pack(content, compression::SMALL);
        if packed.len() < content.len() / 2 && !plain.exists() {
            let checksum = blake3::hash(&packed);
            packed.extend(TRAILER.iter().chain(checksum.as_bytes()));
            files::replace_durably(&plain.with_extension(COMPRESSED), &packed)?;
        } else {
            files::replace_durably(&plain, content)?;
        }
        Ok(digest)
    }

    /// Stores several side by side. Most of the time goes to waiting for the disk, which can sync them all at once.
    pub fn put_all(&self, contents: &[&[u8]]) -> Result<(), StoreError> {
        let put_each = |share: &[&[u8]]| share.iter().try_for_each(|content| self.put(content).map(drop));
        let mut shares = contents.chunks(contents.len().div_ceil(WRITERS).max(1));
        let own = shares.next().unwrap_or_default();
        std::thread::scope(|scope| {
            let others: Vec<_> = shares.map(|share| scope.spawn(move || put_each(share))).collect();
            put_each(own)?;
            others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }

    /// The content, only if it has this digest.
    pub fn get(&self, digest: Hash) -> Result<Vec<u8>, StoreError> {
        let plain = self.path(digest);
        let content = match files::read_if_present(&plain)? {
            Some(content) => Some(content),
            None => unpack(
                &files::read_if_present(&plain.with_extension(COMPRESSED))?.ok_or(StoreError::MissingBlob(digest))?,
            ),
        };
        content.filter(|content| blake3::hash(content) == digest).ok_or(StoreError::DamagedBlob(digest))
    }

    /// The size of a blob's file and when it was written, if there is one.
    pub fn about(&self, digest: Hash) -> Option<(u64, SystemTime)> {
        let plain = self.path(digest);
        let metadata = fs::metadata(&plain).or_else(|_| fs::metadata(plain.with_extension(COMPRESSED))).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }

    pub fn remove(&self, digest: Hash) -> Result<(), StoreError> {
        let plain = self.path(digest);
        [plain.with_extension(COMPRESSED), plain]
            .iter()
            .try_for_each(|file| files::if_present(fs::remove_file(file)).map(drop).at(file))
    }

    /// The digest of each stored blob, sound or not.
    pub fn list(&self) -> Result<BTreeSet<[u8; 32]>, StoreError> {
        let mut digests = BTreeSet::new();
        for folder in files::list(&self.dir)?.iter().filter(|folder| !folder.is_file()) {
            let digest = |file: &PathBuf| file.file_stem()?.to_str()?.parse::<Hash>().ok();
            digests.extend(files::list(folder)?.iter().filter_map(digest).map(<[u8; 32]>::from));
        }
        Ok(digests)
    }

    fn path(&self, digest: Hash) -> PathBuf {
        let hex = digest.to_hex();
        self.dir.join(&hex[..2]).join(hex.as_str())
    }
}

fn unpack(stored: &[u8]) -> Option<Vec<u8>> {
    let (rest, checksum) = stored.split_last_chunk::<32>()?;
    compression::unpack(rest.strip_suffix(&TRAILER).filter(|packed| blake3::hash(packed) == *checksum)?)
}
