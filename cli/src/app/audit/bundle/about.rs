//! `bundle.json`, which says what a bundle holds.

use observer_engine::model::id::{ActId, Nonce};
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 2;
pub const ABOUT: &str = "bundle.json";

/// `bundle.json`. Without a change, the bundle holds the whole log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct About {
    pub format: u32,
    pub project: Nonce,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<ActId>,
    /// The changes that it holds beside that one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_changes: Vec<ActId>,
}

impl About {
    pub(super) fn new(project: Nonce, changes: &[ActId]) -> Self {
        let more_changes = changes.iter().skip(1).copied().collect();
        Self { format: FORMAT, project, change: changes.first().copied(), more_changes }
    }

    /// None, if it holds the whole log.
    pub fn changes(&self) -> Vec<ActId> {
        self.change.iter().chain(&self.more_changes).copied().collect()
    }
}
