//! The two ways back to one chain, once a remote is broken or has parted from a clone.

use std::collections::HashSet;

use observer_engine::history::{Body, Kind, State};
use observer_engine::model::id::ActId;
use observer_store::{Head, require_touch};

use super::adopt::adopt;
use super::remote_log::{Frame, RemoteLog, Stretch, pinned_by};
use crate::app::log::{Adopted, Ledger, Recorded, StoredBlobs, append_missing, log, published};
use crate::app::project::{Error, Project, Result};

/// Takes from the remote all that is sound, and moves no entry that this clone has seen published.
pub(super) fn rescue(project: &Project, theirs: &RemoteLog) -> Result<Adopted> {
    let frames = theirs.unchained_frames()?;
    theirs.fetch_blobs(pinned_by(frames.iter().flatten()), &project.blobs())?;
    let mut adopted = adopt_longest_start(project, &frames[..chained(&frames)])?;

    let blobs = StoredBlobs::of(project);
    let withdrawn = Ledger::open(project)?.read(|state| state.withdrawn())?;
    let vet = |state: State, recorded: &Recorded| {
        require_touch(&recorded.signature)?;
        let pinned = recorded.act.body.pinned().into_iter().filter(|digest| !withdrawn.contains(digest));
        blobs.require(pinned).map_err(|_| "the remote lacks its evidence")?;
        match recorded.act.rederivation(state) {
            Some(attempt) => attempt.judge(&blobs).disagreements.into_iter().next().map_or(Ok(()), Err),
            None if recorded.act.kind == Kind::Attempt => Err("it holds an attempt that cannot be judged again".into()),
            None => Ok(()),
        }
    };
    // What cannot be read, or has a false signature, is nobody's act. It stays in the history of the ref.
    let acts =
        frames.into_iter().filter_map(|frame| frame.into_iter().map(Recorded::new).collect::<Result<_, _>>().ok());
    adopted.add(append_missing(&project.stored(""), acts.map(Ok), vet)?);
    Ok(adopted)
}

/// How many frames follow one another from the first entry on.
fn chained(frames: &[Frame]) -> usize {
    let mut head = Head::EMPTY;
    let mut follows = |entry: &observer_store::Entry| entry.check(std::mem::replace(&mut head, entry.head())).is_ok();
    frames.iter().take_while(|frame| frame.iter().all(&mut follows)).count()
}

/// Adopts as many of the frames as verify and agree with what this clone has published, so that they keep their places.
fn adopt_longest_start(project: &Project, frames: &[Frame]) -> Result<Adopted> {
    let mut adopted = Adopted::default();
    let (mut good, mut bad) = (0, frames.len() + 1);
    let mut count = frames.len();
    while good < count {
        match adopt(project, Head::EMPTY, &frames[..count], published(project)?) {
            Ok(more) => {
                adopted.add(more);
                good = count;
            }
            Err(Error::Project { code: "log-refused" | "log-diverged", .. }) => bad = count,
            Err(other) => return Err(other),
        }
        count = good.midpoint(bad);
    }
    Ok(adopted)
}

/// Takes the remote's chain in place of the one that ended at `seen`, unless that would undo what an admin did.
pub(super) fn follow(project: &Project, theirs: &RemoteLog, chain: &Stretch, seen: Head) -> Result<Adopted> {
    let refused = |fact: String| {
        Error::project("remote-rewritten", format!("nothing was adopted, because {fact}; run `sync --restore` here"))
    };
    let their_ids: HashSet<_> = chain.frames.iter().flatten().map(|entry| ActId(entry.act_id)).collect();
    let mut our_ids = HashSet::new();
    for recorded in log(project)?.take(seen.seq as usize) {
        let Recorded { id, act, .. } = recorded?;
        if matches!(act.body, Body::Trust(_)) && !their_ids.contains(&id) {
            return Err(refused(format!("the remote's log lacks act {} ({})", id.short(), act.body.summary())));
        }
        our_ids.insert(id);
    }
    let revoked = Ledger::open(project)?.read(|state| state.trust().revoked)?;
    for entry in chain.frames.iter().flatten().filter(|entry| !our_ids.contains(&ActId(entry.act_id))) {
        if let Ok(Recorded { id, signer: Some(key), .. }) = Recorded::new(entry.clone())
            && revoked.contains(&key)
        {
            return Err(refused(format!("the remote's log has a new act, {}, that a revoked key signed", id.short())));
        }
    }
    theirs.fetch_blobs(pinned_by(chain.frames.iter().flatten()), &project.blobs())?;
    adopt(project, chain.base, &chain.frames, None)
}
