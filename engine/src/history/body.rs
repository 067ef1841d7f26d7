//! What each kind of act says. These types are stored forever: a new field must be optional.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Artifact, Kind};
use crate::annotation::{AnnotateBody, PromoteBody};
use crate::blob::NewBlobs;
use crate::bounded::{NonEmpty, Text, counted, listed, quoted};
use crate::change::{StartBody, StepBody};
use crate::check::Status;
use crate::id::{ActId, ArtifactId, Digest};
use crate::json;
use crate::observation::{self, Observation, TargetName};
use crate::path::RelativePath;
use crate::project::{Acceptance, Alias, Overrides, SceneConfig, SceneName};
use crate::reference::Reference;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Body {
    Capture(CaptureBody),
    Check(CheckBody),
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaptureBody {
    pub alias: Alias,
    pub overrides: Overrides,
    pub scenes: BTreeMap<SceneName, Capture>,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Comparison,
    BaselineContract,
    ChangeContract,
    Evaluation,
    Fidelity,
}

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
    pub fn digest(&self) -> Digest {
        Digest::of(&json::canonical(self))
    }
}

impl ReferenceBody {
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

    pub fn blobs(&self) -> impl Iterator<Item = Digest> + use<> {
        [self.manifest, self.screenshot].into_iter().chain(self.snapshot).chain(self.full_page)
    }
}

impl Body {
    pub(super) fn parse(kind: Kind, text: &str) -> serde_json::Result<Self> {
        use serde_json::from_str;
        match kind {
            Kind::Capture => from_str(text).map(Self::Capture),
            Kind::Check => from_str(text).map(Self::Check),
            Kind::Approve => from_str(text).map(Self::Approve),
            Kind::Acceptance => from_str(text).map(Self::Acceptance),
            Kind::Observe
            | Kind::Compare
            | Kind::ApproveBaseline
            | Kind::SaveChangeContract
            | Kind::EvaluateContract => from_str(text).map(Self::Output),
            Kind::ImportReference | Kind::ApproveReference | Kind::Materialize => from_str(text).map(Self::Reference),
            Kind::Annotate => from_str(text).map(Self::Annotate),
            Kind::Promote => from_str(text).map(Self::Promote),
            Kind::Start => from_str(text).map(Self::Start),
            Kind::Activate | Kind::Restore | Kind::Attempt | Kind::Review | Kind::Land | Kind::Govern => {
                from_str(text).map(Self::Step)
            }
        }
    }

    /// The acts that it rests on, in order of id.
    pub(super) fn uses(&self) -> Vec<ActId> {
        let used: BTreeSet<_> = match self {
            Self::Check(check) => check.uses().collect(),
            Self::Promote(body) => [body.annotation].into(),
            Self::Start(body) => body.uses().collect(),
            Self::Step(body) => body.uses().into_iter().collect(),
            Self::Approve(approval) => {
                approval.scenes.values().map(|scene| scene.source).chain(approval.change).collect()
            }
            Self::Reference(body) => body.source.into_iter().collect(),
            Self::Capture(_) | Self::Acceptance(_) | Self::Output(_) | Self::Annotate(_) => BTreeSet::new(),
        };
        used.into_iter().collect()
    }

    /// The check in it, if it is a check or an attempt.
    pub fn check(&self) -> Option<&CheckBody> {
        match self {
            Self::Check(check) => Some(check),
            Self::Step(body) => body.check(),
            _ => None,
        }
    }

    /// Whether its blobs must be kept. A plain check only mentions its own.
    pub fn pins(&self) -> bool {
        !matches!(self, Self::Check(_))
    }

    /// Every blob that it names.
    pub fn blobs(&self) -> BTreeSet<Digest> {
        let others: Vec<_> = match self {
            Self::Capture(body) => body.scenes.values().flat_map(Capture::blobs).collect(),
            Self::Check(body) => body.blobs().collect(),
            Self::Annotate(body) => vec![body.picture.manifest, body.picture.image],
            Self::Promote(_) => Vec::new(),
            Self::Start(body) => body.blobs().collect(),
            Self::Step(body) => body.check().into_iter().flat_map(CheckBody::blobs).collect(),
            Self::Approve(body) => body.scenes.values().flat_map(|scene| scene.capture.blobs()).collect(),
            Self::Acceptance(body) => body.files.values().copied().collect(),
            Self::Output(body) => body.inputs.values().copied().collect(),
            Self::Reference(body) => body.inputs.values().copied().chain([body.image]).collect(),
        };
        self.views().into_iter().flat_map(|view| view.files.into_values()).chain(others).collect()
    }

    /// The folders that show it.
    pub fn views(&self) -> Vec<Artifact> {
        match self {
            Self::Capture(body) => body.scenes.values().map(|capture| capture.view(&body.alias)).collect(),
            Self::Check(body) => body.views().collect(),
            Self::Start(body) => body.manifests.values().cloned().collect(),
            Self::Step(body) => {
                body.check().into_iter().flat_map(CheckBody::views).chain(body.manifests.values().cloned()).collect()
            }
            Self::Approve(body) => body
                .scenes
                .values()
                .flat_map(|scene| [scene.capture.view(&body.alias), scene.contract.clone()])
                .collect(),
            Self::Acceptance(_) => Vec::new(),
            Self::Output(OutputBody { artifact, .. })
            | Self::Reference(ReferenceBody { artifact, .. })
            | Self::Annotate(AnnotateBody { artifact, .. })
            | Self::Promote(PromoteBody { artifact, .. }) => {
                vec![artifact.clone()]
            }
        }
    }

    /// One line for a list of acts.
    pub fn summary(&self) -> String {
        let scenes =
            |names: Vec<&SceneName>| if names.len() > 2 { counted(names.len(), "scene") } else { listed(names) };
        match self {
            Self::Capture(body) => format!("{}: {}", body.alias, scenes(body.scenes.keys().collect())),
            Self::Check(body) => {
                let worst = body.scenes.iter().filter(|(_, scene)| scene.status == body.status).map(|(name, _)| name);
                let flags = if body.overrides.is_empty() {
                    String::new()
                } else {
                    format!(", with {}", body.overrides.flags().join(" "))
                };
                format!("{}: {}{flags}", body.status, scenes(worst.collect()))
            }
            Self::Approve(body) => {
                let message =
                    body.message.as_ref().map(|message| format!(" {}", quoted(message.as_str()))).unwrap_or_default();
                format!("{}{message}", scenes(body.scenes.keys().collect()))
            }
            Self::Acceptance(body) if body.files.is_empty() => "none".into(),
            Self::Acceptance(body) => listed(body.files.keys()),
            Self::Output(body) => body.artifact.path.to_string(),
            Self::Annotate(body) => format!("annotation {}", body.id.short()),
            Self::Promote(body) => counted(body.items.len(), "clause"),
            Self::Start(body) => {
                format!("{}: {}", quoted(body.title.as_str()), scenes(body.manifests.keys().collect()))
            }
            Self::Step(body) => body.summary(),
            Self::Reference(body) => format!("reference {}", body.id.short()),
        }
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

    pub(super) fn blobs(&self) -> impl Iterator<Item = Digest> {
        let parts = self.scenes.values().flat_map(|scene| scene.parts.values().copied());
        self.captures().flat_map(|(_, capture)| capture.blobs()).chain(parts).chain([self.report])
    }

    pub(super) fn views(&self) -> impl Iterator<Item = Artifact> {
        let captures = self.captures().map(|(_, capture)| capture.view(&Alias::current()));
        captures.chain(self.scenes.values().flat_map(|scene| scene.artifacts.clone()))
    }

    pub fn captures(&self) -> impl Iterator<Item = (&SceneName, &Capture)> {
        self.scenes.iter().filter_map(|(name, scene)| Some((name, scene.capture.as_ref()?)))
    }
}
