//! `verify`: what a project's log can be shown to be, level by level.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::bounded::counted;
use observer_engine::history::{Artifact, CATALOG, State, catalog};
use observer_engine::id::{Digest, Nonce};
use observer_engine::path::{RelativePath, STATE_DIR};
use observer_engine::project::LOCK_FILE;
use observer_store::{Position, StoreError, files};
use serde::Serialize;

use super::audit::Audit;
use super::ledger::Blobs;
use super::{Anchors, Finding, Level, Project, Recorded, Standing, views};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verification {
    pub levels: BTreeMap<Level, Standing>,
    /// What each level rests on, or why it is not established.
    pub details: BTreeMap<Level, String>,
    /// The last entry that the chain holds up to.
    pub seq: u64,
    pub hash: String,
    pub blobs: usize,
    pub views: usize,
    /// Blobs that only checks mention, and that are gone.
    pub absent_blobs: usize,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

impl Verification {
    pub(super) fn concluded(mut self, audit: &mut Audit, to_its_end: bool) -> Self {
        for (level, standing, detail) in audit.levels(to_its_end) {
            self.levels.insert(level, standing);
            self.details.insert(level, detail);
        }
        self.notes.extend(audit.notes());
        Self {
            seq: audit.head.seq,
            hash: audit.head.hash.to_string(),
            findings: std::mem::take(&mut audit.findings),
            ..self
        }
    }

    /// Whether there is no finding, and each of `required` is established.
    pub fn holds(&self, required: &[Level]) -> bool {
        self.findings.is_empty() && required.iter().all(|level| self.levels[level] == Standing::Ok)
    }
}

/// Reads everything, trusts no index, writes nothing, and lists every finding.
pub fn verify(project: &Project, anchors: &Anchors) -> Verification {
    let blobs = Blobs(project.blobs());
    let mut walk = Walk {
        project,
        clone: project.clone_id(),
        // Views are written after their act, so each one that is listed now has its act in the log.
        unexplained: views::on_disk(project),
        audit: Audit::new(&blobs, anchors),
        position: Position::START,
        blobs: BTreeMap::new(),
        views: BTreeMap::new(),
        result: Verification::default(),
    };
    let to_its_end = walk.chain_and_catalog().inspect_err(|damage| walk.audit.find(Level::Intact, damage)).is_ok();
    if to_its_end {
        walk.whole_log();
    }
    walk.blobs();
    let Walk { views, mut audit, result, .. } = walk;
    for difference in views.values().flat_map(|view| views::differences(&project.path(&view.path), view)) {
        audit.find(Level::Intact, difference);
    }
    Verification { views: views.len(), ..result }.concluded(&mut audit, to_its_end)
}

struct Walk<'a> {
    project: &'a Project,
    clone: Option<Nonce>,
    unexplained: BTreeSet<RelativePath>,
    audit: Audit<'a>,
    position: Position,
    /// Each blob that an act names, and the first entry that pins it.
    blobs: BTreeMap<Digest, Option<u64>>,
    /// Those that are on disk.
    views: BTreeMap<RelativePath, Artifact>,
    result: Verification,
}

impl Walk<'_> {
    fn chain_and_catalog(&mut self) -> Result<(), StoreError> {
        self.read_on()?;
        // The catalog is compared with a log that did not grow while it was read.
        loop {
            let (before, stored) = (self.position, files::read_if_present(&self.project.state(CATALOG))?);
            let torn = self.read_on()?;
            if self.position != before {
                continue;
            }
            if stored.is_some_and(|stored| stored != catalog(State(&self.audit.projections))) {
                self.audit.find(Level::Intact, format!("{STATE_DIR}/{CATALOG} differs from the log"));
            }
            if torn > 0 {
                let note = format!(
                    "the log ends in an unfinished write of {torn} bytes, which was never acknowledged; the next act sets it aside"
                );
                self.result.notes.push(note);
            }
            return Ok(());
        }
    }

    /// Reads to the end, and gives the number of torn bytes there.
    fn read_on(&mut self) -> Result<u64, StoreError> {
        let mut reader = self.project.log().read(self.position)?;
        while let Some(frame) = reader.next() {
            for entry in frame? {
                self.audit.entry(entry, true).iter().for_each(|recorded| self.note_files(recorded));
            }
            self.position = reader.position();
        }
        Ok(reader.torn_bytes())
    }

    fn note_files(&mut self, Recorded { seq, act, .. }: &Recorded) {
        for digest in act.body.blobs() {
            let pin = self.blobs.entry(digest).or_default();
            *pin = pin.or(act.body.pins().then_some(*seq));
        }
        for view in views::local(act, self.clone.as_ref()) {
            if self.unexplained.remove(&view.path) || self.project.path(&view.path).exists() {
                self.views.insert(view.path.clone(), view);
            }
        }
    }

    /// What can be said only when the log was read to its end.
    fn whole_log(&mut self) {
        self.unexplained
            .iter()
            .for_each(|folder| self.audit.find(Level::Intact, format!("{folder} is not in the log")));
        let (state, notes) = (State(&self.audit.projections), &mut self.result.notes);
        match self.project.lock() {
            Err(problem) => self.audit.find(Level::Intact, problem),
            Ok(None) => notes.extend(state.project().map(|_| format!("{LOCK_FILE} is missing; `replay` restores it"))),
            Ok(Some(lock)) if state.project().is_some_and(|project| project != lock.project) => {
                self.audit.find(Level::Intact, format!("{LOCK_FILE} names another project than the log"));
            }
            Ok(Some(lock)) => {
                let approvals: Vec<_> = lock.baselines.iter().map(|(scene, act)| state.approval(*act, scene)).collect();
                let unknown = approvals.iter().filter(|approval| approval.is_none()).count();
                let unvouched = approvals
                    .iter()
                    .flatten()
                    .filter(|approval| !approval.vouched && state.trust().root.is_some())
                    .count();
                for (count, what) in [(unknown, "this log does not have"), (unvouched, "no trusted key signed")] {
                    notes.extend((count > 0).then(|| {
                        format!("for {}, {LOCK_FILE} names an approval that {what}", counted(count, "scene"))
                    }));
                }
            }
        }
    }

    fn blobs(&mut self) {
        let store = self.project.blobs();
        for stored in store.list() {
            self.blobs.entry(Digest(stored.into())).or_default();
        }
        for (digest, pin) in &self.blobs {
            let pinned = pin.map(|seq| format!(", and entry {seq} pins it")).unwrap_or_default();
            match store.get(digest.0.into()) {
                Ok(_) => self.result.blobs += 1,
                Err(StoreError::MissingBlob(_)) if pin.is_none() => self.result.absent_blobs += 1,
                Err(problem) => self.audit.find(Level::Intact, format!("{problem}{pinned}")),
            }
        }
    }
}
