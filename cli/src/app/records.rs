//! A log that stays open for reading: a project's, which others go on writing, or a bundle's.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use observer_engine::blob::Blobs;
use observer_engine::bounded::NonEmpty;
use observer_engine::history::State;
use observer_engine::id::{ActId, Digest};
use observer_store::{Entry, Position};

use super::bundle::Bundle;
use super::ledger::{Ledger, Projections};
use super::{Anchors, ChangeSummary, ChangeView, Error, Filter, Project, Recorded, Result, Verification};

pub struct Records(Kind);

enum Kind {
    Project { project: Project, ledger: Box<Mutex<Ledger>>, outline: Mutex<Outline> },
    Bundle { bundle: Box<Bundle>, entries: Vec<Entry>, projections: Mutex<Projections> },
}

/// Where each frame starts, so that a page of the log is read without the rest.
struct Outline {
    frames: Vec<Position>,
    places: HashMap<ActId, u64>,
    end: Position,
}

impl Outline {
    fn new() -> Self {
        Self { frames: Vec::new(), places: HashMap::new(), end: Position::START }
    }

    fn catch_up(&mut self, project: &Project) -> Result<()> {
        let log = project.log();
        if !log.holds(self.end) {
            *self = Self::new();
        }
        let mut reader = log.read(self.end)?;
        while let Some(frame) = reader.next() {
            self.places.extend(frame?.iter().map(|entry| (ActId(entry.act_id), entry.seq)));
            self.frames.push(std::mem::replace(&mut self.end, reader.position()));
        }
        Ok(())
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Blobs for Records {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        match &self.0 {
            Kind::Project { project, .. } => super::ledger::Blobs(project.blobs()).get(digest),
            Kind::Bundle { bundle, .. } => bundle.get(digest),
        }
    }
}

impl Records {
    /// It holds no lock, so it keeps no command waiting.
    pub fn of_project(project: &Project) -> Result<Self> {
        let ledger = Box::new(Ledger::open(project)?.detached().into());
        Ok(Self(Kind::Project { project: project.clone(), ledger, outline: Outline::new().into() }))
    }

    /// A bundle that verifies. Its views are copied to `folder`.
    pub fn of_bundle(file: &Path, folder: &Path) -> Result<Self> {
        let bundle = Box::new(Bundle::open(file)?);
        let (verification, mut entries, projections) = bundle.verify(&Anchors::default());
        if let Some(finding) = verification.findings.first() {
            return Err(Error::project("bundle-invalid", format!("{finding}. `verify` lists every finding")));
        }
        bundle.copy_views(folder).map_err(|problem| Error::project("bundle-failure", problem))?;
        entries.retain(|entry| !entry.act.is_empty());
        Ok(Self(Kind::Bundle { bundle, entries, projections: projections.into() }))
    }

    pub fn project(&self) -> Option<&Project> {
        if let Kind::Project { project, .. } = &self.0 { Some(project) } else { None }
    }

    /// The project's projections, as of now.
    pub(super) fn ledger(&self) -> Result<MutexGuard<'_, Ledger>> {
        let Kind::Project { ledger, .. } = &self.0 else {
            return Err(Error::project("not-found", "a bundle has no working copy"));
        };
        let mut ledger = locked(ledger);
        ledger.catch_up().map(|_| ledger)
    }

    pub fn read<T>(&self, question: impl Fn(State) -> T) -> Result<T> {
        match &self.0 {
            Kind::Project { .. } => self.ledger()?.read(question),
            Kind::Bundle { projections, .. } => Ok(question(locked(projections).state())),
        }
    }

    pub fn branch(&self) -> NonEmpty {
        self.project()
            .map_or_else(|| "bundle".parse().expect("not empty"), |project| super::environment::branch(project.root()))
    }

    pub fn verify(&self, anchors: &Anchors) -> Verification {
        match &self.0 {
            Kind::Project { project, .. } => super::verify(project, anchors),
            Kind::Bundle { bundle, .. } => bundle.verify(anchors).0,
        }
    }

    /// At most `most` acts that stand before entry `before`, newest first.
    pub fn page(&self, filter: &Filter, before: u64, most: usize) -> Result<Vec<Recorded>> {
        let mut acts = Vec::new();
        let mut take = |frame: &[Entry]| {
            for entry in frame.iter().rev().filter(|entry| entry.seq < before) {
                acts.extend(
                    Some(Recorded::new(entry.clone()).map_err(Error::damaged)?).filter(|act| filter.admits(act)),
                );
                if acts.len() == most {
                    break;
                }
            }
            Ok::<_, Error>(acts.len() == most)
        };
        match &self.0 {
            Kind::Bundle { entries, .. } => drop(take(entries)?),
            Kind::Project { project, outline, .. } => {
                let mut outline = locked(outline);
                outline.catch_up(project)?;
                for start in outline.frames.iter().rev().filter(|start| start.head.seq + 1 < before) {
                    if take(&project.log().read(*start)?.next().transpose()?.unwrap_or_default())? {
                        break;
                    }
                }
            }
        }
        Ok(acts)
    }

    pub fn act(&self, id: ActId) -> Result<Recorded> {
        let seq = match &self.0 {
            Kind::Bundle { entries, .. } => entries.iter().find(|entry| entry.act_id == id.0).map(|entry| entry.seq),
            Kind::Project { project, outline, .. } => {
                let mut outline = locked(outline);
                outline.catch_up(project).map(|()| outline.places.get(&id).copied())?
            }
        };
        let found =
            seq.map(|seq| self.page(&Filter::default(), seq + 1, 1)).transpose()?.and_then(|mut acts| acts.pop());
        found
            .filter(|act| act.id == id)
            .ok_or_else(|| Error::project("not-found", format!("this log has no act {}", id.short())))
    }

    /// Newest first.
    pub fn changes(&self) -> Result<Vec<ChangeSummary>> {
        let branch = self.branch();
        self.read(|state| {
            state.changes().iter().rev().map(|change| ChangeSummary::new(state, change, &branch)).collect()
        })
    }

    /// A change, and the other one that is active on this branch.
    pub fn change(&self, which: &str) -> Result<(ChangeView, Option<ChangeSummary>)> {
        let branch = self.branch();
        self.read(|state| {
            let change = state.find_change(Some(which), &branch)?;
            let other = state.active(&branch).filter(|other| other.id() != change.id());
            Ok((
                ChangeView::new(state, &change, &branch),
                other.map(|other| ChangeSummary::new(state, &other, &branch)),
            ))
        })?
    }
}
