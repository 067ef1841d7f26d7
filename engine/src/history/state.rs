//! The projections: keys and values, one key for each thing that exists, and the questions that they answer.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::projections::{Value, decode};
use super::{AcceptanceBody, Artifact, Capture, CheckBody, Git, KeyValue, Kind, Projections, ReferenceBody, Refusal};
use crate::artifact::Time;
use crate::bounded::{NonEmpty, quoted};
use crate::id::{ActId, ArtifactId, Digest, Nonce};
use crate::path::RelativePath;
use crate::project::{Alias, Overrides, SceneName};

/// Raise this when a key or a value changes, and every index is rebuilt.
pub const LAYOUT: u32 = 3;

/// A capture, with the act that made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Captured {
    pub act: ActId,
    pub time: Time,
    pub git: Option<Git>,
    pub overrides: Overrides,
    pub capture: Capture,
}

/// Captures by scene.
pub type Batch = BTreeMap<SceneName, Captured>;

/// One scene of an approval, as the projections keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub message: Option<String>,
    pub captured: Captured,
    pub contract: Artifact,
    pub supersedes: Option<ActId>,
    pub change: Option<ActId>,
    pub retires: Option<Digest>,
    /// Whether a key of the project's signers signed it.
    pub vouched: bool,
}

/// A clone's latest check or attempt on one branch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastCheck {
    pub act: ActId,
    pub time: Time,
    pub git: Option<Git>,
    pub body: Arc<CheckBody>,
}

impl LastCheck {
    /// What `current` stands for there.
    pub fn captures(&self) -> Batch {
        let Self { act, time, git, body } = self;
        let captured =
            |capture| Captured { act: *act, time: *time, git: git.clone(), overrides: body.overrides.clone(), capture };
        body.captures().map(|(scene, capture)| (scene.clone(), captured(capture.clone()))).collect()
    }
}

/// An import or an approval of a design, as the projections keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownReference {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub body: ReferenceBody,
}

impl KnownReference {
    /// The blob of its [`Reference`](crate::reference::Reference).
    pub fn manifest(&self) -> Digest {
        self.body.artifact.manifest().expect("a reference is admitted only with its manifest")
    }
}

/// The `acceptance` block that a branch's checks last used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedAcceptance {
    pub act: ActId,
    pub body: AcceptanceBody,
}

/// What a format command last wrote to a folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub act: ActId,
    pub kind: Kind,
    pub artifact: Artifact,
}

/// The questions that the projections answer.
#[derive(Clone, Copy)]
pub struct State<'a>(pub(super) &'a Projections<dyn KeyValue + 'a>);

impl State<'_> {
    pub(crate) fn read<T: Value + DeserializeOwned + Clone>(self, key: &str) -> Option<T> {
        self.0.get(key).map(Arc::unwrap_or_clone)
    }

    pub(crate) fn all<T: DeserializeOwned>(self, prefix: &str) -> Vec<T> {
        self.0.scan(prefix).values().map(|value| decode(value)).collect()
    }

    /// The id that all its acts carry. An empty log has none.
    pub fn project(self) -> Option<Nonce> {
        self.read("project")
    }

    pub(crate) fn last_in(self, stream: &NonEmpty) -> Option<ActId> {
        self.read(&format!("stream/{stream}"))
    }

    /// What an alias points to. `current` is the last check of any clone that captured something.
    pub fn alias(self, alias: &Alias) -> Batch {
        let batch = if alias.is_current() {
            self.read("current").as_ref().map(LastCheck::captures)
        } else {
            self.read::<(Alias, Batch)>(&format!("alias/{alias}")).map(|(_, batch)| batch)
        };
        batch.unwrap_or_default()
    }

    /// In the order of their names.
    pub fn aliases(self) -> Vec<(Alias, Batch)> {
        let current = self.read("current").map(|check: LastCheck| (Alias::current(), check.captures()));
        let mut all = Vec::from_iter(self.all("alias/").into_iter().chain(current));
        all.sort_by(|(one, _), (other, _)| one.as_str().cmp(other.as_str()));
        all
    }

    /// A capture that `capture` made or that was approved. Those of other checks are not kept.
    pub fn kept(self, act: ActId, scene: &SceneName) -> Option<Captured> {
        self.read(&format!("capture/{act}/{scene}"))
    }

    pub(super) fn is_kept(self, act: ActId, scene: &SceneName) -> bool {
        self.0.get::<Captured>(&format!("capture/{act}/{scene}")).is_some()
    }

    /// A capture that `by` may approve.
    pub(super) fn approvable(self, by: &super::Act, source: ActId, scene: &SceneName) -> Option<Captured> {
        let of_last_check =
            || self.last_check(&by.clone, &by.branch).filter(|check| check.act == source)?.captures().remove(scene);
        self.kept(source, scene).or_else(of_last_check)
    }

    /// Whether an approval, on whichever branch, was the last to move an alias for a scene.
    pub(super) fn moved_by_approval(self, alias: &Alias, scene: &SceneName) -> bool {
        self.read(&format!("moved/{alias}/{scene}")).unwrap_or(false)
    }

    /// That clone's latest check or attempt on that branch.
    pub fn last_check(self, clone: &Nonce, branch: &NonEmpty) -> Option<LastCheck> {
        self.read(&format!("check/{clone}/{branch}"))
    }

    /// What an act approved of one scene, if anything.
    pub fn approval(self, act: ActId, scene: &SceneName) -> Option<Approval> {
        self.read(&format!("approval/{act}/{scene}"))
    }

    /// The act that made the capture which an approval approved.
    pub(super) fn approved_source(self, act: ActId, scene: &SceneName) -> Option<ActId> {
        self.0.get::<Approval>(&format!("approval/{act}/{scene}")).map(|approval| approval.captured.act)
    }

    /// Whether any branch has ever approved it.
    pub(crate) fn was_approved(self, scene: &SceneName) -> bool {
        self.read(&format!("ever/{scene}")).unwrap_or(false)
    }

    /// Each scene's latest approval on a branch or, where it has none, the one that its checks used.
    pub fn baselines(self, branch: &NonEmpty) -> BTreeMap<SceneName, ActId> {
        let approved: BTreeMap<SceneName, Option<ActId>> = self.read(&format!("approved/{branch}")).unwrap_or_default();
        let mut baselines: BTreeMap<SceneName, Option<ActId>> =
            self.read(&format!("inherited/{branch}")).unwrap_or_default();
        baselines.extend(approved);
        baselines.into_iter().filter_map(|(scene, approval)| Some((scene, approval?))).collect()
    }

    /// The block that was last recorded on a branch.
    pub fn acceptance(self, branch: &NonEmpty) -> Option<RecordedAcceptance> {
        self.read(&format!("acceptance/{branch}"))
    }

    /// What was last recorded as written to a folder.
    pub fn output(self, folder: &RelativePath) -> Option<Output> {
        self.read(&format!("output/{folder}"))
    }

    /// The import or the approval with exactly this id.
    pub fn reference(self, id: &ArtifactId) -> Option<KnownReference> {
        self.read(&format!("reference/{id}"))
    }

    /// Oldest first.
    pub fn references(self) -> Vec<KnownReference> {
        let mut all: Vec<KnownReference> = self.all("reference/");
        all.sort_by_key(|known| known.time);
        all
    }

    /// The one reference whose id, or the random part of it, starts with `typed`.
    pub fn find_reference(self, typed: &str) -> Result<KnownReference, Refusal> {
        only(
            "reference",
            typed,
            self.references().into_iter().filter(|known| known.body.id.answers_to(typed)).collect(),
        )
    }
}

/// The one thing that the start of an id stands for.
pub(crate) fn only<T>(what: &'static str, typed: &str, found: Vec<T>) -> Result<T, Refusal> {
    let [only] = <[T; 1]>::try_from(found).map_err(|found| Refusal::Unknown {
        what,
        typed: quoted(typed),
        found: found.len(),
    })?;
    Ok(only)
}
