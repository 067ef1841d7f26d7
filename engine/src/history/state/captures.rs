//! The captures that are kept, and the aliases that point to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fold::Fold;
use super::reader::State;
use crate::history::act::{Act, CaptureBody, CheckBody, Git, Kind};
use crate::model::artifact::Time;
use crate::model::bounded::NonEmpty;
use crate::model::capture::Capture;
use crate::model::id::{ActId, Digest, Nonce};
use crate::model::name::{Alias, SceneName};
use crate::model::project::Overrides;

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
        self.body.captures().map(|(scene, capture)| (scene.clone(), self.captured(capture))).collect()
    }

    fn in_full(self, state: State) -> Self {
        if self.body.untouched.is_empty() {
            self
        } else {
            Self { body: state.check_in_full(&self.body).into(), ..self }
        }
    }

    fn captured(&self, capture: &Capture) -> Captured {
        let (git, overrides) = (self.git.clone(), self.body.overrides.clone());
        Captured { act: self.act, time: self.time, git, overrides, capture: capture.clone() }
    }
}

impl State<'_> {
    /// What an alias points to. `current` is the last check of any clone that captured something.
    pub fn alias(self, alias: &Alias) -> Batch {
        let batch = if alias.is_current() {
            self.current().as_ref().map(LastCheck::captures)
        } else {
            self.read::<(Alias, Batch)>(&format!("alias/{alias}")).map(|(_, batch)| batch)
        };
        batch.unwrap_or_default()
    }

    /// The check that `current` stands for.
    pub(crate) fn current(self) -> Option<LastCheck> {
        self.read::<LastCheck>("current").map(|check| check.in_full(self))
    }

    /// What an alias other than `current` points to for one scene. It copies no other capture.
    pub fn alias_for(self, alias: &Alias, scene: &SceneName) -> Option<Captured> {
        self.projections.get::<(Alias, Batch)>(&format!("alias/{alias}"))?.1.get(scene).cloned()
    }

    /// In the order of their names.
    pub fn aliases(self) -> Vec<(Alias, Batch)> {
        let mut all: Vec<(Alias, Batch)> = self.all("alias/");
        if let Some(check) = self.current() {
            all.push((Alias::current(), check.captures()));
        }
        all.sort_by(|(one, _), (other, _)| one.as_str().cmp(other.as_str()));
        all
    }

    /// A capture that `capture` made or that was approved. Those of other checks are not kept.
    pub fn kept(self, act: ActId, scene: &SceneName) -> Option<Captured> {
        self.read(&format!("capture/{act}/{scene}"))
    }

    /// The capture with this manifest, if it is [kept](Self::kept) or is of the latest check.
    pub fn capture_with(self, manifest: Digest) -> Option<Capture> {
        if let Some((act, scene)) = self.read::<(ActId, SceneName)>(&format!("manifest/{manifest}")) {
            return self.kept(act, &scene).map(|captured| captured.capture);
        }
        let check = self.projections.get::<LastCheck>("current")?;
        check.body.captures().map(|(_, capture)| capture).find(|capture| capture.manifest == manifest).cloned()
    }

    pub(crate) fn is_kept(self, act: ActId, scene: &SceneName) -> bool {
        self.projections.get::<Captured>(&format!("capture/{act}/{scene}")).is_some()
    }

    /// A capture that the act `by` may approve: one that is kept, or one of the last check where `by` was made.
    pub(crate) fn approvable(self, by: &Act, source: ActId, scene: &SceneName) -> Option<Captured> {
        if let Some(kept) = self.kept(source, scene) {
            return Some(kept);
        }
        let check = self.read::<LastCheck>(&format!("check/{}/{}", by.clone, by.branch))?;
        let capture = match check.body.scenes.get(scene) {
            Some(checked) => checked.capture.clone()?,
            None => self.untouched_scene(scene, check.body.untouched.approval_of(scene)?).capture?,
        };
        (check.act == source).then(|| check.captured(&capture))
    }

    /// Whether an approval, on whichever branch, was the last to move an alias for a scene.
    pub(crate) fn moved_by_approval(self, alias: &Alias, scene: &SceneName) -> bool {
        self.read(&format!("moved/{alias}/{scene}")).unwrap_or(false)
    }

    /// Whether a capture under an alias has ever found a scene to be gone. It is back if the alias has it again.
    pub(crate) fn was_gone(self, alias: &Alias, scene: &SceneName) -> bool {
        self.read(&format!("gone/{alias}/{scene}")).unwrap_or(false)
    }

    /// That clone's latest check or attempt on that branch, [in full](Self::check_in_full).
    pub fn last_check(self, clone: &Nonce, branch: &NonEmpty) -> Option<LastCheck> {
        self.last_check_as_logged(clone, branch).map(|check| check.in_full(self))
    }

    /// It is quicker to get, where the captures of the untouched scenes do not matter.
    pub fn last_check_as_logged(self, clone: &Nonce, branch: &NonEmpty) -> Option<LastCheck> {
        self.read(&format!("check/{clone}/{branch}"))
    }
}

impl Fold<'_, '_> {
    pub(crate) fn capture(&mut self, body: &CaptureBody) {
        let captured = |capture: &Capture| Captured {
            act: self.id,
            time: self.act.time,
            git: self.act.git.clone(),
            overrides: body.overrides.clone(),
            capture: capture.clone(),
        };
        let batch = body.scenes.iter().map(|(scene, capture)| (scene.clone(), captured(capture))).collect();
        self.move_alias(&body.alias, batch, &body.gone);
        for scene in &body.gone {
            self.put(format!("gone/{}/{scene}", body.alias), true);
        }
    }

    /// Moves an alias, scene by scene, and keeps what it then points to.
    pub(super) fn move_alias(&mut self, alias: &Alias, batch: Batch, retired: &[SceneName]) {
        self.keep(&batch);
        let by_approval = self.act.kind == Kind::Approve;
        for scene in batch.keys() {
            self.put(format!("moved/{alias}/{scene}"), by_approval);
        }
        let mut all = self.state().alias(alias);
        all.retain(|scene, _| !retired.contains(scene));
        all.extend(batch);
        self.put(format!("alias/{alias}"), (alias.clone(), all));
    }

    pub(super) fn keep(&mut self, batch: &Batch) {
        for (scene, captured) in batch {
            self.put(format!("capture/{}/{scene}", captured.act), captured.clone());
            self.put(format!("manifest/{}", captured.capture.manifest), (captured.act, scene.clone()));
        }
    }

    /// Makes this the last check of its clone and branch.
    pub(super) fn replace_last_check(&mut self, body: &Arc<CheckBody>) -> LastCheck {
        let last = LastCheck { act: self.id, time: self.act.time, git: self.act.git.clone(), body: body.clone() };
        if body.captures().next().is_some() || !body.untouched.is_empty() {
            self.put("current".into(), last.clone());
        }
        self.put(format!("check/{}/{}", self.act.clone, self.act.branch), last.clone());
        last
    }
}
