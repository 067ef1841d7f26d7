//! Taking in entries from elsewhere. They are judged first, and this clone's own newer acts are then put on top.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::history::{Act, admit_together};
use observer_engine::model::id::{ActId, Digest, Nonce};
use observer_engine::model::path::{EVIDENCE_DIR, RelativePath};
use observer_engine::model::view::Artifact;
use observer_store::{Entry, Head, NewEntry, Position, files};
use serde::Serialize;

use super::set_aside::{SetAside, set_aside_file, set_aside_line};
use crate::app::audit::{Anchors, Audit};
use crate::app::log::{Ledger, Recorded, StoredBlobs, published, read_ahead, views};
use crate::app::project::{Error, Project, Result, may_exist, nonce};

/// What taking in another log did to this one.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Adopted {
    /// Acts that this clone did not have.
    pub received: usize,
    /// This clone's unpublished acts that no longer pass.
    pub set_aside: Vec<SetAside>,
}

/// `theirs` are frames that follow `base`, an entry that both logs have. Their pinned blobs must be stored already.
pub(super) fn adopt(project: &Project, base: Head, theirs: &[Vec<Entry>]) -> Result<Adopted> {
    let log = project.log();
    loop {
        let Some(adoption) = Adoption::new(project, base, theirs)? else { return Ok(Adopted::default()) };
        let mut writer = log.lock()?;
        if !log.holds(adoption.end) || log.read(adoption.end)?.next().is_some() {
            continue; // Another command has appended meanwhile.
        }
        StoredBlobs::of(project).require(adoption.pinned.iter().copied())?;
        for (file, lines) in &adoption.kept {
            files::replace_durably(&project.state(file), lines.as_bytes())?;
        }
        // These go first, since a view that is missing is no fault, and one without its act is.
        views::withdraw_catalog(project, adoption.end == Position::START)?;
        let run = nonce();
        for folder in adoption.orphans.iter().filter(|folder| may_exist(&project.path(folder))) {
            views::set_aside(project, folder, &run)?;
        }
        writer.replace(adoption.fork, adoption.end, adoption.frames)?;
        drop(writer);
        let mut ledger = Ledger::open(project)?;
        ledger.refresh_catalog()?;
        for view in adoption.views.values() {
            views::show(&project.path(&view.path), view, &ledger.blobs)?;
        }
        return Ok(adoption.adopted);
    }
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
    fn find(project: &Project, is_shared: impl Fn(&Entry) -> bool + Sync, audit: &mut Audit) -> Result<Self> {
        let mut reader = project.log().read(Position::START)?;
        let mut fork = Self { position: Position::START, last_shared: 0, ours: Vec::new(), end: Position::START };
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
    /// The blobs that the other log's acts pin.
    pinned: BTreeSet<Digest>,
    /// The views of those acts.
    views: BTreeMap<RelativePath, Artifact>,
    /// The folders that only acts which are set aside explain.
    orphans: BTreeSet<RelativePath>,
    /// The content of each file of acts that are set aside.
    kept: BTreeMap<String, String>,
    adopted: Adopted,
}

impl Adoption {
    /// Nothing, if this log has all of `theirs`.
    fn new(project: &Project, base: Head, theirs: &[Vec<Entry>]) -> Result<Option<Self>> {
        let mut their_hashes: BTreeMap<_, _> = theirs.iter().flatten().map(|entry| (entry.seq, entry.hash)).collect();
        their_hashes.insert(base.seq, base.hash.into());
        let is_shared = |entry: &Entry| entry.seq < base.seq || their_hashes.get(&entry.seq) == Some(&entry.hash);
        let blobs = StoredBlobs::of(project);
        let anchors = Anchors::default();
        let mut audit = Audit::new(Some(&blobs), &anchors);
        let Fork { position: fork, last_shared, ours, end } = Fork::find(project, is_shared, &mut audit)?;

        if last_shared < base.seq {
            let problem =
                "this log lacks entries that it has shared before; restore it, or remove .frontend-observer/sync";
            return Err(Error::project("log-diverged", problem));
        }
        if their_hashes.keys().all(|seq| *seq <= last_shared) {
            return Ok(None);
        }
        if published(project)?.is_some_and(|seq| last_shared < seq) {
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
            views: BTreeMap::new(),
            orphans: BTreeSet::new(),
            kept: BTreeMap::new(),
            adopted: Adopted::default(),
        };
        // A frame of ours may reach across `base`. Its shared entries come back first.
        let carried: Vec<_> = ours.iter().flatten().filter(|recorded| recorded.seq <= base.seq).cloned().collect();
        for recorded in &carried {
            audit.assume(recorded);
        }
        adoption.add_frame(&carried);
        let own = ours.iter().flatten().map(|recorded| recorded.id).collect();
        adoption.add_theirs(theirs, &own, project.clone_id()?.as_ref(), &mut audit)?;
        adoption.add_ours(ours, &mut audit);
        Ok(Some(adoption))
    }

    fn add_frame(&mut self, acts: &[Recorded]) {
        if !acts.is_empty() {
            self.frames.push(acts.iter().map(Recorded::entry).collect());
        }
    }

    /// Judges the other log's entries after the fork. `own` are the acts that this clone has there.
    fn add_theirs(
        &mut self,
        theirs: &[Vec<Entry>],
        own: &BTreeSet<ActId>,
        clone: Option<&Nonce>,
        audit: &mut Audit,
    ) -> Result<()> {
        for frame in theirs {
            let new = frame.iter().filter(|entry| entry.seq > self.fork.head.seq);
            let acts: Vec<_> = new.filter_map(|entry| audit.entry(entry.clone().into(), true)).collect();
            self.adopted.received += acts.iter().filter(|recorded| !own.contains(&recorded.id)).count();
            for act in acts.iter().map(|recorded| &recorded.act).filter(|act| act.body.pins()) {
                self.pinned.extend(act.body.blobs());
                self.views.extend(views::local(act, clone).map(|view| (view.path.clone(), view.into_owned())));
            }
            self.add_frame(&acts);
        }
        if let Some(finding) = audit.findings().first() {
            let problem = format!("nothing was adopted, because the other log does not verify: {finding}");
            return Err(Error::project("log-refused", problem));
        }
        Ok(())
    }

    /// Puts each of this clone's frames on top, or sets it aside as a whole.
    fn add_ours(&mut self, ours: Vec<Vec<Recorded>>, audit: &mut Audit) {
        let mut still_shown = BTreeSet::new();
        for mut frame in ours {
            frame.retain(|recorded| !audit.has_seen(recorded.id));
            if let Err(reason) = readmit(audit, &frame) {
                self.set_aside(&frame, &reason);
                continue;
            }
            for recorded in &frame {
                audit.assume(recorded);
                still_shown.extend(recorded.act.body.views().map(|view| view.path.clone()));
            }
            self.add_frame(&frame);
        }
        self.orphans.retain(|folder| !still_shown.contains(folder) && !self.views.contains_key(folder));
    }

    fn set_aside(&mut self, frame: &[Recorded], reason: &str) {
        for recorded in frame {
            let file = set_aside_file(frame[0].id);
            self.kept.entry(file.clone()).or_default().push_str(&set_aside_line(recorded, reason));
            let folders = recorded.act.body.views().map(|view| view.path.clone());
            self.orphans.extend(folders.filter(|folder| folder.below(EVIDENCE_DIR).is_some()));
            self.adopted.set_aside.push(SetAside {
                id: recorded.id,
                kind: recorded.act.kind.to_string(),
                summary: recorded.act.body.summary(),
                reason: reason.into(),
                file,
            });
        }
    }
}

/// Whether the rules still admit a frame of this clone, after all that `audit` has seen.
fn readmit(audit: &Audit, frame: &[Recorded]) -> Result<(), String> {
    let is_there = |used: &ActId| audit.has_seen(*used) || frame.iter().any(|recorded| recorded.id == *used);
    if let Some(gone) = frame.iter().flat_map(|recorded| &recorded.act.uses).find(|used| !is_there(used)) {
        return Err(format!("it rests on act {}, which was set aside", gone.short()));
    }
    let acts = frame.iter().map(|recorded| (recorded.id, &recorded.act, recorded.signer.as_ref()));
    admit_together(audit.projections.state(), acts).map_err(|refusal| refusal.to_string())
}

/// The blobs that the acts of these entries pin.
pub(super) fn pinned_by<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> BTreeSet<Digest> {
    let acts = entries.into_iter().filter_map(|entry| Act::parse(&entry.act).ok());
    acts.filter(|act| act.body.pins()).flat_map(|act| act.body.blobs()).collect()
}
