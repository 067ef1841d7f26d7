//! The blobs that a log names, held against those that are stored.

use std::collections::{BTreeMap, HashSet};

use observer_engine::id::Digest;
use observer_store::{Blobs, StoreError};
use rayon::prelude::*;

use super::reading::on_disk_threads;

#[derive(Default)]
pub(super) struct Inventory {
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

impl Inventory {
    /// Notes the blobs of one act, with its entry if it pins them.
    pub fn note(&mut self, blobs: Vec<Digest>, pin: Option<u64>) {
        if let Some(seq) = pin {
            return blobs.into_iter().for_each(|digest| _ = self.pinned.entry(digest).or_insert(seq));
        }
        self.mentioned
            .extend(blobs.iter().filter(|digest| self.previous.binary_search(digest).is_err()).map(Digest::prefix));
        self.previous = blobs;
    }

    /// Reads every blob that is pinned or stored.
    pub fn take_stock(mut self, store: &Blobs) -> Stock {
        let (stored, unlisted) =
            store.list().map_or_else(|problem| (Default::default(), Some(problem)), |all| (all, None));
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
        let problems = unsound.iter().filter_map(problem).chain(unlisted.map(|it| it.to_string())).collect();
        let known: HashSet<_> = all.iter().map(Digest::prefix).collect();
        self.mentioned.par_sort_unstable();
        self.mentioned.dedup();
        let absent = self.mentioned.iter().filter(|prefix| !known.contains(prefix)).count();
        Stock { sound: all.len() - unsound.len(), absent, problems }
    }
}
