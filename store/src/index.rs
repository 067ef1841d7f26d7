//! Where projections are kept: in memory, over a sled database when one can be had.
//!
//! Nothing here returns an error. Everything in an index can be made again from the log, so trouble
//! with sled only makes the index [unsound](Index::is_sound), and its user starts over.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Head, Log, Position};

/// No projection's key is empty.
const CURSOR: &str = "";

#[derive(Default)]
pub struct Index {
    db: Option<sled::Db>,
    /// Written since the last save. Without a database, everything.
    fresh: BTreeMap<String, Vec<u8>>,
    unsound: AtomicBool,
}

/// How much of which log the database holds.
#[derive(bincode::Encode, bincode::Decode)]
struct Cursor {
    layout: u32,
    seq: u64,
    hash: [u8; 32],
    frame_start: u64,
    offset: u64,
    extent: Option<(u64, u128)>,
}

impl Index {
    /// Opens the index of `log`, and says where to go on reading. `layout` versions the keys and values.
    pub fn open(dir: &Path, log: &Log, layout: u32) -> (Self, Position) {
        let mut index = Self { db: open_db(dir), ..Self::default() };
        let position = index.cursor(log, layout).unwrap_or_else(|| {
            index.clear();
            Position::START
        });
        (index, position)
    }

    fn cursor(&self, log: &Log, layout: u32) -> Option<Position> {
        let (cursor, _): (Cursor, _) =
            bincode::decode_from_slice(&self.get(CURSOR)?, bincode::config::standard()).ok()?;
        let head = Head { seq: cursor.seq, hash: cursor.hash.into() };
        let position = Position { head, frame_start: cursor.frame_start, offset: cursor.offset };
        // A log that was written without growing was edited, and has to be read again.
        let (then, now) = (cursor.extent?, log.extent()?);
        (cursor.layout == layout && (then == now || then.0 < now.0) && log.holds(position)).then_some(position)
    }

    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.fresh.get(key).cloned().or_else(|| self.unseal(key.as_bytes(), &self.with_db(|db| db.get(key))??))
    }

    /// The entries whose keys start with `prefix`.
    pub fn scan(&self, prefix: &str) -> BTreeMap<String, Vec<u8>> {
        let stored: Vec<_> = self.with_db(|db| db.scan_prefix(prefix).collect()).unwrap_or_default();
        let sound = stored
            .iter()
            .filter_map(|(key, value)| Some((String::from_utf8_lossy(key).into(), self.unseal(key, value)?)));
        let fresh = self.fresh.range(prefix.to_owned()..).take_while(|(key, _)| key.starts_with(prefix));
        sound.chain(fresh.map(|(key, value)| (key.clone(), value.clone()))).collect()
    }

    pub fn put(&mut self, key: String, value: Vec<u8>) {
        self.fresh.insert(key, value);
    }

    /// Whether every answer so far can be trusted.
    pub fn is_sound(&self) -> bool {
        !self.unsound.load(Ordering::Relaxed)
    }

    /// Forgets everything, and the database too if it cannot be emptied.
    pub fn clear(&mut self) {
        if self.with_db(|db| db.clear()).is_none() {
            self.db = None;
        }
        self.fresh.clear();
        self.unsound = AtomicBool::new(false);
    }

    /// Stores the fresh values together with the place in `log` that they reflect.
    pub fn save(&mut self, log: &Log, layout: u32, Position { head, frame_start, offset }: Position) {
        if self.db.is_none() || self.fresh.is_empty() || !self.is_sound() {
            return;
        }
        let cursor =
            Cursor { layout, seq: head.seq, hash: head.hash.into(), frame_start, offset, extent: log.extent() };
        let cursor =
            bincode::encode_to_vec(cursor, bincode::config::standard()).expect("encoding into memory cannot fail");
        let mut batch = sled::Batch::default();
        for (key, value) in self.fresh.iter().map(|(key, value)| (key.as_str(), value)).chain([(CURSOR, &cursor)]) {
            batch.insert(key, [seal(key.as_bytes(), value).as_bytes(), value.as_slice()].concat());
        }
        if self.with_db(|db| db.apply_batch(batch).and_then(|()| db.flush())).is_some() {
            self.fresh.clear();
        }
    }

    fn unseal(&self, key: &[u8], stored: &[u8]) -> Option<Vec<u8>> {
        let value = stored.split_first_chunk::<32>().filter(|(checksum, value)| seal(key, value) == **checksum);
        self.unsound.fetch_or(value.is_none(), Ordering::Relaxed);
        value.map(|(_, value)| value.to_vec())
    }

    /// sled panics on some kinds of damage.
    fn with_db<T>(&self, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Option<T> {
        let db = self.db.as_ref()?;
        let result = catch_unwind(AssertUnwindSafe(|| work(db))).ok().and_then(Result::ok);
        self.unsound.fetch_or(result.is_none(), Ordering::Relaxed);
        result
    }
}

fn seal(key: &[u8], value: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(key).update(&[0]).update(value).finalize()
}

/// A database that is busy or read-only is left alone. A damaged one is removed, for the next command to rebuild.
fn open_db(dir: &Path) -> Option<sled::Db> {
    let config = sled::Config::new().path(dir).flush_every_ms(None).cache_capacity(32 << 20);
    match catch_unwind(AssertUnwindSafe(|| config.open())) {
        Ok(Ok(db)) => return Some(db),
        Ok(Err(sled::Error::Io(error))) => tracing::debug!("the index is not available: {error}"),
        _ => tracing::debug!("the index is damaged; removing it gave {:?}", std::fs::remove_dir_all(dir)),
    }
    None
}
