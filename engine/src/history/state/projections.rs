//! The projections in use: the values that were last touched as they are, and all others as bytes in a backing.
//!
//! Most acts read and replace the same few values, so a long fold spends little time on JSON.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Raise this when a key or a value changes, and every index is rebuilt.
pub const LAYOUT: u32 = 6;

const VALUES_AT_HAND: usize = 512;

/// Where the projections are kept.
pub trait KeyValue {
    /// The value that was last put under `key`.
    fn get(&self, key: &str) -> Option<Vec<u8>>;
    /// The entries whose keys start with `prefix`.
    fn scan(&self, prefix: &str) -> BTreeMap<String, Vec<u8>>;
    /// Replaces any earlier value.
    fn put(&mut self, key: String, value: Vec<u8>);
}

impl KeyValue for BTreeMap<String, Vec<u8>> {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        BTreeMap::get(self, key).cloned()
    }

    fn scan(&self, prefix: &str) -> Self {
        let entries = self.range(prefix.to_owned()..).take_while(|(key, _)| key.starts_with(prefix));
        entries.map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    fn put(&mut self, key: String, value: Vec<u8>) {
        self.insert(key, value);
    }
}

/// What a key holds. Each key has one type.
pub(super) trait Value: Any + Send + Sync {
    fn encoded(&self) -> Vec<u8>;
}

impl<T: Serialize + Any + Send + Sync> Value for T {
    fn encoded(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("projections have string keys")
    }
}

enum Held {
    /// As the backing has it.
    Read(Option<Arc<dyn Value>>),
    Written(Arc<dyn Value>),
}

/// What [`evolve`](crate::history::evolve) writes and [`State`](super::State) reads.
#[derive(Default)]
pub struct Projections<B: ?Sized> {
    at_hand: RefCell<HashMap<String, Held>>,
    backing: B,
}

impl<B: KeyValue> Projections<B> {
    /// They go on from whatever `backing` holds.
    pub fn on(backing: B) -> Self {
        Self { at_hand: RefCell::default(), backing }
    }

    /// It may lack the latest values.
    pub fn backing(&self) -> &B {
        &self.backing
    }
}

impl<B: KeyValue + ?Sized> Projections<B> {
    /// The backing, once it has been given every value.
    pub fn flush(&mut self) -> &mut B {
        // In order, so that like values are neighbours.
        for (key, held) in BTreeMap::from_iter(self.at_hand.get_mut().drain()) {
            if let Held::Written(value) = held {
                self.backing.put(key, (*value).encoded());
            }
        }
        &mut self.backing
    }

    pub(super) fn get<T: Value + DeserializeOwned>(&self, key: &str) -> Option<Arc<T>> {
        let mut at_hand = self.at_hand.borrow_mut();
        let value: Arc<dyn Any + Send + Sync> = match at_hand.get(key) {
            Some(Held::Read(value)) => value.clone()?,
            Some(Held::Written(value)) => value.clone(),
            None => {
                let value = self.backing.get(key).map(|bytes| Arc::new(decode::<T>(&bytes)));
                if at_hand.len() < VALUES_AT_HAND {
                    at_hand.insert(key.into(), Held::Read(value.clone().map(|value| value as _)));
                }
                return value;
            }
        };
        Some(value.downcast().expect("each key has one type"))
    }

    pub(super) fn put(&mut self, key: String, value: impl Value) {
        if self.at_hand.get_mut().len() >= VALUES_AT_HAND {
            self.flush();
        }
        self.at_hand.get_mut().insert(key, Held::Written(Arc::new(value)));
    }

    pub(super) fn bytes(&self, key: &str) -> Option<Vec<u8>> {
        match self.at_hand.borrow().get(key) {
            Some(Held::Written(value)) => Some((**value).encoded()),
            Some(Held::Read(_)) | None => self.backing.get(key),
        }
    }

    pub(super) fn scan(&self, prefix: &str) -> BTreeMap<String, Vec<u8>> {
        let mut found = self.backing.scan(prefix);
        for (key, held) in self.at_hand.borrow().iter().filter(|(key, _)| key.starts_with(prefix)) {
            if let Held::Written(value) = held {
                found.insert(key.clone(), (**value).encoded());
            }
        }
        found
    }
}

pub(super) fn decode<T: DeserializeOwned>(value: &[u8]) -> T {
    serde_json::from_slice(value).expect("a projection holds what `evolve` wrote under this layout")
}
