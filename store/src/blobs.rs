//! Files named by the BLAKE3 of their content.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use blake3::Hash;

use crate::{At, StoreError, files};

/// Starts a zstd skippable frame of 32 bytes. It holds the BLAKE3 of the compressed bytes before it,
/// because zstd has bits that can change without changing the content.
const TRAILER: [u8; 8] = [0x50, 0x2A, 0x4D, 0x18, 32, 0, 0, 0];
const MAX_CONTENT: usize = 1 << 30;
const COMPRESSED: &str = "zst";

#[derive(Clone, Debug)]
pub struct Blobs {
    dir: PathBuf,
}

impl Blobs {
    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }

    /// Stores `content` durably, unless a sound copy is already there.
    pub fn put(&self, content: &[u8]) -> Result<Hash, StoreError> {
        let digest = blake3::hash(content);
        if self.get(digest).is_ok() {
            return Ok(digest);
        }
        let plain = self.path(digest);
        match zstd::bulk::compress(content, 3) {
            Ok(mut packed) if packed.len() < content.len() / 2 && !plain.exists() => {
                let checksum = blake3::hash(&packed);
                packed.extend(TRAILER.iter().chain(checksum.as_bytes()));
                files::replace_durably(&plain.with_extension(COMPRESSED), &packed)?;
            }
            _ => files::replace_durably(&plain, content)?,
        }
        Ok(digest)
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
    pub fn list(&self) -> impl Iterator<Item = Hash> {
        let files = walkdir::WalkDir::new(&self.dir).min_depth(2).max_depth(2).into_iter().flatten();
        files.filter_map(|file| file.path().file_stem()?.to_str()?.parse().ok())
    }

    fn path(&self, digest: Hash) -> PathBuf {
        let hex = digest.to_hex();
        self.dir.join(&hex[..2]).join(hex.as_str())
    }
}

fn unpack(stored: &[u8]) -> Option<Vec<u8>> {
    let (rest, checksum) = stored.split_last_chunk::<32>()?;
    let packed = rest.strip_suffix(&TRAILER).filter(|packed| blake3::hash(packed) == *checksum)?;
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok()??;
    zstd::bulk::decompress(packed, MAX_CONTENT.min(size.try_into().ok()?)).ok()
}
