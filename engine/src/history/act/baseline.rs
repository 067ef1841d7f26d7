//! What captures, checks and approvals say.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::by_approval::ByApproval;
use crate::judge::CheckedScene;
use crate::model::bounded::Text;
use crate::model::capture::Capture;
use crate::model::id::{ActId, Digest};
use crate::model::json;
use crate::model::name::{Alias, SceneName};
use crate::model::path::RelativePath;
use crate::model::project::{Acceptance, Overrides};
use crate::model::status::Status;
use crate::model::view::Artifact;

/// The act of `capture`: it moves an alias, and approves nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaptureBody {
    pub alias: Alias,
    pub overrides: Overrides,
    pub scenes: BTreeMap<SceneName, Capture>,
    /// The stories and the scenes of tests that were there before, and that this run did not find.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<SceneName>,
}

/// A check, whether plain or within an attempt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckBody {
    /// The alias that was checked against.
    pub alias: Alias,
    /// The version of the rules that gave the statuses.
    pub rules: u32,
    pub overrides: Overrides,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acceptance: Option<ActId>,
    /// The active change, whose scope judged it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<ActId>,
    pub status: Status,
    pub scenes: BTreeMap<SceneName, CheckedScene>,
    /// The scenes of which nothing was asked, and which passed with the very evidence that was approved.
    #[serde(default, skip_serializing_if = "ByApproval::is_empty")]
    pub untouched: ByApproval,
    /// The stories and the scenes of tests that have a baseline, and that this run did not find.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone: Vec<SceneName>,
    /// The result, with its explanations.
    pub report: Digest,
}

impl CheckBody {
    pub(crate) fn uses(&self) -> impl Iterator<Item = ActId> {
        self.scenes
            .values()
            .filter_map(|scene| scene.approval.or(scene.baseline))
            .chain(self.untouched.approvals())
            .chain(self.acceptance)
            .chain(self.change)
    }

    /// The status of each scene, whether or not it was untouched.
    pub fn statuses(&self) -> BTreeMap<&SceneName, Status> {
        let untouched = self.untouched.scenes().map(|name| (name, Status::Pass));
        self.scenes.iter().map(|(name, scene)| (name, scene.status)).chain(untouched).collect()
    }

    /// Its report, and what stands behind each status.
    pub(super) fn documents(&self) -> impl Iterator<Item = Digest> {
        self.scenes.values().flat_map(|scene| scene.parts.values().copied()).chain([self.report])
    }

    pub(super) fn artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.scenes.values().flat_map(|scene| &scene.artifacts)
    }

    /// Those of the scenes that could be captured, and were not untouched.
    pub fn captures(&self) -> impl Iterator<Item = (&SceneName, &Capture)> {
        self.scenes.iter().filter_map(|(name, scene)| Some((name, scene.capture.as_ref()?)))
    }
}

/// The act that makes captures the baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ApproveBody {
    /// The project's default baseline, which moves to these captures.
    pub alias: Alias,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<Text<1, 10_000>>,
    pub rules: u32,
    /// Those of the runs that made the captures.
    pub overrides: BTreeMap<ActId, Overrides>,
    pub scenes: BTreeMap<SceneName, ApprovedScene>,
    /// Scenes that left the config, and so lose their baseline.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retired: Vec<SceneName>,
    /// The digest of the `acceptance` block that goes with these captures, if the config has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acceptance: Option<Digest>,
    /// The change that it lands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<ActId>,
}

/// One scene's new baseline, with the contract of what holds on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ApprovedScene {
    /// The act that made the capture.
    pub source: ActId,
    pub capture: Capture,
    pub contract: Artifact,
    /// The approval that the lock file named. It may be in a log that this clone has not seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<ActId>,
    /// The `acceptance` block whose contracts a landing has used up. Later approvals inherit it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retires: Option<Digest>,
}

/// A hand-written `acceptance` block and the files that it names. An empty one ends the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcceptanceBody {
    pub block: Acceptance,
    pub files: BTreeMap<RelativePath, Digest>,
}

impl AcceptanceBody {
    pub(crate) fn digest(&self) -> Digest {
        Digest::of(&json::canonical(self))
    }

    /// How an approval names it. An empty block has no name.
    pub fn as_approved(&self) -> Option<Digest> {
        (*self != Self::default()).then(|| self.digest())
    }
}
