//! Scenes that an act only refers to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::id::ActId;
use crate::model::name::SceneName;

/// Scenes of which an act says no more than that they are as they were approved, each under its approval.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ByApproval(BTreeMap<ActId, BTreeSet<SceneName>>);

impl ByApproval {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of scenes.
    pub fn len(&self) -> usize {
        self.0.values().map(BTreeSet::len).sum()
    }

    pub fn insert(&mut self, scene: SceneName, approval: ActId) {
        self.0.entry(approval).or_default().insert(scene);
    }

    /// Each scene, with its approval.
    pub fn iter(&self) -> impl Iterator<Item = (&SceneName, ActId)> {
        self.0.iter().flat_map(|(approval, scenes)| scenes.iter().map(move |scene| (scene, *approval)))
    }

    pub fn scenes(&self) -> impl Iterator<Item = &SceneName> {
        self.0.values().flatten()
    }

    pub fn approval_of(&self, scene: &SceneName) -> Option<ActId> {
        self.groups().find(|(_, scenes)| scenes.contains(scene)).map(|(approval, _)| approval)
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = (ActId, &BTreeSet<SceneName>)> {
        self.0.iter().map(|(approval, scenes)| (*approval, scenes))
    }

    pub(crate) fn approvals(&self) -> impl Iterator<Item = ActId> {
        self.0.keys().copied()
    }
}
