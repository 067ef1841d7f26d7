//! Where projections are kept: in memory, over a sled database when one can be had.
//!
//! Nothing here returns an error. Everything in an index can be made again from the log, so trouble
//! with sled only makes the index [unsound](Index::is_sound), and its user starts over.

mod database;
mod fresh;
mod pages;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use self::database::Database;
use self::fresh::Fresh;
use self::pages::{Checksum, Pages};
pub(crate) use self::pages::{seal, unseal};
use crate::{Log, Position};

/// No page's key is empty.
const CURSOR: &str = "";
/// Renewing a database that has taken less than this would gain little.
const SPARE_BYTES: u64 = 256 << 10;

/// Keys and values that follow from a log. The default one is empty, and lives in memory.
#[derive(Default)]
pub struct Index {
    saved: Pages,
    fresh: Fresh,
    unsound: AtomicBool,
    wear: Wear,
}

/// sled keeps the files of pages that were replaced, so a database is renewed once it has doubled.
#[derive(Clone, Copy, Default, bincode::Encode, bincode::Decode)]
struct Wear {
    bytes_at_first: u64,
    bytes_since: u64,
}

impl Wear {
    fn after(self, bytes: u64) -> Self {
        match self.bytes_at_first {
            0 => Self { bytes_at_first: bytes, bytes_since: 0 },
            _ => Self { bytes_since: self.bytes_since + bytes, ..self },
        }
    }
}

/// How much of which log the database holds, and in which pages.
#[derive(bincode::Encode, bincode::Decode)]
struct Cursor {
    layout: u32,
    position: Position,
    extent: Option<(u64, u128)>,
    pages: BTreeSet<Checksum>,
    wear: Wear,
}

impl Index {
    /// Opens the index of `log`, and says where to go on reading. `layout` versions the keys and values.
    pub fn open(dir: &Path, log: &Log, layout: u32) -> (Self, Position) {
        let mut index = Self::default();
        index.saved.database = Database::open(dir);
        let position = index.resume(log, layout).unwrap_or_else(|| {
            index.clear();
            Position::START
        });
        (index, position)
    }

    fn resume(&mut self, log: &Log, layout: u32) -> Option<Position> {
        let (cursor, _): (Cursor, _) = unseal(&self.saved.database.at_or_before(CURSOR)?)?;
        let position = cursor.position;
        self.saved.current = cursor.pages;
        self.wear = cursor.wear;
        // A log that was written without growing was edited, and has to be read again.
        let (then, now) = (cursor.extent?, log.extent()?);
        let fits = cursor.layout == layout && (then == now || then.0 < now.0) && log.holds(position);
        // Each append saves the index, so one that is behind may be one that loses its writes.
        if fits && then != now {
            self.renew();
        }
        fits.then_some(position)
    }

    fn renew(&mut self) {
        let entries = self.saved.database.entries();
        self.wear = Wear::default().after(entries.values().map(|page| page.len() as u64).sum());
        self.saved.database = std::mem::take(&mut self.saved.database).renewed_with(entries);
    }

    /// Goes on in memory, and leaves the database to other processes.
    pub fn detach(&mut self) {
        self.saved.database = Database::Memory(self.saved.database.entries());
    }

    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.fresh.get(key).or_else(|| self.sound(self.saved.holding(key))?.entries.get(key).cloned())
    }

    /// The entries whose keys start with `prefix`.
    pub fn scan(&self, prefix: &str) -> BTreeMap<String, Vec<u8>> {
        let mut found = self.sound(self.saved.scan(prefix)).unwrap_or_default();
        found.extend(self.fresh.scan(prefix));
        found
    }

    pub fn put(&mut self, key: String, value: &[u8]) {
        self.fresh.put(key, value);
    }

    /// Whether every answer so far can be trusted.
    pub fn is_sound(&self) -> bool {
        !self.unsound.load(Ordering::Relaxed)
    }

    /// Whether no answer can turn out to be unsound. It reads the whole database.
    pub fn has_every_page(&self) -> bool {
        let entries = self.saved.database.entries();
        let pages = entries.iter().filter(|(key, _)| *key != CURSOR.as_bytes());
        pages.map(|(_, page)| pages::checksum_of(page)).collect::<Option<BTreeSet<_>>>().as_ref()
            == Some(&self.saved.current)
    }

    /// Replaces the database in `dir` with this index, unless another process has it open.
    pub fn save_as(&mut self, dir: &Path, log: &Log, layout: u32, position: Position) {
        let database = Database::open(dir).emptied();
        if database.write(self.saved.database.entries()).is_some() {
            self.saved.database = database;
            self.save(log, layout, position);
        }
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        let database = std::mem::take(self).saved.database;
        self.saved.database = database.emptied();
    }

    /// Stores the fresh values together with the place in `log` that they reflect.
    pub fn save(&mut self, log: &Log, layout: u32, position: Position) {
        if self.saved.database.is_on_disk() && self.wear.bytes_since > self.wear.bytes_at_first + SPARE_BYTES {
            self.renew();
        }
        if !self.saved.database.is_on_disk() || self.fresh.is_empty() || !self.is_sound() {
            return;
        }
        let Some((mut writes, pages)) = self.sound(self.saved.with(self.fresh.scan(""))) else { return };
        let wear = self.wear.after(writes.iter().map(|(_, page)| page.len() as u64).sum());
        let cursor = Cursor { layout, position, extent: log.extent(), pages, wear };
        writes.push((CURSOR.into(), seal(&cursor).0));
        if self.sound(self.saved.database.write(writes)).is_some() {
            (self.saved.current, self.fresh, self.wear) = (cursor.pages, Fresh::default(), wear);
        }
    }

    fn sound<T>(&self, answer: Option<T>) -> Option<T> {
        self.unsound.fetch_or(answer.is_none(), Ordering::Relaxed);
        answer
    }
}
