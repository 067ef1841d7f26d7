//! Sending entries to a remote. They are verified first, so no clone ever publishes a chain that others must refuse.

use std::collections::BTreeSet;

use observer_engine::model::id::Digest;
use observer_store::git::Commit;
use observer_store::{Entry, Head, write_frames};

use super::remote_log::{Frame, RemoteLog, SEGMENTS, blob_path, failed, pinned_by, segment_path};
use super::settled;
use crate::app::audit::{Anchors, Audit};
use crate::app::log::{Recorded, StoredBlobs};
use crate::app::project::{Error, Project, Result};

/// Hosts refuse files of 100 MB.
const SEGMENT_BYTES: usize = 32 << 20;

/// Which entries to send.
pub(super) struct Outgoing {
    /// The remote's last entry. If that is before the first, whatever log the remote has is replaced.
    pub after: Head,
    /// The number of the last.
    pub until: u64,
    /// Up to this number, the entries have been verified before.
    pub verified: u64,
}

pub(super) enum Pushed {
    Sent {
        acts: usize,
        commit: String,
        head: Head,
    },
    /// Why the remote did not take them.
    Refused(String),
    NothingToSend,
}

/// Also takes withdrawn blobs off the remote, and out of its history.
pub(super) fn publish(project: &Project, theirs: &RemoteLog, outgoing: &Outgoing) -> Result<Pushed> {
    let (frames, withdrawn) = verified_frames(project, outgoing)?;
    let mut removed: Vec<_> = withdrawn.iter().map(|digest| blob_path(*digest)).collect();
    removed.retain(|path| theirs.files.contains_key(path));
    let is_purge = !removed.is_empty();
    if frames.is_empty() && !is_purge {
        return Ok(Pushed::NothingToSend);
    }
    if outgoing.after == Head::EMPTY {
        removed.push(SEGMENTS.into());
    }

    let entries = || frames.iter().flatten();
    let head = entries().next_back().map_or(outgoing.after, Entry::head);
    let store = project.blobs();
    let mut blobs = pinned_by(entries());
    // A remote whose log is replaced may have damaged blobs too.
    blobs.retain(|digest| outgoing.after == Head::EMPTY || !theirs.files.contains_key(&blob_path(*digest)));
    let blob_files = blobs
        .difference(&withdrawn)
        .map(|digest| store.get(digest.0.into()).map(|content| (blob_path(*digest), content)));
    let log_files =
        segments(&frames).map(|frames| write_frames(frames).map(|bytes| (segment_path(&frames[0][0]), bytes)));
    let files = log_files.chain(blob_files).map(|file| file.map_err(|error| error.to_string()));

    let base = theirs.commit.as_deref();
    let message = &format!("Entries up to {head}");
    let plan = Commit { base, keeps_history: !is_purge, folder: theirs.folder, removed: &removed, message };
    let commit = theirs.remote.commit(&plan, files).map_err(failed)?;
    if is_purge {
        theirs.remote.delete_mirrored_refs().map_err(failed)?;
    }
    Ok(match theirs.remote.push(base, &commit) {
        Ok(()) => Pushed::Sent { acts: entries().count(), commit, head },
        Err(problem) => Pushed::Refused(problem),
    })
}

/// The frames to send, none of them empty, and the blobs that are withdrawn after them.
fn verified_frames(project: &Project, outgoing: &Outgoing) -> Result<(Vec<Frame>, BTreeSet<Digest>)> {
    let (blobs, anchors) = (StoredBlobs::of(project), Anchors::default());
    let mut audit = Audit::new(Some(&blobs), &anchors);
    let start = settled::resume(&mut audit, project, outgoing.after.seq.min(outgoing.verified).saturating_sub(1))?;
    let mut follows_theirs = outgoing.after == Head::EMPTY;
    let mut frames = Vec::new();
    for frame in project.log().read(start)? {
        let mut frame = frame?;
        frame.retain(|entry| entry.seq <= outgoing.until);
        for entry in &frame {
            follows_theirs |= entry.head() == outgoing.after;
            if entry.seq <= outgoing.verified {
                audit.assume(&Recorded::new(entry.clone()).map_err(Error::damaged)?);
            } else {
                audit.entry(entry.clone().into(), true);
            }
        }
        frame.retain(|entry| entry.seq > outgoing.after.seq);
        if !frame.is_empty() {
            frames.push(frame);
        }
    }
    let refused = |problem: String| Error::project("log-refused", format!("nothing was sent, because {problem}"));
    if !follows_theirs {
        return Err(refused("this log no longer holds the remote's last entry; run `sync` again".into()));
    }
    if let Some(finding) = audit.findings().first() {
        return Err(refused(format!("this log does not verify: {finding}. `verify` lists every finding")));
    }
    Ok((frames, audit.projections.state().withdrawn()))
}

/// The frames of each file.
fn segments(frames: &[Frame]) -> impl Iterator<Item = &[Frame]> {
    let mut size = 0;
    frames.split_inclusive(move |frame| {
        size += frame.iter().map(|entry| entry.act.len()).sum::<usize>();
        let is_full = size >= SEGMENT_BYTES;
        if is_full {
            size = 0;
        }
        is_full
    })
}
