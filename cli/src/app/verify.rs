//! `verify`: whether the chain, the acts, the blobs and the views all agree.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use observer_engine::bounded::counted;
use observer_engine::history::{Artifact, CATALOG, State, catalog};
use observer_engine::id::{ActId, Digest, Nonce};
use observer_engine::path::{RelativePath, STATE_DIR};
use observer_engine::project::LOCK_FILE;
use observer_store::{Position, StoreError, files};
use serde::Serialize;

use super::ledger::Projections;
use super::{Project, Recorded, views};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    /// The last entry that the chain holds up to.
    pub seq: u64,
    pub hash: String,
    pub blobs: usize,
    pub views: usize,
    /// Blobs that only checks mention, and that are gone.
    pub absent_blobs: usize,
    /// Each names its place. The log is intact if there is none.
    pub findings: Vec<String>,
    pub notes: Vec<String>,
}

/// Reads everything, trusts no index, writes nothing, and lists every finding.
pub fn verify(project: &Project) -> Verification {
    let mut audit = Audit {
        project,
        clone: project.clone_id(),
        // Views are written after their act, so each one that is listed now has its act in the log.
        unexplained: views::on_disk(project),
        projections: Projections::default(),
        position: Position::START,
        seen: HashSet::new(),
        blobs: BTreeMap::new(),
        views: BTreeMap::new(),
        result: Verification::default(),
    };
    match audit.chain_and_catalog() {
        Ok(()) => audit.whole_log(),
        Err(damage) => audit.result.findings.push(damage.to_string()),
    }
    audit.blobs();
    let Audit { views, position, mut result, .. } = audit;
    result.findings.extend(views.values().flat_map(|view| views::differences(&project.path(&view.path), view)));
    Verification { seq: position.head.seq, hash: position.head.hash.to_string(), views: views.len(), ..result }
}

struct Audit<'a> {
    project: &'a Project,
    clone: Option<Nonce>,
    unexplained: BTreeSet<RelativePath>,
    projections: Projections,
    position: Position,
    seen: HashSet<ActId>,
    /// Each blob that an act names, and the first entry that pins it.
    blobs: BTreeMap<Digest, Option<u64>>,
    /// Those that are on disk.
    views: BTreeMap<RelativePath, Artifact>,
    result: Verification,
}

impl Audit<'_> {
    fn chain_and_catalog(&mut self) -> Result<(), StoreError> {
        self.read_on()?;
        // The catalog is compared with a log that did not grow while it was read.
        loop {
            let (before, stored) = (self.position, files::read_if_present(&self.project.state(CATALOG))?);
            let torn = self.read_on()?;
            if self.position != before {
                continue;
            }
            if stored.is_some_and(|stored| stored != catalog(State(&self.projections))) {
                self.result.findings.push(format!("{STATE_DIR}/{CATALOG} differs from the log"));
            }
            if torn > 0 {
                self.result.notes.push(format!("the log ends in an unfinished write of {torn} bytes, which was never acknowledged; the next act sets it aside"));
            }
            return Ok(());
        }
    }

    /// Reads to the end, and gives the number of torn bytes there.
    fn read_on(&mut self) -> Result<u64, StoreError> {
        let mut reader = self.project.log().read(self.position)?;
        while let Some(frame) = reader.next() {
            for entry in frame? {
                let problem = Recorded::new(entry).and_then(|recorded| self.act(&recorded)).err();
                self.result.findings.extend(problem);
            }
            self.position = reader.position();
        }
        Ok(reader.torn_bytes())
    }

    fn act(&mut self, recorded: &Recorded) -> Result<(), String> {
        let Recorded { seq, id, act, .. } = recorded;
        for digest in act.body.blobs() {
            let pin = self.blobs.entry(digest).or_default();
            *pin = pin.or(act.body.pins().then_some(*seq));
        }
        for view in views::local(act, self.clone.as_ref()) {
            if self.unexplained.remove(&view.path) || self.project.path(&view.path).exists() {
                self.views.insert(view.path.clone(), view);
            }
        }
        if let Some(unknown) = act.uses.iter().find(|used| !self.seen.contains(used)) {
            return Err(format!("entry {seq} rests on act {}, which is not in the log before it", unknown.short()));
        }
        if !self.seen.insert(*id) {
            return Err(format!("entry {seq} repeats act {}", id.short()));
        }
        self.projections.apply(recorded)
    }

    /// What can be said only when the log was read to its end.
    fn whole_log(&mut self) {
        let Verification { findings, notes, .. } = &mut self.result;
        findings.extend(self.unexplained.iter().map(|folder| format!("{folder} is not in the log")));
        let state = State(&self.projections);
        match self.project.lock() {
            Err(problem) => findings.push(problem.to_string()),
            Ok(None) if state.project().is_some() => {
                notes.push(format!("{LOCK_FILE} is missing; `replay` restores it"))
            }
            Ok(None) => {}
            Ok(Some(lock)) if state.project().is_some_and(|project| project != lock.project) => {
                findings.push(format!("{LOCK_FILE} names another project than the log"))
            }
            Ok(Some(lock)) => {
                let unknown =
                    lock.baselines.iter().filter(|(scene, act)| state.approval(**act, scene).is_none()).count();
                notes.extend((unknown > 0).then(|| {
                    format!(
                        "for {}, {LOCK_FILE} names an approval that this log does not have",
                        counted(unknown, "scene")
                    )
                }));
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
                Err(problem) => self.result.findings.push(format!("{problem}{pinned}")),
            }
        }
    }
}
