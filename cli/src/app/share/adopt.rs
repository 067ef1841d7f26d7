//! Taking in entries from elsewhere. They are judged first, and this clone's own newer acts are then put on top.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::history::Body;
use observer_engine::history::trust::TrustBody;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::path::{EVIDENCE_DIR, RelativePath};
use observer_store::files::may_exist;
use observer_store::{Entry, Head, NewEntry, Position};

use super::remote_log::Frame;
use super::settled;
use crate::app::audit::{Anchors, Audit};
use crate::app::log::{Adopted, Ledger, Projections, Recorded, StoredBlobs, read_ahead, readmit, set_aside, views};
use crate::app::project::{Error, Project, Result, nonce};

/// `theirs` follow `base`, an entry that both logs have. Their pinned blobs must be stored already.
///
/// No entry of this log moves whose number is up to `fixed`.
pub(super) fn adopt(project: &Project, base: Head, theirs: &[Frame], fixed: Option<u64>) -> Result<Adopted> {
    let log = project.log();
    loop {
        let Some(adoption) = Adoption::new(project, base, theirs, fixed)? else { return Ok(Adopted::default()) };
        let mut writer = log.lock()?;
        if !log.holds(adoption.end) || log.read(adoption.end)?.next().is_some() {
            continue; // Another command has appended meanwhile.
        }
        let store = project.blobs();
        if let Some(digest) = adoption.pinned.iter().find(|digest| store.about(digest.0.into()).is_none()) {
            return Err(refused(format!("it lacks blob {digest}")));
        }
        let mut adopted = Adopted { received: adoption.received, set_aside: Vec::new() };
        for (frame, reason) in &adoption.refused {
            adopted.set_aside.extend(set_aside(&project.stored(""), frame, reason)?);
        }
        // These go first, since a view that is missing is no fault, and one without its act is.
        views::withdraw_catalog(project, adoption.end == Position::START)?;
        let run = nonce();
        for folder in adoption.orphans.iter().filter(|folder| may_exist(&project.path(folder))) {
            views::set_aside(project, folder, &run)?;
        }
        let end = writer.replace(adoption.fork, adoption.end, adoption.frames)?;
        if adoption.fork != adoption.end || adoption.fork == Position::START {
            Ledger::save_index(project, adoption.projections, end);
        }
        return Ok(adopted);
    }
}

fn refused(problem: impl std::fmt::Display) -> Error {
    Error::project("log-refused", format!("nothing was adopted, because the other log does not verify: {problem}"))
}

/// This clone's log, divided where it parts from the other.
struct Fork {
    /// After the last frame that both logs have in whole.
    position: Position,
    /// The sequence number of the last entry that both have.
    last_shared: u64,
    /// This log's frames from `position` on.
    ours: Vec<Vec<Recorded>>,
    end: Position,
}

impl Fork {
    /// Reads this clone's log, and folds the frames that both have into `audit`.
    fn find(
        project: &Project,
        base: Head,
        is_shared: impl Fn(&Entry) -> bool + Sync,
        audit: &mut Audit,
    ) -> Result<Self> {
        // The entry `base` itself has yet to be compared.
        let start = settled::resume(audit, project, base.seq.saturating_sub(1))?;
        let mut reader = project.log().read(start)?;
        let mut fork = Self { position: start, last_shared: start.head.seq, ours: Vec::new(), end: start };
        let mut frame = Vec::new();
        let parse = |entry: Entry| (is_shared(&entry), Recorded::new(entry));
        read_ahead(&mut reader, u64::MAX, parse, |(is_shared, recorded), after_frame| {
            let recorded = recorded.map_err(Error::damaged)?;
            if is_shared {
                fork.last_shared = recorded.seq;
            }
            frame.push(recorded);
            match after_frame {
                // An entry's hash covers those before it, so the whole frame is shared.
                Some(after) if is_shared => {
                    for recorded in frame.drain(..) {
                        audit.assume(&recorded);
                    }
                    fork.position = after;
                }
                Some(_) => fork.ours.push(std::mem::take(&mut frame)),
                None => {}
            }
            Ok::<_, Error>(())
        })?;
        fork.end = reader.position();
        Ok(fork)
    }
}

/// What the log will be, if it still ends at `end`.
struct Adoption {
    fork: Position,
    end: Position,
    /// What will follow `fork`.
    frames: Vec<Vec<NewEntry>>,
    /// The blobs that the other log's acts pin, apart from those that are withdrawn.
    pinned: BTreeSet<Digest>,
    /// The blobs that the other log has withdrawn, which this clone did not know.
    newly_withdrawn: BTreeSet<Digest>,
    /// The view folders of the acts that stay.
    shown: BTreeSet<RelativePath>,
    /// The folders that only acts which are set aside explain.
    orphans: BTreeSet<RelativePath>,
    /// The frames to set aside, each with the reason.
    refused: Vec<(Vec<Recorded>, String)>,
    received: usize,
    /// As they will be then.
    projections: Projections,
}

impl Adoption {
    /// Nothing, if this log has all of `theirs`.
    fn new(project: &Project, base: Head, theirs: &[Frame], fixed: Option<u64>) -> Result<Option<Self>> {
        let mut their_hashes: BTreeMap<_, _> = theirs.iter().flatten().map(|entry| (entry.seq, entry.hash)).collect();
        their_hashes.insert(base.seq, base.hash.into());
        let is_shared = |entry: &Entry| entry.seq < base.seq || their_hashes.get(&entry.seq) == Some(&entry.hash);
        let blobs = StoredBlobs::of(project);
        let anchors = Anchors::default();
        let mut audit = Audit::new(Some(&blobs), &anchors);
        let Fork { position: fork, last_shared, ours, end } = Fork::find(project, base, is_shared, &mut audit)?;

        if last_shared < base.seq {
            let records = project.stored("sync");
            let problem =
                format!("this log lacks entries that it has shared; restore it, or remove {}", records.display());
            return Err(Error::project("log-diverged", problem));
        }
        if their_hashes.keys().all(|seq| *seq <= last_shared) {
            return Ok(None);
        }
        if fixed.is_some_and(|seq| last_shared < seq) {
            let problem = format!(
                "the two logs differ from entry {} on, which this clone has published; published entries are never rewritten",
                last_shared + 1
            );
            return Err(Error::project("log-diverged", problem));
        }

        let mut adoption = Self {
            fork,
            end,
            frames: Vec::new(),
            pinned: BTreeSet::new(),
            newly_withdrawn: BTreeSet::new(),
            shown: BTreeSet::new(),
            orphans: BTreeSet::new(),
            refused: Vec::new(),
            received: 0,
            projections: Projections::default(),
        };
        // A frame of ours may reach across `base`. Its shared entries come back first.
        let carried: Vec<_> = ours.iter().flatten().filter(|recorded| recorded.seq <= base.seq).cloned().collect();
        for recorded in &carried {
            audit.assume(recorded);
        }
        adoption.add_frame(&carried);
        let own = ours.iter().flatten().map(|recorded| recorded.id).collect();
        adoption.add_theirs(theirs, &own, &mut audit)?;
        adoption.add_ours(ours, &mut audit);
        adoption.pinned = &adoption.pinned - &audit.projections.state().withdrawn();
        Ok(Some(Self { projections: audit.projections, ..adoption }))
    }

    fn add_frame(&mut self, acts: &[Recorded]) {
        if !acts.is_empty() {
            self.frames.push(acts.iter().map(Recorded::entry).collect());
        }
    }

    /// Judges the other log's entries after the fork. `own` are the acts that this clone has there.
    fn add_theirs(&mut self, theirs: &[Frame], own: &BTreeSet<ActId>, audit: &mut Audit) -> Result<()> {
        let after = self.fork.head.seq;
        let new = theirs.iter().map(|frame| frame.iter().filter(|entry| entry.seq > after).cloned().collect());
        audit.frames(new, |acts| {
            for Recorded { id, act, .. } in &acts {
                self.pinned.extend(act.body.pinned());
                self.shown.extend(act.body.views().map(|view| view.path.clone()));
                if !own.contains(id) {
                    self.received += 1;
                    if let Body::Trust(TrustBody::Redact { blobs, .. }) = &act.body {
                        self.newly_withdrawn.extend(blobs);
                    }
                }
            }
            self.add_frame(&acts);
        });
        audit.findings().first().map_or(Ok(()), |finding| Err(refused(finding)))
    }

    /// Puts each of this clone's frames on top, or sets it aside as a whole.
    fn add_ours(&mut self, ours: Vec<Vec<Recorded>>, audit: &mut Audit) {
        for mut frame in ours {
            frame.retain(|recorded| !audit.has_seen(recorded.id));
            let folders = frame.iter().flat_map(|recorded| recorded.act.body.views()).map(|view| view.path.clone());
            let state = audit.projections.state();
            if let Err(reason) = readmit(state, |id| audit.has_seen(id), &self.newly_withdrawn, &frame) {
                self.orphans.extend(folders.filter(|folder| folder.below(EVIDENCE_DIR).is_some()));
                self.refused.push((frame, reason));
                continue;
            }
            self.shown.extend(folders);
            for recorded in &frame {
                audit.assume(recorded);
            }
            self.add_frame(&frame);
        }
        self.orphans.retain(|folder| !self.shown.contains(folder));
    }
}
