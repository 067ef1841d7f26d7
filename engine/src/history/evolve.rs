//! The fold of the acts into the projections.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::projections::Value;
use super::{
    Act, Approval, ApproveBody, Artifact, Batch, Body, Captured, CheckBody, KeyValue, Kind, KnownReference, LastCheck,
    Output, Projections, RecordedAcceptance, State,
};
use crate::annotation::KnownAnnotation;
use crate::id::ActId;
use crate::project::{Alias, SceneName};
use crate::trust::PublicKey;

/// Records an admitted act. It cannot fail.
pub fn evolve(store: &mut Projections<dyn KeyValue + '_>, id: ActId, act: &Act, signer: Option<&PublicKey>) {
    let mut fold = Fold { store, id, act, signer };
    if fold.state().project().is_none() {
        fold.put("project".into(), act.project.clone());
    }
    if act.can_be_continued() {
        fold.put(format!("stream/{}", act.stream), id);
    }
    match &act.body {
        Body::Capture(body) => {
            let (time, overrides) = (act.time, &body.overrides);
            let captured =
                |capture| Captured { act: id, time, git: act.git.clone(), overrides: overrides.clone(), capture };
            let batch = body.scenes.iter().map(|(scene, capture)| (scene.clone(), captured(capture.clone()))).collect();
            fold.point(&body.alias, batch, &[]);
        }
        Body::Check(body) => fold.check(body, false),
        Body::Annotate(body) => {
            let known = KnownAnnotation {
                act: id,
                time: act.time,
                actor: act.actor.clone(),
                stream: act.stream.clone(),
                body: body.clone(),
            };
            fold.put(format!("annotation/{}", body.id), known);
        }
        Body::Promote(body) => fold.output(&body.artifact),
        Body::Trust(body) => fold.trust(body),
        Body::Start(body) => fold.start(body),
        Body::Step(body) => fold.step(body),
        Body::Approve(body) => fold.approve(body),
        Body::Acceptance(body) => {
            fold.put(format!("acceptance/{}", act.branch), RecordedAcceptance { act: id, body: body.clone() })
        }
        Body::Output(body) => fold.output(&body.artifact),
        Body::Reference(body) => {
            fold.output(&body.artifact);
            let known = KnownReference { act: id, time: act.time, actor: act.actor.clone(), body: body.clone() };
            fold.put(format!("reference/{}", body.id), known);
        }
    }
}

/// One act on its way into the projections.
pub(crate) struct Fold<'a, 'b> {
    store: &'a mut Projections<dyn KeyValue + 'b>,
    pub id: ActId,
    pub act: &'a Act,
    pub signer: Option<&'a PublicKey>,
}

impl Fold<'_, '_> {
    pub fn state(&self) -> State<'_> {
        State(self.store)
    }

    pub fn put(&mut self, key: String, value: impl Value) {
        self.store.put(key, value);
    }

    fn output(&mut self, artifact: &Artifact) {
        self.put(
            format!("output/{}", artifact.path),
            Output { act: self.id, kind: self.act.kind, artifact: artifact.clone() },
        );
    }

    fn keep(&mut self, batch: &Batch) {
        batch
            .iter()
            .for_each(|(scene, captured)| self.put(format!("capture/{}/{scene}", captured.act), captured.clone()));
    }

    /// Moves an alias, scene by scene, and keeps what it now points to.
    fn point(&mut self, alias: &Alias, batch: Batch, retired: &[SceneName]) {
        self.keep(&batch);
        let by_approval = self.act.kind == Kind::Approve;
        batch.keys().for_each(|scene| self.put(format!("moved/{alias}/{scene}"), by_approval));
        let mut all = self.state().alias(alias);
        all.retain(|scene, _| !retired.contains(scene));
        all.extend(batch);
        self.put(format!("alias/{alias}"), (alias.clone(), all));
    }

    fn note_baselines(&mut self, key: String, changes: impl Iterator<Item = (SceneName, Option<ActId>)>) {
        let before = self.store.get::<BTreeMap<SceneName, Option<ActId>>>(&key).unwrap_or_default();
        let news = Vec::from_iter(changes.filter(|(scene, act)| before.get(scene) != Some(act)));
        if !news.is_empty() {
            self.put(key, BTreeMap::from_iter(Arc::unwrap_or_clone(before).into_iter().chain(news)));
        }
    }

    /// Only an attempt's captures are kept beyond the next check.
    pub fn check(&mut self, body: &Arc<CheckBody>, is_attempt: bool) {
        let last = LastCheck { act: self.id, time: self.act.time, git: self.act.git.clone(), body: body.clone() };
        let act = self.act;
        if is_attempt {
            self.keep(&last.captures());
        }
        if body.captures().next().is_some() {
            self.put("current".into(), last.clone());
        }
        let used = body
            .scenes
            .iter()
            .filter(|(_, scene)| scene.approval.is_some())
            .map(|(name, scene)| (name.clone(), scene.approval));
        self.note_baselines(format!("inherited/{}", act.branch), used);
        self.put(format!("check/{}/{}", act.clone, act.branch), last);
    }

    fn approve(&mut self, body: &ApproveBody) {
        let (id, act, mut batch) = (self.id, self.act, Batch::new());
        for (name, scene) in &body.scenes {
            // One change's bundle may leave out the act that made the capture.
            let captured = self.state().approvable(act, scene.source, name).unwrap_or_else(|| Captured {
                act: scene.source,
                time: act.time,
                git: None,
                overrides: body.overrides.get(&scene.source).cloned().unwrap_or_default(),
                capture: scene.capture.clone(),
            });
            self.put(format!("ever/{name}"), true);
            let message = body.message.as_ref().map(ToString::to_string);
            let approval = Approval {
                act: id,
                time: act.time,
                actor: act.actor.clone(),
                message,
                captured,
                contract: scene.contract.clone(),
                supersedes: scene.supersedes,
                change: body.change,
                retires: scene.retires,
                vouched: self.signer.is_some() && self.state().trust().root.is_some(),
            };
            batch.insert(name.clone(), approval.captured.clone());
            self.put(format!("approval/{id}/{name}"), approval);
        }
        self.point(&body.alias, batch, &body.retired);
        let approved = body.scenes.keys().map(|scene| (scene.clone(), Some(id)));
        self.note_baselines(
            format!("approved/{}", act.branch),
            approved.chain(body.retired.iter().map(|scene| (scene.clone(), None))),
        );
    }
}
