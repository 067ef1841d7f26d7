//! The approvals, and the baselines and `acceptance` block that each branch checks against.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::captures::{Batch, Captured, LastCheck};
use super::fold::Fold;
use super::reader::State;
use crate::history::act::{AcceptanceBody, ApproveBody, ApprovedScene, CheckBody, PublicKey, Role};
use crate::model::artifact::Time;
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, Digest};
use crate::model::name::SceneName;
use crate::model::view::Artifact;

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
    pub acceptance: Option<Digest>,
    pub signer: Option<PublicKey>,
    /// The role that its signer had then, if the key was one of the project's.
    pub role: Option<Role>,
}

/// Who approved or retired a baseline, and by what right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signoff {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub change: Option<ActId>,
    pub signer: Option<PublicKey>,
    pub role: Option<Role>,
}

impl Approval {
    pub(crate) fn signoff(&self) -> Signoff {
        let Self { act, time, change, role, .. } = *self;
        Signoff { act, time, change, role, actor: self.actor.clone(), signer: self.signer.clone() }
    }
}

/// The `acceptance` block that a branch's checks last used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedAcceptance {
    pub act: ActId,
    pub body: AcceptanceBody,
}

/// The approval of each scene. A scene that was retired has none.
type Approvals = BTreeMap<SceneName, Option<ActId>>;

impl State<'_> {
    /// What an act approved of one scene, if anything.
    pub fn approval(self, act: ActId, scene: &SceneName) -> Option<Approval> {
        self.read(&format!("approval/{act}/{scene}"))
    }

    /// The act that made the capture which an approval approved.
    pub(crate) fn approved_source(self, act: ActId, scene: &SceneName) -> Option<ActId> {
        self.projections.get::<Approval>(&format!("approval/{act}/{scene}")).map(|approval| approval.captured.act)
    }

    /// Whether one act has approved all of these.
    pub(crate) fn has_approved(self, act: ActId, scenes: &BTreeSet<SceneName>) -> bool {
        self.projections
            .get::<BTreeSet<SceneName>>(&format!("approvals/{act}"))
            .is_some_and(|all| scenes.is_subset(&all))
    }

    /// The approvals, on any branch, that have retired its baseline.
    pub(crate) fn retirements(self, scene: &SceneName) -> Vec<Signoff> {
        self.read(&format!("retired/{scene}")).unwrap_or_default()
    }

    /// Whether any branch has ever approved it.
    pub(crate) fn was_approved(self, scene: &SceneName) -> bool {
        self.read(&format!("ever/{scene}")).unwrap_or(false)
    }

    /// Each scene's latest approval on a branch or, where it has none, the one that its checks used.
    pub fn baselines(self, branch: &NonEmpty) -> BTreeMap<SceneName, ActId> {
        let mut baselines: Approvals = self.read(&format!("inherited/{branch}")).unwrap_or_default();
        baselines.extend(self.read::<Approvals>(&format!("approved/{branch}")).unwrap_or_default());
        baselines.into_iter().filter_map(|(scene, approval)| Some((scene, approval?))).collect()
    }

    /// The block that was last recorded on a branch.
    pub fn acceptance(self, branch: &NonEmpty) -> Option<RecordedAcceptance> {
        self.read(&format!("acceptance/{branch}"))
    }
}

impl Fold<'_, '_> {
    pub(crate) fn acceptance(&mut self, body: &AcceptanceBody) {
        self.put(format!("acceptance/{}", self.act.branch), RecordedAcceptance { act: self.id, body: body.clone() });
    }

    /// Its captures are kept only until the next check.
    pub(crate) fn check(&mut self, body: &Arc<CheckBody>) -> LastCheck {
        let approved = body.scenes.iter().filter(|(_, scene)| scene.approval.is_some());
        let used = approved.map(|(name, scene)| (name, scene.approval));
        let used = used.chain(body.untouched.iter().map(|(name, approval)| (name, Some(approval))));
        self.update_approvals(format!("inherited/{}", self.act.branch), used);
        self.unsettle(body);
        self.replace_last_check(body)
    }

    pub(crate) fn approve(&mut self, body: &ApproveBody) {
        let id = self.id;
        let mut batch = Batch::new();
        for (name, scene) in &body.scenes {
            let approval = self.approval_of(body, name, scene);
            batch.insert(name.clone(), approval.captured.clone());
            self.put(format!("ever/{name}"), true);
            self.put(format!("approval/{id}/{name}"), approval);
        }
        self.put(format!("approvals/{id}"), BTreeSet::from_iter(body.scenes.keys().cloned()));
        self.move_alias(&body.alias, batch, &body.retired);
        for scene in &body.retired {
            self.retire(scene, body.change);
        }

        let approved = body.scenes.keys().map(|scene| (scene, Some(id)));
        let retired = body.retired.iter().map(|scene| (scene, None));
        self.update_approvals(format!("approved/{}", self.act.branch), approved.chain(retired));
    }

    fn approval_of(&self, body: &ApproveBody, name: &SceneName, scene: &ApprovedScene) -> Approval {
        // One change's bundle may leave out the act that made the capture.
        let captured = self.state().approvable(self.act, scene.source, name).unwrap_or_else(|| Captured {
            act: scene.source,
            time: self.act.time,
            git: None,
            overrides: body.overrides.get(&scene.source).cloned().unwrap_or_default(),
            capture: scene.capture.clone(),
        });
        Approval {
            act: self.id,
            time: self.act.time,
            actor: self.act.actor.clone(),
            message: body.message.as_ref().map(ToString::to_string),
            captured,
            contract: scene.contract.clone(),
            supersedes: scene.supersedes,
            change: body.change,
            retires: scene.retires,
            acceptance: body.acceptance,
            signer: self.signer.cloned(),
            role: self.role_of_signer(),
        }
    }

    fn role_of_signer(&self) -> Option<Role> {
        Some(self.state().trust().signers.get(self.signer?)?.role)
    }

    fn retire(&mut self, scene: &SceneName, change: Option<ActId>) {
        let mut retirements = self.state().retirements(scene);
        let (actor, signer) = (self.act.actor.clone(), self.signer.cloned());
        retirements.push(Signoff {
            act: self.id,
            time: self.act.time,
            actor,
            change,
            signer,
            role: self.role_of_signer(),
        });
        self.put(format!("retired/{scene}"), retirements);
    }

    /// Most checks use the same approvals as the last, and then nothing is copied or written.
    fn update_approvals<'s>(&mut self, key: String, updates: impl Iterator<Item = (&'s SceneName, Option<ActId>)>) {
        let known = self.projections.get::<Approvals>(&key).unwrap_or_default();
        let news: Vec<_> = updates.filter(|(scene, approval)| known.get(*scene) != Some(approval)).collect();
        if news.is_empty() {
            return;
        }
        let mut approvals = Arc::unwrap_or_clone(known);
        approvals.extend(news.into_iter().map(|(scene, approval)| (scene.clone(), approval)));
        self.put(key, approvals);
    }
}
