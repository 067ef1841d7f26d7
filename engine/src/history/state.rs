//! The projections: a fold of the acts into keys and values, one key for each thing that exists.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{AcceptanceBody, Act, ApproveBody, Artifact, Body, Capture, CheckBody, Git, Kind};
use crate::artifact::Time;
use crate::bounded::NonEmpty;
use crate::check::Status;
use crate::id::{ActId, Digest, Nonce};
use crate::path::RelativePath;
use crate::project::{Alias, Overrides, SceneName};

/// Raise this when a key or a value changes, and every index is rebuilt.
pub const LAYOUT: u32 = 1;

/// Where the projections are kept.
pub trait KeyValue {
    fn get(&self, key: &str) -> Option<Vec<u8>>;
    /// The values whose keys start with `prefix`, in the order of their keys.
    fn scan(&self, prefix: &str) -> Vec<Vec<u8>>;
    fn put(&mut self, key: String, value: Vec<u8>);
}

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub message: Option<String>,
    pub captured: Captured,
    pub contract: Artifact,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastCheck {
    pub act: ActId,
    pub time: Time,
    pub status: Status,
    pub overrides: Overrides,
    pub statuses: BTreeMap<SceneName, Status>,
    pub captures: Batch,
    pub report: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedAcceptance {
    pub act: ActId,
    pub body: AcceptanceBody,
}

/// What a format command last wrote to a folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub kind: Kind,
    pub artifact: Artifact,
}

/// The questions that the projections answer.
#[derive(Clone, Copy)]
pub struct State<'a>(pub &'a dyn KeyValue);

impl State<'_> {
    fn read<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        self.0.get(key).as_deref().map(decode)
    }

    pub fn project(self) -> Option<Nonce> {
        self.read("project")
    }

    pub(super) fn last_in(self, stream: &NonEmpty) -> Option<ActId> {
        self.read(&format!("stream/{stream}"))
    }

    /// What an alias points to. `current` is the last check of any clone that captured something.
    pub fn alias(self, alias: &Alias) -> Batch {
        self.read::<(Alias, _)>(&format!("alias/{alias}")).map(|(_, batch)| batch).unwrap_or_default()
    }

    pub fn aliases(self) -> Vec<(Alias, Batch)> {
        self.0.scan("alias/").iter().map(|value| decode(value)).collect()
    }

    /// A capture that `capture` made or that was approved. Those of other checks are not kept.
    pub(super) fn kept(self, act: ActId, scene: &SceneName) -> Option<Captured> {
        self.read(&format!("capture/{act}/{scene}"))
    }

    /// A capture that `by` may approve.
    pub(super) fn approvable(self, by: &Act, source: ActId, scene: &SceneName) -> Option<Captured> {
        let of_last_check =
            || self.last_check(&by.clone, &by.branch).filter(|check| check.act == source)?.captures.remove(scene);
        self.kept(source, scene).or_else(of_last_check)
    }

    /// Whether an approval, on whichever branch, was the last to move an alias for a scene.
    pub(super) fn moved_by_approval(self, alias: &Alias, scene: &SceneName) -> bool {
        self.read(&format!("moved/{alias}/{scene}")).unwrap_or(false)
    }

    pub fn last_check(self, clone: &Nonce, branch: &NonEmpty) -> Option<LastCheck> {
        self.read(&format!("check/{clone}/{branch}"))
    }

    pub fn approval(self, act: ActId, scene: &SceneName) -> Option<Approval> {
        self.read(&format!("approval/{act}/{scene}"))
    }

    /// Each scene's latest approval on a branch or, where it has none, the one that its checks used.
    pub fn baselines(self, branch: &NonEmpty) -> BTreeMap<SceneName, ActId> {
        let approved: BTreeMap<SceneName, Option<ActId>> = self.read(&format!("approved/{branch}")).unwrap_or_default();
        let mut baselines: BTreeMap<SceneName, Option<ActId>> =
            self.read(&format!("inherited/{branch}")).unwrap_or_default();
        baselines.extend(approved);
        baselines.into_iter().filter_map(|(scene, approval)| Some((scene, approval?))).collect()
    }

    pub fn acceptance(self, branch: &NonEmpty) -> Option<RecordedAcceptance> {
        self.read(&format!("acceptance/{branch}"))
    }

    pub fn output(self, folder: &RelativePath) -> Option<Output> {
        self.read(&format!("output/{folder}"))
    }
}

fn decode<T: DeserializeOwned>(value: &[u8]) -> T {
    serde_json::from_slice(value).expect("a projection holds what `evolve` wrote under this layout")
}

/// Records an admitted act. It cannot fail.
pub fn evolve(store: &mut dyn KeyValue, id: ActId, act: &Act) {
    let mut fold = Fold { store, id, act };
    if fold.state().project().is_none() {
        fold.put("project".into(), &act.project);
    }
    if act.body.shared_stream(&act.branch).is_some() {
        fold.put(format!("stream/{}", act.stream), &id);
    }
    match &act.body {
        Body::Capture(body) => {
            let batch = fold.batch(body.scenes.iter(), &body.overrides);
            fold.point(&body.alias, batch, &[]);
        }
        Body::Check(body) => fold.check(body),
        Body::Approve(body) => fold.approve(body),
        Body::Acceptance(body) => {
            fold.put(format!("acceptance/{}", act.branch), &RecordedAcceptance { act: id, body: body.clone() })
        }
        Body::Output(body) => fold
            .put(format!("output/{}", body.artifact.path), &Output { kind: act.kind, artifact: body.artifact.clone() }),
    }
}

struct Fold<'a> {
    store: &'a mut dyn KeyValue,
    id: ActId,
    act: &'a Act,
}

impl Fold<'_> {
    fn state(&self) -> State<'_> {
        State(self.store)
    }

    fn put(&mut self, key: String, value: &impl Serialize) {
        self.store.put(key, serde_json::to_vec(value).expect("projections have string keys"));
    }

    fn batch<'c>(&self, captures: impl Iterator<Item = (&'c SceneName, &'c Capture)>, overrides: &Overrides) -> Batch {
        let captured = |capture: &Capture| Captured {
            act: self.id,
            time: self.act.time,
            git: self.act.git.clone(),
            overrides: overrides.clone(),
            capture: capture.clone(),
        };
        captures.map(|(scene, capture)| (scene.clone(), captured(capture))).collect()
    }

    /// Moves an alias, scene by scene, and keeps what it now points to.
    fn point(&mut self, alias: &Alias, batch: Batch, retired: &[SceneName]) {
        batch.iter().for_each(|(scene, captured)| self.put(format!("capture/{}/{scene}", captured.act), captured));
        let by_approval = self.act.kind == Kind::Approve;
        batch.keys().for_each(|scene| self.put(format!("moved/{alias}/{scene}"), &by_approval));
        let mut all = self.state().alias(alias);
        all.retain(|scene, _| !retired.contains(scene));
        all.extend(batch);
        self.put(format!("alias/{alias}"), &(alias, all));
    }

    fn note_baselines(&mut self, key: String, changes: impl Iterator<Item = (SceneName, Option<ActId>)>) {
        let before: BTreeMap<SceneName, Option<ActId>> = self.state().read(&key).unwrap_or_default();
        let after: BTreeMap<_, _> = before.clone().into_iter().chain(changes).collect();
        if after != before {
            self.put(key, &after);
        }
    }

    fn check(&mut self, body: &CheckBody) {
        let (act, captures) = (self.act, self.batch(body.captures(), &body.overrides));
        if !captures.is_empty() {
            self.put("alias/current".into(), &(Alias::current(), &captures));
        }
        let used = body
            .scenes
            .iter()
            .filter(|(_, scene)| scene.approval.is_some())
            .map(|(name, scene)| (name.clone(), scene.approval));
        self.note_baselines(format!("inherited/{}", act.branch), used);
        let statuses = body.scenes.iter().map(|(name, scene)| (name.clone(), scene.status)).collect();
        let last = LastCheck {
            act: self.id,
            time: act.time,
            status: body.status,
            overrides: body.overrides.clone(),
            statuses,
            captures,
            report: body.report,
        };
        self.put(format!("check/{}/{}", act.clone, act.branch), &last);
    }

    fn approve(&mut self, body: &ApproveBody) {
        let (id, act, mut batch) = (self.id, self.act, Batch::new());
        for (name, scene) in &body.scenes {
            let Some(captured) = self.state().approvable(act, scene.source, name) else { continue };
            let message = body.message.as_ref().map(ToString::to_string);
            let approval = Approval {
                act: id,
                time: act.time,
                actor: act.actor.clone(),
                message,
                captured,
                contract: scene.contract.clone(),
            };
            self.put(format!("approval/{id}/{name}"), &approval);
            batch.insert(name.clone(), approval.captured);
        }
        self.point(&body.alias, batch, &body.retired);
        let approved = body.scenes.keys().map(|scene| (scene.clone(), Some(id)));
        self.note_baselines(
            format!("approved/{}", act.branch),
            approved.chain(body.retired.iter().map(|scene| (scene.clone(), None))),
        );
    }
}
