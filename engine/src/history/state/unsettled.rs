//! The scenes whose latest check did not simply pass. A check of some scenes leaves the others as they were.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fold::Fold;
use super::reader::State;
use crate::history::act::CheckBody;
use crate::model::artifact::Time;
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, Nonce};
use crate::model::name::SceneName;
use crate::model::status::Status;

/// One scene's latest result. It is a `PASS` only if it took flags to pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unsettled {
    pub check: ActId,
    pub status: Status,
    time: Time,
    /// What it was checked against.
    approval: Option<ActId>,
}

impl Unsettled {
    /// Whether it still says anything of a scene whose baseline is now this approval, made at this time.
    pub fn stands_under(&self, now: Option<(ActId, Time)>) -> bool {
        match (self.approval, now) {
            (Some(then), now) => now.is_some_and(|(approval, _)| approval == then),
            (None, Some((_, approved))) => approved < self.time,
            (None, None) => true,
        }
    }
}

impl State<'_> {
    /// Those of one working copy on one branch.
    pub fn unsettled(self, clone: &Nonce, branch: &NonEmpty) -> BTreeMap<SceneName, Unsettled> {
        self.read(&format!("unsettled/{clone}/{branch}")).unwrap_or_default()
    }
}

impl Fold<'_, '_> {
    pub(super) fn unsettle(&mut self, check: &CheckBody) {
        let (clone, branch) = (&self.act.clone, &self.act.branch);
        let mut all = self.state().unsettled(clone, branch);
        let was_empty = all.is_empty();
        let is_checked = |scene: &SceneName| {
            check.overrides.scenes.is_empty()
                || check.scenes.contains_key(scene)
                || check.untouched.approval_of(scene).is_some()
        };
        all.retain(|scene, _| !is_checked(scene));
        for (name, scene) in &check.scenes {
            if scene.status != Status::Pass || !check.overrides.clauses.is_empty() {
                let (status, approval) = (scene.status, scene.approval);
                all.insert(name.clone(), Unsettled { check: self.id, status, time: self.act.time, approval });
            }
        }
        if !(was_empty && all.is_empty()) {
            self.put(format!("unsettled/{clone}/{branch}"), all);
        }
    }
}
