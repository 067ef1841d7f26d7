//! The handle for writing the projections. Each topic's file adds how its acts are recorded.

use super::projections::{KeyValue, Projections, Value};
use super::reader::State;
use crate::history::act::{Act, PublicKey};
use crate::model::id::ActId;

/// One act on its way into the projections.
pub(crate) struct Fold<'a, 'b> {
    pub projections: &'a mut Projections<dyn KeyValue + 'b>,
    pub id: ActId,
    pub act: &'a Act,
    pub signer: Option<&'a PublicKey>,
}

impl Fold<'_, '_> {
    pub(super) fn state(&self) -> State<'_> {
        State { projections: self.projections }
    }

    pub(super) fn put(&mut self, key: String, value: impl Value) {
        self.projections.put(key, value);
    }
}
