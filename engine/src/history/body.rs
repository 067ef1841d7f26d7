//! What each kind of act says. These types are stored forever: a new field must be optional.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Artifact;
use crate::annotation::{AnnotateBody, PromoteBody};
use crate::blob::NewBlobs;
use crate::bounded::{NonEmpty, Text};
use crate::change::{StartBody, StepBody};
use crate::check::Status;
use crate::id::{ActId, ArtifactId, Digest};
use crate::json;
use crate::observation::{self, Observation, TargetName};
use crate::path::RelativePath;
use crate::project::{Acceptance, Alias, Overrides, SceneConfig, SceneName};
use crate::reference::Reference;
use crate::trust::TrustBody;

/// What an act says. Its [`Kind`](super::Kind) tells which of these it is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Body {
    Capture(CaptureBody),
    /// Shared with the projections, which keep the latest.
    Check(Arc<CheckBody>),
    Approve(ApproveBody),
    Acceptance(AcceptanceBody),
    /// One of the format commands.
    Output(OutputBody),
    Reference(ReferenceBody),
    Annotate(AnnotateBody),
    Promote(PromoteBody),
    Start(Box<StartBody>),
    /// Any later act on a change.
    Step(StepBody),
    Trust(TrustBody),
}

/// One scene, captured once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Capture {
    pub config: SceneConfig,
    pub url: NonEmpty,
    pub platform: String,
    pub browser: String,
    pub observation_id: ArtifactId,
    pub request_id: ArtifactId,
    pub manifest: Digest,
    pub screenshot: Digest,
    /// The element snapshot, in a 2.0.0 project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Digest>,
    /// The picture of the whole document, in a 2.0.0 project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_page: Option<Digest>,
    /// The targets that matched several elements, or whose locator the browser refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ambiguous: Vec<TargetName>,
}

/// The act of `capture`: it moves an alias, and approves nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaptureBody {
    pub alias: Alias,
    pub overrides: Overrides,
    pub scenes: BTreeMap<SceneName, Capture>,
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
    /// The result, with its explanations.
    pub report: Digest,
}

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

/// The folder that a format command wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutputBody {
    pub artifact: Artifact,
    /// The manifests that it was derived from, by the name of their flag.
    pub inputs: BTreeMap<String, Digest>,
}

/// An imported or an approved design.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReferenceBody {
    pub id: ArtifactId,
    pub artifact: Artifact,
    pub inputs: BTreeMap<String, Digest>,
    pub image: Digest,
    /// The import that an approval approves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approves: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<ArtifactId>,
    /// The act that it came from, if the log has one: the import, or the annotation that was materialized.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<ActId>,
}

impl AcceptanceBody {
    pub(crate) fn digest(&self) -> Digest {
        Digest::of(&json::canonical(self))
    }
}

impl ReferenceBody {
    /// `output` holds the folder of `reference`.
    pub fn new(reference: &Reference, output: OutputBody, image: Digest, source: Option<ActId>) -> Self {
        Self {
            id: reference.reference_id.clone(),
            artifact: output.artifact,
            inputs: output.inputs,
            image,
            approves: reference.is_approved().then(|| reference.image_owner().clone()),
            supersedes: reference.supersedes_reference_id.clone(),
            source,
        }
    }
}

impl Capture {
    /// Adds the manifest and the screenshot to `blobs`. The caller adds what it has of the whole page.
    pub fn new(
        observation: &Observation,
        config: SceneConfig,
        platform: String,
        screenshot: Vec<u8>,
        blobs: &mut NewBlobs,
    ) -> Self {
        let unclear = |name: &&TargetName| {
            matches!(observation.status(name), observation::Status::Ambiguous | observation::Status::Unavailable)
        };
        Self {
            ambiguous: observation.request_config.targets.names().filter(unclear).cloned().collect(),
            config,
            url: observation.request_config.target_url.clone(),
            platform,
            browser: observation.browser.value().map(|browser| browser.version.clone()).unwrap_or_default(),
            observation_id: observation.observation_id.clone(),
            request_id: observation.request_id.clone(),
            manifest: blobs.add(json::pretty(observation)),
            screenshot: blobs.add(screenshot),
            snapshot: None,
            full_page: None,
        }
    }

    pub(crate) fn blobs(&self) -> impl Iterator<Item = Digest> + use<> {
        [self.manifest, self.screenshot].into_iter().chain(self.snapshot).chain(self.full_page)
    }

    /// The picture of the whole page if it has one, and otherwise that of the viewport.
    pub fn picture(&self) -> Digest {
        self.full_page.unwrap_or(self.screenshot)
    }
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
}

impl CheckBody {
    pub(crate) fn uses(&self) -> impl Iterator<Item = ActId> {
        self.scenes
            .values()
            .filter_map(|scene| scene.approval.or(scene.baseline))
            .chain(self.acceptance)
            .chain(self.change)
    }

    /// Its report, and what stands behind each status.
    pub(super) fn documents(&self) -> impl Iterator<Item = Digest> {
        self.scenes.values().flat_map(|scene| scene.parts.values().copied()).chain([self.report])
    }

    pub(super) fn artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.scenes.values().flat_map(|scene| &scene.artifacts)
    }

    /// Those of the scenes that could be captured.
    pub fn captures(&self) -> impl Iterator<Item = (&SceneName, &Capture)> {
        self.scenes.iter().filter_map(|(name, scene)| Some((name, scene.capture.as_ref()?)))
    }
}
