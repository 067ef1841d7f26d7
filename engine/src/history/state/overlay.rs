//! A state with some acts tried on top of it.

use std::collections::BTreeMap;

use super::projections::{KeyValue, Projections};
use super::reader::State;

pub(crate) struct Overlay<'a> {
    base: State<'a>,
    fresh: BTreeMap<String, Vec<u8>>,
}

impl<'a> Overlay<'a> {
    pub fn on(base: State<'a>) -> Projections<Self> {
        Projections::on(Self { base, fresh: BTreeMap::new() })
    }
}

impl KeyValue for Overlay<'_> {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.fresh.get(key).cloned().or_else(|| self.base.projections.bytes(key))
    }

    fn scan(&self, prefix: &str) -> BTreeMap<String, Vec<u8>> {
        self.base.projections.scan(prefix).into_iter().chain(self.fresh.scan(prefix)).collect()
    }

    fn put(&mut self, key: String, value: Vec<u8>) {
        self.fresh.insert(key, value);
    }
}
