//! Keeping the lock file in step with the approvals.

use crate::history::act::ApproveBody;
use crate::history::state::State;
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, Nonce};
use crate::model::project::Lock;

impl Lock {
    /// The one that a branch's latest approvals give.
    pub fn latest(project: Nonce, state: State, branch: &NonEmpty) -> Self {
        Self { project, trust: state.trust().last_change, baselines: state.baselines(branch) }
    }

    /// Makes it name an approval that has entered the log.
    pub fn follow(&mut self, act: ActId, approval: &ApproveBody) {
        self.baselines.retain(|scene, _| !approval.retired.contains(scene));
        self.baselines.extend(approval.scenes.keys().map(|scene| (scene.clone(), act)));
    }
}
