//! Putting the acts of another chain at the end of a log.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use observer_engine::history::{State, admit_together, evolve};
use observer_engine::model::id::{ActId, Digest};
use observer_store::{Log, NewEntry, Position};

use super::projections::{Projections, fold};
use super::recorded::Recorded;
use super::set_aside::{SetAside, set_aside};
use crate::app::project::Result;

/// So much is written at once.
const BATCH_BYTES: usize = 32 << 20;

/// What came of another chain's acts.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Adopted {
    /// Acts that this clone did not have.
    pub received: usize,
    /// Acts that no longer pass.
    pub set_aside: Vec<SetAside>,
}

impl Adopted {
    pub(crate) fn add(&mut self, more: Self) {
        self.received += more.received;
        self.set_aside.extend(more.set_aside);
    }
}

/// Whether the rules admit a frame at a new place. It was made in ignorance of the redaction of `withdrawn`.
pub(crate) fn readmit(
    state: State,
    is_in_log: impl Fn(ActId) -> bool,
    withdrawn: &BTreeSet<Digest>,
    frame: &[Recorded],
) -> Result<(), String> {
    let is_there = |used: &ActId| is_in_log(*used) || frame.iter().any(|recorded| recorded.id == *used);
    if let Some(gone) = frame.iter().flat_map(|recorded| &recorded.act.uses).find(|used| !is_there(used)) {
        return Err(format!("it rests on act {}, which was set aside", gone.short()));
    }
    if frame.iter().flat_map(|recorded| recorded.act.body.pinned()).any(|digest| withdrawn.contains(&digest)) {
        return Err("it holds evidence that has been withdrawn".into());
    }
    let acts = frame.iter().map(|recorded| (recorded.id, &recorded.act, recorded.signer.as_ref()));
    admit_together(state, acts).map_err(|refusal| refusal.to_string())
}

/// Appends to the log of `store` each frame that it lacks. One that the rules or `vet` refuse is set aside.
pub(crate) fn append_missing(
    store: &Path,
    frames: impl IntoIterator<Item = Result<Vec<Recorded>>>,
    vet: impl Fn(State, &Recorded) -> Result<(), String>,
) -> Result<Adopted> {
    let log = Log::at(store.join("log"));
    let mut writer = log.lock()?;
    let mut reader = log.read(Position::START)?;
    let (mut projections, mut known) = (Projections::default(), HashSet::new());
    fold(&mut projections, &mut reader, u64::MAX, |recorded| _ = known.insert(recorded.id))?;
    let withdrawn = projections.state().withdrawn();

    let mut end = reader.position();
    let mut adopted = Adopted::default();
    let (mut batch, mut bytes) = (Vec::<Vec<NewEntry>>::new(), 0);
    for frame in frames {
        let mut frame = frame?;
        frame.retain(|recorded| !known.contains(&recorded.id));
        if frame.is_empty() {
            continue;
        }
        let state = projections.state();
        let admitted = readmit(state, |id| known.contains(&id), &withdrawn, &frame)
            .and_then(|()| frame.iter().try_for_each(|recorded| vet(state, recorded)));
        if let Err(reason) = admitted {
            adopted.set_aside.extend(set_aside(store, &frame, &reason)?);
            continue;
        }
        for recorded in &frame {
            evolve(&mut projections, recorded.id, &recorded.act, recorded.signer.as_ref());
            known.insert(recorded.id);
            bytes += recorded.bytes.len();
        }
        adopted.received += frame.len();
        batch.push(frame.iter().map(Recorded::entry).collect());
        if bytes >= BATCH_BYTES {
            end = writer.replace(end, end, std::mem::take(&mut batch))?;
            bytes = 0;
        }
    }
    if !batch.is_empty() {
        writer.replace(end, end, batch)?;
    }
    Ok(adopted)
}
