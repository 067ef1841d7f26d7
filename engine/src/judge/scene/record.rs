//! What the log holds of one judged scene. It is stored forever: a new field must be optional.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::blob::{self, Blobs};
use crate::model::capture::Capture;
use crate::model::id::{ActId, Digest};
use crate::model::status::Status;
use crate::model::view::Artifact;

/// One scene's status, and all that it was derived from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckedScene {
    pub status: Status,
    /// The act that made the baseline's capture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<ActId>,
    /// The act that approved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ActId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capture: Option<Capture>,
    /// The comparison, the evaluation and whatever else the check derived.
    pub artifacts: Vec<Artifact>,
    /// The documents behind its status, whether or not a view shows them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<Part, Digest>,
}

/// One of the documents that a check derives for a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Comparison,
    BaselineContract,
    ChangeContract,
    Evaluation,
    Fidelity,
}

impl CheckedScene {
    /// A scene of which nothing is known.
    pub fn blocked() -> Self {
        Self {
            status: Status::Blocked,
            baseline: None,
            approval: None,
            capture: None,
            artifacts: Vec::new(),
            parts: BTreeMap::new(),
        }
    }

    /// Reads one of the documents behind its status, if the check made it.
    pub fn part<T: DeserializeOwned>(&self, part: Part, blobs: &dyn Blobs) -> Result<Option<T>, String> {
        self.parts.get(&part).map(|digest| blob::manifest(blobs, digest)).transpose()
    }
}
