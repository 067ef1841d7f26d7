//! Keeping the lock file in step with the approvals.

use crate::history::act::ApproveBody;
use crate::model::id::ActId;
use crate::model::project::Lock;

impl Lock {
    /// Makes it name an approval that has entered the log.
    pub fn follow(&mut self, act: ActId, approval: &ApproveBody) {
        self.baselines.retain(|scene, _| !approval.retired.contains(scene));
        self.baselines.extend(approval.scenes.keys().map(|scene| (scene.clone(), act)));
    }
}
