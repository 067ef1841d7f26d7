//! A log that stays open for reading: a project's, which others go on writing, or a bundle's.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use observer_engine::history::State;
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::id::{ActId, Digest};
use observer_store::{Entry, Position};

use super::history::Filter;
use crate::app::audit::{Anchors, Bundle, Verification, VerifiedBundle, verify};
use crate::app::changes::{ChangeSummary, ChangeView};
use crate::app::log::{Ledger, Projections, Recorded, StoredBlobs};
use crate::app::project::{Error, Project, Result, branch};

pub struct Records {
    source: Source,
}

enum Source {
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
        match &self.source {
            Source::Project { project, .. } => StoredBlobs::of(project).get(digest),
            Source::Bundle { bundle, .. } => bundle.get(digest),
        }
    }
}

impl Records {
    /// It holds no lock, so it keeps no command waiting.
    pub fn of_project(project: &Project) -> Result<Self> {
        let ledger = Box::new(Ledger::open(project)?.detached().into());
        Ok(Self { source: Source::Project { project: project.clone(), ledger, outline: Outline::new().into() } })
    }

    /// A bundle that verifies. Its views are copied to `folder`.
    pub fn of_bundle(file: &Path, folder: &Path) -> Result<Self> {
        let bundle = Box::new(Bundle::open(file)?);
        let VerifiedBundle { verification, mut entries, projections } = bundle.verify(&Anchors::default());
        if let Some(finding) = verification.findings.first() {
            return Err(Error::project("bundle-invalid", format!("{finding}. `verify` lists every finding")));
        }
        bundle.copy_views(folder).map_err(|problem| Error::project("bundle-failure", problem))?;
        entries.retain(|entry| !entry.act.is_empty());
        Ok(Self { source: Source::Bundle { bundle, entries, projections: projections.into() } })
    }

    pub fn project(&self) -> Option<&Project> {
        match &self.source {
            Source::Project { project, .. } => Some(project),
            Source::Bundle { .. } => None,
        }
    }

    /// The project's projections, as of now.
    pub(super) fn ledger(&self) -> Result<MutexGuard<'_, Ledger>> {
        let Source::Project { ledger, .. } = &self.source else {
            return Err(Error::project("not-found", "a bundle has no working copy"));
        };
        let mut ledger = locked(ledger);
        ledger.catch_up()?;
        Ok(ledger)
    }

    pub fn read<T>(&self, question: impl Fn(State) -> T) -> Result<T> {
        match &self.source {
            Source::Project { .. } => self.ledger()?.read(question),
            Source::Bundle { projections, .. } => Ok(question(locked(projections).state())),
        }
    }

    pub fn branch(&self) -> NonEmpty {
        match self.project() {
            Some(project) => branch(project.root()),
            None => "bundle".parse().expect("not empty"),
        }
    }

    pub fn verify(&self, anchors: &Anchors) -> Verification {
        match &self.source {
            Source::Project { project, .. } => verify(project, anchors),
            Source::Bundle { bundle, .. } => bundle.verify(anchors).verification,
        }
    }

    /// At most `most` acts that stand before entry `before`, newest first.
    pub fn page(&self, filter: &Filter, before: u64, most: usize) -> Result<Vec<Recorded>> {
        let mut acts = Vec::new();
        // It says whether the page is full.
        let mut take_from = |frame: &[Entry]| -> Result<bool> {
            for entry in frame.iter().rev().filter(|entry| entry.seq < before) {
                let recorded = Recorded::new(entry.clone()).map_err(Error::damaged)?;
                if filter.admits(&recorded) {
                    acts.push(recorded);
                }
                if acts.len() == most {
                    break;
                }
            }
            Ok(acts.len() == most)
        };
        match &self.source {
            Source::Bundle { entries, .. } => {
                take_from(entries)?;
            }
            Source::Project { project, outline, .. } => {
                let mut outline = locked(outline);
                outline.catch_up(project)?;
                for start in outline.frames.iter().rev().filter(|start| start.head.seq + 1 < before) {
                    let frame = project.log().read(*start)?.next().transpose()?.unwrap_or_default();
                    if take_from(&frame)? {
                        break;
                    }
                }
            }
        }
        Ok(acts)
    }

    pub fn act(&self, id: ActId) -> Result<Recorded> {
        let seq = match &self.source {
            Source::Bundle { entries, .. } => entries.iter().find(|entry| entry.act_id == id.0).map(|entry| entry.seq),
            Source::Project { project, outline, .. } => {
                let mut outline = locked(outline);
                outline.catch_up(project)?;
                outline.places.get(&id).copied()
            }
        };
        if let Some(seq) = seq
            && let Some(recorded) = self.page(&Filter::default(), seq + 1, 1)?.pop()
            && recorded.id == id
        {
            return Ok(recorded);
        }
        Err(Error::project("not-found", format!("this log has no act {}", id.short())))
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
