//! The handle for asking the projections. Each topic's file adds its own questions to it.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::projections::{KeyValue, Projections, Value, decode};

/// The questions that the projections answer.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub(super) projections: &'a Projections<dyn KeyValue + 'a>,
}

impl<B: KeyValue> Projections<B> {
    /// For asking them.
    pub fn state(&self) -> State<'_> {
        State { projections: self }
    }
}

impl State<'_> {
    pub(super) fn read<T: Value + DeserializeOwned + Clone>(self, key: &str) -> Option<T> {
        self.projections.get(key).map(Arc::unwrap_or_clone)
    }

    /// The values whose keys start with `prefix`, in the order of their keys.
    pub(super) fn all<T: DeserializeOwned>(self, prefix: &str) -> Vec<T> {
        self.projections.scan(prefix).values().map(|value| decode(value)).collect()
    }
}
