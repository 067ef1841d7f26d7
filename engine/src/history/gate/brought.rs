//! The landed changes that a branch has, and its base has not.

use std::collections::BTreeSet;

use super::moves::BaseLocks;
use crate::history::state::State;
use crate::model::id::ActId;
use crate::model::project::Lock;

/// Without a base, those that made the lock file's baselines.
pub fn brought_changes(state: State, lock: &Lock, base: &BaseLocks) -> BTreeSet<ActId> {
    let of_base = base.fork.as_ref().map(|lock| lock.baselines.clone()).unwrap_or_default();
    let mut changes = BTreeSet::new();
    for (scene, act) in &lock.baselines {
        let mut next = Some(*act);
        while let Some(act) = next.filter(|act| of_base.get(scene) != Some(act))
            && let Some(approval) = state.approval(act, scene)
            && let Some(change) = approval.change
        {
            changes.insert(change);
            next = approval.supersedes.filter(|_| base.fork.is_some());
        }
    }
    for (scene, act) in of_base.iter().filter(|(scene, _)| !lock.baselines.contains_key(*scene)) {
        let since = state.approval(*act, scene).map(|approval| approval.time);
        let retirements = state.retirements(scene).into_iter().filter(|signoff| Some(signoff.time) >= since);
        changes.extend(retirements.filter_map(|signoff| signoff.change));
    }
    changes
}
