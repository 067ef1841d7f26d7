//! The entries that have not been saved. After a long log that is all of them, so the values are kept compressed.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};

use crate::compression;

/// Values that were written together have much in common. Reading one means unpacking its whole chunk.
const CHUNK_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Fresh {
    /// Each value's chunk, and its place in that.
    places: BTreeMap<Box<str>, (usize, Range<usize>)>,
    packed: Vec<Box<[u8]>>,
    /// The chunk after those.
    filling: Vec<u8>,
}

impl Fresh {
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub fn put(&mut self, key: String, value: &[u8]) {
        if self.filling.len() >= CHUNK_BYTES {
            self.packed.push(compression::pack(&self.filling, compression::FAST).as_slice().into());
            self.filling.clear();
        }
        let start = self.filling.len();
        self.filling.extend(value);
        self.places.insert(key.into(), (self.packed.len(), start..self.filling.len()));
    }

    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.places.get(key).map(|place| self.value(place))
    }

    /// The entries whose keys start with `prefix`, in order.
    pub fn scan(&self, prefix: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
        let from = self.places.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from.take_while(move |(key, _)| key.starts_with(prefix))
            .map(|(key, place)| (key.to_string(), self.value(place)))
    }

    fn value(&self, (chunk, range): &(usize, Range<usize>)) -> Vec<u8> {
        match self.packed.get(*chunk) {
            Some(packed) => compression::unpack(packed).expect("it was packed here")[range.clone()].into(),
            None => self.filling[range.clone()].into(),
        }
    }
}
