//! All that is asked of sled. Any failure is `None`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use sled::IVec;

pub enum Database {
    Disk(Sled),
    Memory(BTreeMap<IVec, IVec>),
}

impl Default for Database {
    fn default() -> Self {
        Self::Memory(BTreeMap::new())
    }
}

impl Database {
    /// One that is busy or read-only is read from a copy, and one that is damaged is replaced.
    pub fn open(dir: &Path) -> Self {
        match Sled::open(dir) {
            Ok(sled) => Self::Disk(sled),
            // sled reports another process's lock as `Other`.
            Err(ErrorKind::Other | ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
                Self::copied(dir).unwrap_or_default()
            }
            Err(_) => Self::anew(dir),
        }
    }

    /// A copy that is torn by a write is like any other damaged database.
    fn copied(dir: &Path) -> Option<Self> {
        let copy = tempfile::tempdir().ok()?;
        for entry in walkdir::WalkDir::new(dir).min_depth(1) {
            let entry = entry.ok()?;
            let place = copy.path().join(entry.path().strip_prefix(dir).ok()?);
            // Not `fs::copy`, which would keep a file read-only.
            let copy_file = || io::copy(&mut File::open(entry.path())?, &mut File::create(&place)?).map(drop);
            if entry.file_type().is_dir() { fs::create_dir(&place) } else { copy_file() }.ok()?;
        }
        Some(Self::Memory(Self::Disk(Sled::open(copy.path()).ok()?).entries()))
    }

    /// sled can open a damaged folder, take writes and lose them each time, so nothing of the old one is kept.
    fn anew(dir: &Path) -> Self {
        let sled = fs::remove_dir_all(dir).map_err(|error| error.kind()).and_then(|()| Sled::open(dir));
        sled.map_or_else(|_| Self::default(), Self::Disk)
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self, Self::Disk(_))
    }

    /// The value of the last key that is not after `key`.
    pub fn at_or_before(&self, key: &str) -> Option<IVec> {
        match self {
            Self::Disk(sled) => sled.with(|db| db.range(..=key).values().next_back().transpose())?,
            Self::Memory(map) => map.range(..=IVec::from(key)).next_back().map(|(_, value)| value.clone()),
        }
    }

    pub fn write(&self, entries: impl IntoIterator<Item = (impl AsRef<[u8]>, impl Into<IVec>)>) -> Option<()> {
        let Self::Disk(sled) = self else { return None };
        let mut batch = sled::Batch::default();
        entries.into_iter().for_each(|(key, value)| batch.insert(key.as_ref(), value));
        sled.with(|db| db.apply_batch(batch).and_then(|()| db.flush().map(drop)))
    }

    /// What cannot be read is left out, and is missed when it is asked for.
    pub fn entries(&self) -> BTreeMap<IVec, IVec> {
        match self {
            Self::Disk(sled) => sled.with(|db| db.iter().collect()).unwrap_or_default(),
            Self::Memory(map) => map.clone(),
        }
    }

    pub fn emptied(self) -> Self {
        match &self {
            Self::Disk(sled) if sled.with(|db| Ok(db.was_recovered() || db.first()?.is_some())) == Some(false) => self,
            Self::Disk(sled) => Self::anew(&sled.dir),
            Self::Memory(_) => Self::default(),
        }
    }

    /// These entries in new files.
    pub fn renewed_with(self, entries: BTreeMap<IVec, IVec>) -> Self {
        let empty = self.emptied();
        if empty.write(entries.clone()).is_some() { empty } else { Self::Memory(entries) }
    }
}

/// sled panics on some kinds of damage, and on a failed sync as it closes.
pub struct Sled {
    /// Gone only while it is dropped.
    db: Option<sled::Db>,
    dir: PathBuf,
}

impl Sled {
    fn open(dir: &Path) -> Result<Self, ErrorKind> {
        // Each time that it opens, sled overwrites and syncs the rest of a segment, so they are small.
        let config = sled::Config::new().path(dir).flush_every_ms(None).cache_capacity(8 << 20).segment_size(64 << 10);
        let opened = catch_unwind(AssertUnwindSafe(|| config.open())).map_err(|_| ErrorKind::InvalidData)?;
        match opened.inspect_err(|error| tracing::debug!("the index cannot be opened: {error}")) {
            Ok(db) => Ok(Self { db: Some(db), dir: dir.into() }),
            Err(sled::Error::Io(error)) => Err(error.kind()),
            Err(_) => Err(ErrorKind::InvalidData),
        }
    }

    fn with<T>(&self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Option<T> {
        let db = self.db.as_ref()?;
        catch_unwind(AssertUnwindSafe(|| work(db))).ok()?.ok()
    }
}

impl Drop for Sled {
    fn drop(&mut self) {
        let _ = catch_unwind(AssertUnwindSafe(|| drop(self.db.take())));
    }
}
