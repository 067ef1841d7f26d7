//! `replay` and `export`: making the views again from the log alone.
//!
//! Each reads the log twice: to learn which act has the last word on each folder, and then to write that folder. So
//! neither holds the views in memory, and neither writes anything from a log that is damaged.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::path::Path;

use observer_engine::history::{Act, Artifact, CATALOG, catalog};
use observer_engine::id::Digest;
use observer_engine::project::Lock;
use observer_store::{Position, StoreError, files};

use super::environment::{branch, nonce};
use super::history::rebuild;
use super::ledger::{Blobs, Ledger};
use super::reading::read_ahead;
use super::survey::{Presence, Survey};
use super::{Error, Point, Project, Recorded, Result, views};

/// How many acts were folded, and how many views came of them.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub acts: u64,
    /// The views that were not there.
    pub views: usize,
    pub notes: Vec<String>,
}

/// Rebuilds the index, the views and a missing lock file. What differs from the log is set aside, never deleted.
pub fn replay(project: &Project) -> Result<Written> {
    let (survey, clone, mut plan) = (Survey::of(project), project.clone_id()?, Plan::new(project)?);
    let mut ledger = Ledger::rebuilt(project, |recorded| {
        for view in views::local(&recorded.act, clone.as_ref()) {
            plan.note(recorded, &view, survey.claim(&view));
        }
    })?;
    let (aside, mut written) = (nonce(), Written { acts: ledger.position().head.seq, ..Written::default() });
    for folder in survey.unexplained().iter().rev() {
        written.notes.push(views::set_aside(project, folder, &aside)?);
    }
    drop(survey);
    let created = plan.carry_out(&mut written, |view, blobs, notes| {
        let folder = project.path(&view.path);
        if !views::differences(&folder, view).is_empty() {
            notes.push(views::set_aside(project, &view.path, &aside)?);
        }
        views::complete(&folder, view, blobs)
    });

    if written.acts == 0 {
        views::withdraw_catalog(project, true)?;
    }
    ledger.refresh_catalog()?;
    let guard = project.guard()?;
    if let (None, Some(id)) = (project.lock()?, ledger.read(|state| state.project())?) {
        let branch = branch(project.root());
        guard.write_lock(&Lock { project: id, baselines: ledger.read(|state| state.baselines(&branch))? })?;
        written.notes.push(format!("the lock file was restored from the latest approvals on branch {branch}"));
    }
    created.map(|()| written)
}

/// Writes the views as they were at a point into an empty folder.
pub fn export(project: &Project, into: &Path, at: Option<&Point>) -> Result<Written> {
    if views::holds_anything(into) || into.is_file() {
        return Err(Error::project(
            "export-target-exists",
            format!("{} is not an empty folder; name a new one", into.display()),
        ));
    }
    let (mut written, mut plan) = (Written::default(), Plan::new(project)?);
    let projections = rebuild(project, at, |recorded| {
        written.acts = recorded.seq;
        recorded.act.body.views().for_each(|view| plan.note(recorded, &view, Presence::Absent));
    })?;
    files::replace(&into.join(CATALOG), &catalog(projections.state()))?;
    let place = |view: &Artifact| into.join(views::exported(&view.path));
    plan.carry_out(&mut written, |view, blobs, _| views::complete(&place(view), view, blobs)).map(|()| written)
}

/// Which views to write.
struct Plan<'a> {
    project: &'a Project,
    /// The [prefixes](Digest::prefix) of the blobs that are stored.
    stored: HashSet<u64>,
    /// For each folder that needs work, the last entry that shows something there.
    last_word: HashMap<u64, u64>,
    /// The views of plain checks whose blobs are gone.
    dropped: usize,
}

impl<'a> Plan<'a> {
    fn new(project: &'a Project) -> Result<Self> {
        let stored = project.blobs().list()?.into_iter().map(|digest| Digest(digest).prefix()).collect();
        Ok(Self { project, stored, last_word: HashMap::new(), dropped: 0 })
    }

    fn note(&mut self, recorded: &Recorded, view: &Artifact, presence: Presence) {
        let is_gone = || !recorded.act.body.pins() && view.files.values().any(|it| !self.stored.contains(&it.prefix()));
        match presence {
            Presence::Absent if is_gone() => self.dropped += 1,
            Presence::Exact => drop(self.last_word.remove(&self.key(view))),
            _ => drop(self.last_word.insert(self.key(view), recorded.seq)),
        }
    }

    fn key(&self, view: &Artifact) -> u64 {
        self.last_word.hasher().hash_one(&view.path)
    }

    /// Writes all that it can, and then reports the first view that it could not. `write` says whether it made one.
    fn carry_out(
        mut self,
        written: &mut Written,
        write: impl Fn(&Artifact, &Blobs, &mut Vec<String>) -> Result<bool, StoreError> + Sync,
    ) -> Result<()> {
        let (blobs, mut first_problem, mut dropped) =
            (Blobs(self.project.blobs()), None, std::mem::take(&mut self.dropped));
        let wanted: HashSet<_> = self.last_word.values().copied().collect();
        let write_own = |entry: observer_store::Entry| {
            let (seq, mut notes) = (entry.seq, Vec::new());
            let body = wanted.contains(&seq).then(|| Act::parse(&entry.act).ok()).flatten()?.body;
            let own = body.views().filter(|view| self.last_word.get(&self.key(view)) == Some(&seq));
            Some((body.pins(), own.map(|view| write(&view, &blobs, &mut notes)).collect::<Vec<_>>(), notes))
        };
        let until = wanted.iter().copied().max().unwrap_or(0);
        read_ahead(&mut self.project.log().read(Position::START)?, until, write_own, |own, _| {
            if let Some((pinned, outcomes, notes)) = own {
                written.notes.extend(notes);
                for outcome in outcomes {
                    match outcome {
                        Ok(is_new) => written.views += usize::from(is_new),
                        Err(StoreError::MissingBlob(_)) if !pinned => dropped += 1,
                        Err(problem) => drop(first_problem.get_or_insert(problem)),
                    }
                }
            }
            Ok::<_, StoreError>(())
        })?;
        written.notes.extend(
            (dropped > 0).then(|| format!("{dropped} views of checks were left out, because their blobs are gone")),
        );
        first_problem.map_or(Ok(()), |problem| Err(problem.into()))
    }
}
