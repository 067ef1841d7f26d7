//! A log that stays open for reading: a project's, which others go on writing, or a bundle's.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use observer_engine::history::State;
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::id::{ActId, Digest};
use observer_store::Entry;

use super::history::{Filter, acts_before, newest_among};
use crate::app::audit::{Anchors, Bundle, Verification, VerifiedBundle, verify};
use crate::app::changes::{ChangeSummary, ChangeView};
use crate::app::log::{Ledger, Outline, Projections, Recorded, StoredBlobs};
use crate::app::project::{Error, Project, Result, branch};

pub struct Records {
    source: Source,
}

enum Source {
    Project { project: Project, ledger: Box<Mutex<Ledger>>, outline: Mutex<Option<Outline>> },
    Bundle { bundle: Box<Bundle>, entries: Vec<Entry>, projections: Mutex<Projections> },
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The outline is read when it is first needed, and brought up to date each time after that.
fn with_outline<T>(
    project: &Project,
    kept: &Mutex<Option<Outline>>,
    work: impl FnOnce(&Outline) -> Result<T>,
) -> Result<T> {
    let mut kept = locked(kept);
    let outline = match kept.take() {
        Some(mut outline) => outline.catch_up().map(|()| outline)?,
        None => Outline::of(project)?,
    };
    work(kept.insert(outline))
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
        Ok(Self { source: Source::Project { project: project.clone(), ledger, outline: Mutex::default() } })
    }

    /// A bundle that verifies. Its views are written to `folder`.
    pub fn of_bundle(file: &Path, folder: &Path) -> Result<Self> {
        let bundle = Box::new(Bundle::open(file)?);
        let VerifiedBundle { verification, mut entries, projections } = bundle.verify(&Anchors::default());
        if let Some(finding) = verification.findings.first() {
            return Err(Error::project("bundle-invalid", format!("{finding}. `verify` lists every finding")));
        }
        bundle.write_views(&entries, folder).map_err(|problem| Error::project("bundle-failure", problem))?;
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
        match &self.source {
            Source::Bundle { entries, .. } => newest_among(entries, filter, before, most),
            Source::Project { project, outline, .. } => {
                with_outline(project, outline, |outline| acts_before(outline, filter, before, most))
            }
        }
    }

    pub fn act(&self, id: ActId) -> Result<Recorded> {
        let entry = match &self.source {
            Source::Bundle { entries, .. } => entries.iter().find(|entry| entry.act_id == id.0).cloned(),
            Source::Project { project, outline, .. } => {
                with_outline(project, outline, |outline| outline.starting_with(&id.to_string()))?.pop()
            }
        };
        let entry = entry.ok_or_else(|| Error::project("not-found", format!("this log has no act {}", id.short())))?;
        Recorded::new(entry).map_err(Error::damaged)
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
