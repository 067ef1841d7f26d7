//! What can go wrong with stored data.

use std::io;
use std::path::{Path, PathBuf};

use blake3::Hash;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("log/events.log is damaged at entry {seq} (byte {offset}): {problem}")]
    Damaged { seq: u64, offset: u64, problem: String },
    #[error("entry {seq} is in the log, but log/head may not name it: {cause}")]
    Unacknowledged { seq: u64, cause: Box<StoreError> },
    #[error("log/head {0}")]
    Head(String),
    #[error("entry {seq} has log format {version}, which only a newer frontend-observer can read")]
    NewerFormat { seq: u64, version: u32 },
    #[error("one command may record at most {limit} bytes, and this one has {size}")]
    TooLarge { size: usize, limit: usize },
    #[error("blob {0} is missing")]
    MissingBlob(Hash),
    #[error("blob {0} does not match its digest")]
    DamagedBlob(Hash),
}

/// Names the file in an I/O error.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T, StoreError>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, StoreError> {
        self.map_err(|source| StoreError::Io { path: path.into(), source })
    }
}
