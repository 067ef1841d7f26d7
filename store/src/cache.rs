//! A file with one value that can be made again. One that is missing or damaged is simply not there.

use std::path::Path;

use crate::files;
use crate::index::{seal, unseal};

pub fn read<T: bincode::Decode<()>>(path: &Path) -> Option<T> {
    unseal(&std::fs::read(path).ok()?).map(|(value, _)| value)
}

/// A failure only costs the next command some time.
pub fn write(path: &Path, value: &impl bincode::Encode) {
    if let Err(problem) = files::replace(path, &seal(value).0) {
        tracing::debug!("a cache was not written: {problem}");
    }
}
