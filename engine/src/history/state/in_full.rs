//! An act only refers to the scenes that it leaves alone. This puts them back, from their approvals.

use super::reader::State;
use crate::history::act::{CheckBody, FrozenScene, StartBody};
use crate::judge::CheckedScene;
use crate::model::id::ActId;
use crate::model::name::SceneName;
use crate::model::status::Status;

impl State<'_> {
    /// The check with its untouched scenes among the others. Their capture is the approved one.
    pub fn check_in_full(self, check: &CheckBody) -> CheckBody {
        let mut check = check.clone();
        for (name, approval) in check.untouched.iter() {
            check.scenes.insert(name.clone(), self.untouched_scene(name, approval));
        }
        check
    }

    /// What a check that only refers to a scene would have said of it.
    pub fn untouched_scene(self, name: &SceneName, approval: ActId) -> CheckedScene {
        let captured = self.approval(approval, name).map(|approval| approval.captured);
        CheckedScene {
            status: Status::Pass,
            baseline: captured.as_ref().map(|captured| captured.act),
            approval: Some(approval),
            capture: captured.map(|captured| captured.capture),
            ..CheckedScene::blocked()
        }
    }

    pub(super) fn start_in_full(self, mut start: StartBody) -> StartBody {
        for (name, approval) in std::mem::take(&mut start.as_approved).iter() {
            start.scenes.extend(self.scene_as_approved(name, approval).map(|scene| (name.clone(), scene)));
        }
        start
    }

    /// The opposite of [`Self::start_in_full`].
    pub(crate) fn start_by_reference(self, mut start: StartBody) -> StartBody {
        start.scenes.retain(|name, scene| match scene.approval {
            Some(approval) if self.scene_as_approved(name, approval).as_ref() == Some(scene) => {
                start.as_approved.insert(name.clone(), approval);
                false
            }
            Some(_) | None => true,
        });
        start
    }

    /// A scene of which a change asks nothing, and which has the config that was approved.
    pub(crate) fn scene_as_approved(self, name: &SceneName, approval: ActId) -> Option<FrozenScene> {
        let captured = self.approval(approval, name)?.captured;
        Some(FrozenScene {
            config: captured.capture.config,
            baseline: captured.act,
            approval: Some(approval),
            scope: None,
        })
    }
}
