//! The evidence that an admin has withdrawn.

use std::collections::BTreeSet;

use super::fold::Fold;
use super::reader::State;
use crate::history::act::{Body, TrustBody};
use crate::model::capture::Capture;
use crate::model::id::Digest;

const KEY: &str = "withdrawn";

impl State<'_> {
    /// The blobs that must not be kept, although acts pin them.
    pub fn withdrawn(self) -> BTreeSet<Digest> {
        self.read(KEY).unwrap_or_default()
    }

    /// Whether any part of a capture is among them.
    pub fn has_withdrawn(self, capture: &Capture) -> bool {
        let withdrawn = self.projections.get::<BTreeSet<Digest>>(KEY);
        withdrawn.is_some_and(|withdrawn| capture.blobs().any(|digest| withdrawn.contains(&digest)))
    }
}

impl Fold<'_, '_> {
    /// A blob is no longer withdrawn once a later act pins it, for which the same content must have been made anew.
    pub(crate) fn withdrawals(&mut self) {
        let known = self.projections.get::<BTreeSet<Digest>>(KEY);
        if let Body::Trust(TrustBody::Redact { blobs, .. }) = &self.act.body {
            self.put(KEY.into(), &*known.unwrap_or_default() | blobs);
        } else if let Some(known) = known {
            let renewed: BTreeSet<_> = self.act.body.pinned().into_iter().filter(|it| known.contains(it)).collect();
            if !renewed.is_empty() {
                self.put(KEY.into(), &*known - &renewed);
            }
        }
    }
}
