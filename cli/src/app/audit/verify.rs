//! `verify`: what a project's log can be shown to be, level by level.

use std::collections::BTreeMap;

use observer_engine::history::{CATALOG, catalog};
use observer_engine::model::bounded::counted;
use observer_engine::model::id::{Digest, Nonce};
use observer_engine::model::path::{RelativePath, STATE_DIR};
use observer_engine::model::project::LOCK_FILE;
use observer_engine::model::view::Artifact;
use observer_store::{Entry, Position, StoreError, files};

use super::blob_inventory::BlobInventory;
use super::chain::{Audit, Parsed};
use super::verification::{Anchors, Level, Verification};
use crate::app::log::{
    Presence, StoredBlobs, Unverified, ViewInventory, lacks_evidence, read_ahead, set_aside_acts, views,
};
use crate::app::project::{Project, Result};

/// Reads everything, trusts no index, writes nothing, and lists every finding.
pub fn verify(project: &Project, anchors: &Anchors) -> Verification {
    walk(project, Audit::new(Some(&StoredBlobs::of(project)), anchors))
}

/// Like [`verify`], but no attempt is judged again, so [`Level::ReDerived`] is not established.
pub fn verify_quickly(project: &Project, anchors: &Anchors) -> Verification {
    walk(project, Audit::new(None, anchors))
}

fn walk<'a>(project: &'a Project, mut audit: Audit<'a>) -> Verification {
    let clone = project.clone_id().unwrap_or_else(|problem| {
        audit.add_finding(Level::Intact, problem);
        None
    });
    let mut walk = Walk {
        project,
        clone,
        views_on_disk: ViewInventory::of(project),
        audit,
        position: Position::START,
        blobs: BlobInventory::default(),
        unsure: BTreeMap::new(),
        notes: Vec::new(),
    };
    let chain = walk.chain_and_catalog();
    match &chain {
        Ok(()) => {
            walk.stray_folders();
            walk.lock_file();
        }
        Err(damage) => walk.audit.add_finding(Level::Intact, damage),
    }

    let Walk { views_on_disk, unsure, blobs, mut audit, notes, .. } = walk;
    let mut stock = blobs.take_stock(&project.blobs(), &audit.projections.state().withdrawn());
    if let Some(advice) = lacks_evidence(project) {
        stock.problems.truncate(1);
        stock.problems.iter_mut().for_each(|problem| *problem += &format!(". {advice}"));
    }
    let differences = unsure.values().flat_map(|view| views::differences(&project.path(&view.path), view));
    for problem in stock.problems.into_iter().chain(differences) {
        audit.add_finding(Level::Intact, problem);
    }
    let counts = Verification {
        views: views_on_disk.count(unsure.keys()),
        blobs: stock.sound,
        absent_blobs: stock.absent,
        notes,
        ..Verification::default()
    };
    audit.conclude(counts, chain.is_ok())
}

/// One pass over a project's log, with what it has met on the way.
struct Walk<'a> {
    project: &'a Project,
    clone: Option<Nonce>,
    views_on_disk: ViewInventory<'a>,
    audit: Audit<'a>,
    position: Position,
    blobs: BlobInventory,
    /// The latest view of each folder that may differ from it.
    unsure: BTreeMap<RelativePath, Artifact>,
    notes: Vec<String>,
}

/// What can be learnt of an entry on any thread.
struct Prepared {
    parsed: Parsed,
    blobs: Vec<Digest>,
    /// Its views that are on disk.
    views: Vec<(Presence, Artifact)>,
}

impl Walk<'_> {
    fn chain_and_catalog(&mut self) -> Result<(), StoreError> {
        self.read_on()?;
        // The catalog is compared with a log that did not grow while it was read.
        loop {
            let before = self.position;
            let stored = files::read_if_present(&self.project.state(CATALOG))?;
            let torn = self.read_on()?;
            if self.position != before {
                continue;
            }
            let stored = stored.filter(|_| !views::catalog_is_behind(self.project, self.position.head));
            if stored.is_some_and(|stored| !stored.is_empty() && stored != catalog(self.audit.projections.state())) {
                self.audit.add_finding(Level::Intact, format!("{STATE_DIR}/{CATALOG} differs from the log"));
            }
            if torn > 0 {
                let note = format!(
                    "the log ends in an unfinished write of {torn} bytes, which was never acknowledged; the next act sets it aside"
                );
                self.notes.push(note);
            }
            return Ok(());
        }
    }

    /// Reads to the end, and gives the number of torn bytes there.
    fn read_on(&mut self) -> Result<u64, StoreError> {
        let mut reader = self.project.log().read(self.position)?;
        let prepare = |entry: Entry| {
            let mut prepared = Prepared { parsed: entry.into(), blobs: Vec::new(), views: Vec::new() };
            if let Ok(Unverified { recorded, .. }) = &prepared.parsed.act {
                prepared.blobs = recorded.act.body.blobs();
                for view in views::local(&recorded.act, self.clone.as_ref()) {
                    let presence = self.views_on_disk.claim(&view);
                    if presence != Presence::Absent {
                        prepared.views.push((presence, view.into_owned()));
                    }
                }
            }
            prepared
        };
        read_ahead(&mut reader, u64::MAX, prepare, |prepared, after| {
            let recorded = self.audit.entry(prepared.parsed, true);
            match &recorded {
                Some(recorded) if recorded.act.body.pins() => self.blobs.note_pinned(prepared.blobs, recorded.seq),
                _ => self.blobs.note_mentioned(prepared.blobs),
            }
            for (presence, view) in prepared.views {
                if presence == Presence::Exact {
                    self.unsure.remove(&view.path);
                } else {
                    self.unsure.insert(view.path.clone(), view);
                }
            }
            self.position = after.unwrap_or(self.position);
            Ok::<_, StoreError>(recorded)
        })?;
        Ok(reader.bytes_left())
    }

    /// Only a log that was read to its end can show that no act explains a folder.
    fn stray_folders(&mut self) {
        // A sync in another working tree may have set this one's acts aside.
        for act in set_aside_acts(self.project).unwrap_or_default() {
            act.body.views().for_each(|view| _ = self.views_on_disk.claim(&view));
        }
        for folder in self.views_on_disk.unexplained() {
            self.audit.add_finding(Level::Intact, format!("{folder} is not in the log"));
        }
    }

    /// Holds the lock file against a log that was read to its end.
    fn lock_file(&mut self) {
        let state = self.audit.projections.state();
        match self.project.lock() {
            Err(problem) => self.audit.add_finding(Level::Intact, problem),
            Ok(None) if state.project().is_some() => {
                self.notes.push(format!("{LOCK_FILE} is missing; `replay` restores it"))
            }
            Ok(None) => {}
            Ok(Some(lock)) if state.project().is_some_and(|project| project != lock.project) => {
                self.audit.add_finding(Level::Intact, format!("{LOCK_FILE} names another project than the log"));
            }
            Ok(Some(lock)) if state.project().is_none() && !lock.baselines.is_empty() => {
                let problem = format!("the log is empty, although {LOCK_FILE} names approvals; run `sync --pull`");
                self.audit.add_finding(Level::Intact, problem);
            }
            Ok(Some(lock)) => {
                if lock.trust.is_some_and(|act| !state.trust().acts.contains(&act)) {
                    self.notes.push(format!("{LOCK_FILE} names a trust act that this log does not have"));
                }
                let has_signers = state.trust().root.is_some();
                let mut unknown = 0;
                let mut unvouched = 0;
                for (scene, act) in &lock.baselines {
                    match state.approval(*act, scene) {
                        None => unknown += 1,
                        Some(approval) if has_signers && approval.role.is_none() => unvouched += 1,
                        Some(_) => {}
                    }
                }
                for (count, what) in [(unknown, "this log does not have"), (unvouched, "no trusted key signed")] {
                    if count > 0 {
                        self.notes.push(format!(
                            "for {}, {LOCK_FILE} names an approval that {what}",
                            counted(count, "scene")
                        ));
                    }
                }
            }
        }
    }
}
