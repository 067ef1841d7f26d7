//! Pulling and verifying the log, at a cost that follows what is new.
//!
//! Every act is held against the rules and its signature. An attempt is judged again from its evidence only if the
//! branch brings it, or if it follows the newest approval that the base's lock file names. The gate has let that one in.

use std::collections::BTreeSet;

use observer_engine::history::State;
use observer_engine::history::gate::{BaseLocks, brought_changes};
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::project::Lock;
use observer_store::{Position, StoreError};

use crate::app::audit::{Anchors, Audit, Parsed, Verification};
use crate::app::log::{Recorded, StoredBlobs, read_ahead};
use crate::app::project::{Error, Project, Result};
use crate::app::share::FirstPull;

/// What the log is held against.
pub(super) struct Grounds<'a> {
    pub anchors: &'a Anchors,
    pub lock: &'a Lock,
    pub base: &'a BaseLocks,
}

/// Verifies what `pull` has fetched and adopts it, or else verifies this clone's log. It gives the attempts whose status
/// has not been confirmed.
pub(super) fn verify_log(project: &Project, mut pull: Option<&mut FirstPull>, grounds: &Grounds) -> Result<Vec<ActId>> {
    let blobs = StoredBlobs::of(project);
    let mut audit = Audit::deferring(&blobs, grounds.anchors);
    let merged: BTreeSet<_> = grounds.base.tip.iter().flat_map(|lock| lock.baselines.values().copied()).collect();
    let mut trusted_until = 0;
    let mut note = |recorded: &Recorded| {
        if merged.contains(&recorded.id) {
            trusted_until = recorded.seq;
        }
    };
    match &mut pull {
        Some(pull) => pull.read_into(&mut audit, note)?,
        None => read_ahead(&mut project.log().read(Position::START)?, u64::MAX, Parsed::from, |parsed, _| {
            Ok::<_, StoreError>(audit.entry(parsed, true).inspect(&mut note))
        })?,
    }

    let state = audit.projections.state();
    let brought = brought_changes(state, grounds.lock, grounds.base);
    let brought: BTreeSet<_> = brought.iter().filter_map(|id| state.change(*id)?.last_attempt()).collect();
    let mut needed = baselines_of(state, grounds.lock);
    needed.extend(audit.keep_attempts(|seq, id| seq > trusted_until || brought.contains(&id)));
    if let Some(pull) = &pull {
        pull.fetch_blobs(&needed - &audit.projections.state().withdrawn())?;
    }
    let Verification { findings, unconfirmed, .. } = audit.conclude(Verification::default(), true);
    if let Some(finding) = findings.first() {
        return Err(Error::project("log-refused", format!("{finding}; `verify` lists every finding")));
    }
    if let Some(pull) = pull {
        pull.adopt(audit)?;
    }
    Ok(unconfirmed)
}

/// The blobs that a check reads.
fn baselines_of(state: State, lock: &Lock) -> BTreeSet<Digest> {
    let approvals = lock.baselines.iter().filter_map(|(scene, act)| state.approval(*act, scene));
    approvals.flat_map(|it| it.captured.capture.blobs().chain(it.contract.files.into_values())).collect()
}
