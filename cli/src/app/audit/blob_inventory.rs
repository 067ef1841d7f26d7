//! The blobs that a log names, held against those that are stored.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use observer_engine::model::id::Digest;
use observer_store::{BlobStore, StoreError};
use rayon::prelude::*;

use crate::app::log::on_disk_threads;

#[derive(Default)]
pub(super) struct BlobInventory {
    /// Each with the first entry that pins it.
    pinned: BTreeMap<Digest, u64>,
    /// The prefixes of those that plain checks name. There are millions in a long log, and they are only counted.
    mentioned: Vec<u64>,
    /// The blobs of the last plain check. The next one repeats most of them.
    previous: Vec<Digest>,
}

#[derive(Default)]
pub(super) struct Stock {
    pub sound: usize,
    /// Those that are only mentioned, and gone.
    pub absent: usize,
    pub problems: Vec<String>,
}

impl BlobInventory {
    /// Notes the blobs that entry `seq` pins.
    pub fn note_pinned(&mut self, blobs: Vec<Digest>, seq: u64) {
        for digest in blobs {
            self.pinned.entry(digest).or_insert(seq);
        }
    }

    /// Notes the blobs of an act that does not pin them.
    pub fn note_mentioned(&mut self, blobs: Vec<Digest>) {
        let new = blobs.iter().filter(|digest| self.previous.binary_search(digest).is_err());
        self.mentioned.extend(new.map(Digest::prefix));
        self.previous = blobs;
    }

    /// Reads every blob that is stored, or pinned and not withdrawn.
    pub fn take_stock(mut self, store: &BlobStore, withdrawn: &BTreeSet<Digest>) -> Stock {
        self.pinned.retain(|digest, _| !withdrawn.contains(digest));
        let (stored, unlisted) = match store.list() {
            Ok(stored) => (stored, None),
            Err(problem) => (Default::default(), Some(problem)),
        };
        let unpinned = stored.into_iter().map(Digest).filter(|digest| !self.pinned.contains_key(digest));
        let all = Vec::from_iter(self.pinned.keys().copied().chain(unpinned));
        let unsound: Vec<_> = on_disk_threads(|| {
            all.par_iter().filter_map(|digest| Some((digest, store.get(digest.0.into()).err()?))).collect()
        });
        let problem = |(digest, problem): &(&Digest, StoreError)| match (self.pinned.get(digest), problem) {
            (Some(seq), _) => Some(format!("{problem}, and entry {seq} pins it")),
            (None, StoreError::MissingBlob(_)) => None, // `gc` has just dropped it.
            (None, _) => Some(problem.to_string()),
        };
        let problems = unsound.iter().filter_map(problem).chain(unlisted.map(|problem| problem.to_string())).collect();
        let known: HashSet<_> = all.iter().map(Digest::prefix).collect();
        self.mentioned.par_sort_unstable();
        self.mentioned.dedup();
        let absent = self.mentioned.iter().filter(|prefix| !known.contains(prefix)).count();
        Stock { sound: all.len() - unsound.len(), absent, problems }
    }
}
