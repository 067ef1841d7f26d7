//! Saved entries, many to one value of the database, because sled takes longer to open with each key that it has.
//!
//! The pages divide all possible keys among them, and one counts only while its checksum is listed as current. So a
//! page that sled has lost, damaged or rolled back is noticed, and never taken for an answer.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};

use bincode::config;

use super::database::Database;
use crate::compression;

/// A page that outgrows this is split in two.
const PAGE_BYTES: usize = 64 << 10;
const PAGES_KEPT_OPEN: usize = 16;

pub type Checksum = [u8; 8];
type Entries = BTreeMap<String, Vec<u8>>;
/// Keys and values for the database.
type Writes = Vec<(String, Vec<u8>)>;

#[derive(Default)]
pub struct Pages {
    pub database: Database,
    pub current: BTreeSet<Checksum>,
    open: Mutex<VecDeque<(Arc<Page>, Checksum)>>,
}

/// The entries from `start` up to, but without, `end`.
#[derive(Default, bincode::Encode, bincode::Decode)]
pub struct Page {
    start: String,
    end: Option<String>,
    pub entries: Entries,
}

impl Page {
    fn holds(&self, key: &str) -> bool {
        self.start.as_str() <= key && self.end.as_deref().is_none_or(|end| key < end)
    }
}

impl Pages {
    pub fn holding(&self, key: &str) -> Option<Arc<Page>> {
        self.find(key).map(|(page, _)| page)
    }

    fn find(&self, key: &str) -> Option<(Arc<Page>, Checksum)> {
        if self.current.is_empty() {
            return Some(Default::default());
        }
        let is_right = |(page, checksum): &(Arc<Page>, Checksum)| page.holds(key) && self.current.contains(checksum);
        let mut open = self.open.lock().ok()?;
        if let Some(known) = open.iter().find(|known| is_right(known)) {
            return Some(known.clone());
        }
        let (page, checksum) = unseal(&self.database.at_or_before(&place(key))?)?;
        let found = Some((Arc::new(page), checksum)).filter(is_right)?;
        open.push_front(found.clone());
        open.truncate(PAGES_KEPT_OPEN);
        Some(found)
    }

    pub fn scan(&self, prefix: &str) -> Option<Entries> {
        let (mut found, mut next) = (Entries::new(), Some(prefix.to_owned()));
        while let Some(key) = next.filter(|key| key.starts_with(prefix)) {
            let page = self.holding(&key)?;
            let entries = page.entries.range(key..).take_while(|(key, _)| key.starts_with(prefix));
            found.extend(entries.map(|(key, value)| (key.clone(), value.clone())));
            next = page.end.clone();
        }
        Some(found)
    }

    /// What to write so that the pages have these entries too, and the pages that are current then. They come in order.
    pub fn with(&self, entries: impl Iterator<Item = (String, Vec<u8>)>) -> Option<(Writes, BTreeSet<Checksum>)> {
        let mut entries = entries.peekable();
        let mut filler = Filler { current: self.current.clone(), ..Filler::default() };
        while let Some((key, _)) = entries.peek() {
            let (old, checksum) = self.find(key)?;
            filler.current.remove(&checksum);
            filler.page.start = old.start.clone();
            let mut rest = old.entries.clone();
            while let Some((key, value)) = entries.next_if(|(key, _)| old.holds(key)) {
                while let Some(earlier) = rest.first_entry().filter(|entry| *entry.key() < key) {
                    filler.push(earlier.remove_entry());
                }
                rest.remove(&key);
                filler.push((key, value));
            }
            rest.into_iter().for_each(|entry| filler.push(entry));
            filler.close(old.end.clone());
        }
        Some((filler.writes, filler.current))
    }
}

/// Makes pages of entries that come in order.
#[derive(Default)]
struct Filler {
    page: Page,
    bytes: usize,
    writes: Writes,
    current: BTreeSet<Checksum>,
}

impl Filler {
    fn push(&mut self, (key, value): (String, Vec<u8>)) {
        self.bytes += value.len();
        self.page.entries.insert(key, value);
        let half = self.page.entries.len() / 2;
        if self.bytes > PAGE_BYTES
            && half > 0
            && let Some(start) = self.page.entries.keys().nth(half).cloned()
        {
            let entries = self.page.entries.split_off(&start);
            self.close(Some(start.clone()));
            self.bytes = entries.values().map(Vec::len).sum();
            self.page = Page { start, end: None, entries };
        }
    }

    fn close(&mut self, end: Option<String>) {
        let page = Page { end, ..std::mem::take(&mut self.page) };
        let (sealed, checksum) = seal(&page);
        self.writes.push((place(&page.start), sealed));
        self.current.insert(checksum);
        self.bytes = 0;
    }
}

fn place(key: &str) -> String {
    format!("/{key}")
}

/// A value, compressed and with its checksum after it.
pub fn seal(value: &impl bincode::Encode) -> (Vec<u8>, Checksum) {
    let plain = bincode::encode_to_vec(value, config::standard()).expect("encoding into memory cannot fail");
    let packed = compression::pack(&plain, compression::FAST);
    let checksum = checksum(&packed);
    ([packed.as_slice(), &checksum].concat(), checksum)
}

pub fn unseal<T: bincode::Decode<()>>(sealed: &[u8]) -> Option<(T, Checksum)> {
    let checksum = checksum_of(sealed)?;
    let plain = compression::unpack(sealed.strip_suffix(&checksum)?)?;
    let (value, _) = bincode::decode_from_slice(&plain, config::standard().with_limit::<{ 1 << 30 }>()).ok()?;
    Some((value, checksum))
}

/// That of a sealed value, unless the value is damaged.
pub fn checksum_of(sealed: &[u8]) -> Option<Checksum> {
    let (packed, stated) = sealed.split_last_chunk()?;
    (checksum(packed) == *stated).then_some(*stated)
}

fn checksum(bytes: &[u8]) -> Checksum {
    let mut checksum = Checksum::default();
    blake3::Hasher::new().update(bytes).finalize_xof().fill(&mut checksum);
    checksum
}
