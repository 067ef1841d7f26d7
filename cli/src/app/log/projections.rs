//! The engine's projections over the store's index, and folding acts into them.

use std::collections::BTreeMap;

use observer_engine::history::{KeyValue, admit, evolve};
use observer_store::{Index, Reader};

use super::reading::read_ahead;
use super::recorded::Recorded;
use crate::app::project::{Error, Result};

/// The store's index, as the engine asks for it.
#[derive(Default)]
pub(crate) struct StoredIndex {
    pub index: Index,
}

pub(crate) type Projections = observer_engine::history::Projections<StoredIndex>;

impl KeyValue for StoredIndex {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.index.get(key)
    }

    fn scan(&self, prefix: &str) -> BTreeMap<String, Vec<u8>> {
        self.index.scan(prefix)
    }

    fn put(&mut self, key: String, value: Vec<u8>) {
        self.index.put(key, &value);
    }
}

/// Folds in the acts that `reader` has up to entry `until`, if the rules admit them, and shows each to `visit`.
pub(super) fn fold(
    projections: &mut Projections,
    reader: &mut Reader,
    until: u64,
    mut visit: impl FnMut(&Recorded) + Send,
) -> Result<()> {
    read_ahead(reader, until, Recorded::new, |recorded, _| {
        let recorded = recorded.map_err(Error::damaged)?;
        let Recorded { seq, id, act, signer, .. } = &recorded;
        admit(projections.state(), act, signer.as_ref()).map_err(|refusal| {
            Error::damaged(format!("entry {seq} ({} {}) breaks a rule: {refusal}", act.kind, id.short()))
        })?;
        evolve(projections, *id, act, signer.as_ref());
        visit(&recorded);
        Ok(recorded)
    })
}
