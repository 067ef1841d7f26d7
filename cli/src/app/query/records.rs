//! A log that stays open for reading: a project's, which others go on writing, or a bundle's.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use observer_engine::history::change::Change;
use observer_engine::history::{LastCheck, State};
use observer_engine::judge::report::{Finding, Report};
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::{NonEmpty, quoted};
use observer_engine::model::id::{ActId, Digest};
use observer_store::{Entry, Position};

use super::history::{Filter, acts_before, newest_among};
use super::paging::{Page, Paging};
use crate::app::audit::{Anchors, Bundle, Verification, VerifiedBundle, verify};
use crate::app::changes::{ChangeSummary, ChangeView};
use crate::app::log::{Ledger, Outline, Projections, Recorded, StoredBlobs};
use crate::app::project::{Error, Project, Result, branch};

pub struct Records {
    source: Source,
    /// The result that was read last. Each scene of a review needs it.
    explained: Mutex<Option<(Digest, Arc<Explained>)>>,
    chain: Mutex<ChainReading>,
}

/// A check's result, with its findings grouped.
pub(super) struct Explained {
    pub report: Report,
    pub findings: Vec<Finding>,
}

/// What was wrong with the log when its file had this length and time.
#[derive(Default)]
struct ChainReading {
    extent: Option<(u64, u128)>,
    damage: Option<String>,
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
        Ok(Self::of(Source::Project { project: project.clone(), ledger, outline: Mutex::default() }))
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
        Ok(Self::of(Source::Bundle { bundle, entries, projections: projections.into() }))
    }

    fn of(source: Source) -> Self {
        Self { source, explained: Mutex::default(), chain: Mutex::default() }
    }

    /// Reads what most screens need, so that it is ready when one asks. That screen then reports any failure.
    pub fn warm_up(&self) {
        let Source::Project { project, outline, .. } = &self.source else { return };
        let _ = with_outline(project, outline, |_| Ok(()));
        if let Ok(Some(last)) = self.last_check_as_logged() {
            self.explained(last.body.report);
        }
    }

    /// This working copy's last check on this branch, without the captures of its untouched scenes.
    pub fn last_check_as_logged(&self) -> Result<Option<LastCheck>> {
        let Some(clone) = self.project().map(Project::clone_id).transpose()?.flatten() else { return Ok(None) };
        let branch = self.branch();
        self.read(|state| state.last_check_as_logged(&clone, &branch))
    }

    /// Nothing, if the result cannot be read.
    pub(super) fn explained(&self, report: Digest) -> Option<Arc<Explained>> {
        let mut last = locked(&self.explained);
        // A blob that has been withdrawn must not be shown from memory.
        self.get(&report).ok()?;
        if last.as_ref().is_none_or(|(digest, _)| *digest != report) {
            let read = Report::read(&report, self).ok()?;
            *last = Some((report, Arc::new(Explained { findings: read.findings(), report: read })));
        }
        last.as_ref().map(|(_, explained)| explained.clone())
    }

    /// Where the chain breaks. The whole log is read again each time that its file has been written.
    pub fn damage(&self) -> Option<String> {
        let log = self.project()?.log();
        let mut chain = locked(&self.chain);
        if chain.extent != log.extent() {
            chain.extent = log.extent();
            let read = log.read(Position::START).and_then(|mut frames| frames.try_for_each(|frame| frame.map(drop)));
            chain.damage = read.err().map(|problem| problem.to_string());
        }
        chain.damage.clone()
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

    /// The act whose id starts with `typed`.
    pub fn act(&self, typed: &str) -> Result<Recorded> {
        let digits = typed.trim().to_lowercase();
        let mut found = match &self.source {
            Source::Bundle { entries, .. } => {
                entries.iter().filter(|entry| ActId(entry.act_id).to_string().starts_with(&digits)).cloned().collect()
            }
            Source::Project { project, outline, .. } => {
                with_outline(project, outline, |outline| outline.starting_with(&digits))?
            }
        };
        match (found.pop(), found.is_empty()) {
            (Some(entry), true) => Recorded::new(entry).map_err(Error::damaged),
            (Some(_), false) => Err(Error::project("not-found", "several acts' ids start so; give more digits")),
            (None, _) => Err(Error::project("not-found", format!("this log has no act {}", quoted(typed)))),
        }
    }

    /// Newest first.
    pub fn changes(&self, paging: Paging) -> Result<Page<ChangeSummary>> {
        let branch = self.branch();
        self.read(|state| {
            let numbers = paging.of((0..state.change_count()).rev().collect());
            numbers.filter_map(|number| Some(ChangeSummary::new(state, &state.nth_change(number)?, &branch)))
        })
    }

    /// The change whose id starts with `typed`, or else the newest whose title has it.
    pub fn find_change(&self, typed: &str) -> Result<Change> {
        let (branch, words) = (self.branch(), typed.trim().to_lowercase());
        let found = self.read(|state| {
            let mut newest_first = (0..state.change_count()).rev().filter_map(|number| state.nth_change(number));
            let by_id = state.find_change(Some(&words), &branch).ok();
            by_id.or_else(|| newest_first.find(|change| change.title.as_str().to_lowercase().contains(&words)))
        })?;
        let problem =
            || Error::project("change-not-found", format!("no change has {} as its id or title", quoted(typed)));
        found.ok_or_else(problem)
    }

    /// A change, and the other one that is active on this branch.
    pub fn change(&self, which: &str) -> Result<(ChangeView, Option<ChangeSummary>)> {
        let (branch, change) = (self.branch(), self.find_change(which)?);
        self.read(|state| {
            let other = state.active(&branch).filter(|other| other.id() != change.id());
            (ChangeView::new(state, &change, &branch), other.map(|other| ChangeSummary::new(state, &other, &branch)))
        })
    }
}
