//! Whether a log has all that a lock file names. Whoever can push can cut the shared log back, but not the base branch.

use crate::history::state::State;
use crate::model::project::Lock;

impl Lock {
    /// The error completes a sentence about the lock file.
    pub fn is_backed_by(&self, state: State) -> Result<(), String> {
        if state.project().is_some_and(|project| project != self.project) {
            return Err("is of another project than the log".into());
        }
        let lost = self.baselines.iter().find(|(scene, act)| state.approval(**act, scene).is_none());
        let lost = self.trust.filter(|act| !state.trust().acts.contains(act)).or(lost.map(|(_, act)| *act));
        match lost {
            Some(act) => Err(format!(
                "names act {}, which the log lacks. Either it was never published, or the shared log has been cut back",
                act.short()
            )),
            None => Ok(()),
        }
    }
}
