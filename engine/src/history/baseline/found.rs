//! The stories and the tests' scenes that are known without running anything, because they have been captured.

use crate::history::state::{Batch, State};
use crate::model::project::{Config, Lock};

impl Config {
    /// Also the found scenes that the lock file has a baseline for.
    pub fn with_baselines(&self, state: State, lock: &Lock) -> Self {
        if !self.finds_scenes() {
            return self.clone();
        }
        let approved = lock.baselines.iter().filter_map(|(scene, act)| Some((scene, state.approval(*act, scene)?)));
        self.with_captured(&approved.map(|(scene, approval)| (scene.clone(), approval.captured)).collect())
    }

    /// Also the found scenes among these captures.
    pub fn with_captured(&self, batch: &Batch) -> Self {
        self.with_found(batch.iter().map(|(scene, captured)| (scene, &captured.capture.config)))
    }
}
