//! All that is asked of sled. Any failure is `None`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use sled::IVec;

pub enum Database {
    Disk(sled::Db, PathBuf),
    Memory(BTreeMap<IVec, IVec>),
}

impl Default for Database {
    fn default() -> Self {
        Self::Memory(BTreeMap::new())
    }
}

impl Database {
    /// One that is busy or read-only is left alone, and one that is damaged is replaced.
    pub fn open(dir: &Path) -> Self {
        match connect(dir) {
            Ok(db) => Self::Disk(db, dir.into()),
            // sled reports another process's lock as `Other`.
            Err(ErrorKind::Other | ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => Self::default(),
            Err(_) => Self::anew(dir),
        }
    }

    /// sled can open a damaged folder, take writes and fail only later, so nothing of the old one is kept.
    fn anew(dir: &Path) -> Self {
        let db = std::fs::remove_dir_all(dir).map_err(|error| error.kind()).and_then(|()| connect(dir));
        db.map_or_else(|_| Self::default(), |db| Self::Disk(db, dir.into()))
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self, Self::Disk(..))
    }

    /// The value of the last key that is not after `key`.
    pub fn at_or_before(&self, key: &str) -> Option<IVec> {
        match self {
            Self::Disk(db, _) => guarded(|| db.range(..=key).values().next_back().transpose())?,
            Self::Memory(map) => map.range(..=IVec::from(key)).next_back().map(|(_, value)| value.clone()),
        }
    }

    pub fn write(&self, entries: Vec<(String, Vec<u8>)>) -> Option<()> {
        let Self::Disk(db, _) = self else { return None };
        let mut batch = sled::Batch::default();
        entries.into_iter().for_each(|(key, value)| batch.insert(key.as_str(), value));
        guarded(|| db.apply_batch(batch).and_then(|()| db.flush().map(drop)))
    }

    /// What cannot be read is left out, and is missed when it is asked for.
    pub fn copied(&self) -> Self {
        Self::Memory(match self {
            Self::Disk(db, _) => guarded(|| db.iter().collect()).unwrap_or_default(),
            Self::Memory(map) => map.clone(),
        })
    }

    pub fn emptied(self) -> Self {
        match &self {
            Self::Disk(db, _) if !db.was_recovered() && guarded(|| db.first()) == Some(None) => self,
            Self::Disk(_, dir) => Self::anew(dir),
            Self::Memory(_) => Self::default(),
        }
    }
}

fn connect(dir: &Path) -> Result<sled::Db, ErrorKind> {
    // Each time that it opens, sled overwrites and syncs the rest of a segment, so they are small.
    let config = sled::Config::new().path(dir).flush_every_ms(None).cache_capacity(8 << 20).segment_size(64 << 10);
    let opened = catch_unwind(AssertUnwindSafe(|| config.open())).map_err(|_| ErrorKind::InvalidData)?;
    opened.inspect_err(|error| tracing::debug!("the index cannot be opened: {error}")).map_err(|error| match error {
        sled::Error::Io(error) => error.kind(),
        _ => ErrorKind::InvalidData,
    })
}

/// sled panics on some kinds of damage.
fn guarded<T>(work: impl FnOnce() -> sled::Result<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()?.ok()
}
