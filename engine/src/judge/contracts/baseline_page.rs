//! A scene's baseline, as far as it decides which clauses the scene gets.

use crate::model::blob::Blobs;
use crate::model::clause::Primitive;
use crate::model::id::Digest;
use crate::model::name::SceneName;
use crate::model::observation::Observation;
use crate::model::snapshot::Snapshot;

/// What one scene shows before the edit.
#[derive(Clone)]
pub struct BaselinePage {
    pub scene: SceneName,
    pub observation: Observation,
    /// Its element snapshot, in a 2.0.0 project.
    pub snapshot: Option<Digest>,
}

impl BaselinePage {
    /// Reads the snapshot, if one of the clauses searches it.
    pub(super) fn snapshot_for<'p>(
        &self,
        mut clauses: impl Iterator<Item = &'p Primitive>,
        blobs: &dyn Blobs,
    ) -> Result<Option<Snapshot>, String> {
        let Some(digest) = self.snapshot.filter(|_| clauses.any(Primitive::searches_the_page)) else { return Ok(None) };
        let snapshot = blobs.get(&digest).and_then(|bytes| Snapshot::parse(&bytes));
        snapshot.map(Some).map_err(|problem| format!("the baseline of {} cannot be read: {problem}", self.scene))
    }
}
