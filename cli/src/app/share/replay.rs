//! `replay` and `export`: making the views again from the log alone.
//!
//! Each reads the log twice: to learn which act has the last word on each folder, and then to write that folder. So
//! neither holds the views in memory, and neither writes anything from a log that is damaged.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::path::Path;

use observer_engine::history::{Act, CATALOG, catalog};
use observer_engine::model::id::Digest;
use observer_engine::model::project::Lock;
use observer_engine::model::view::Artifact;
use observer_store::{At, Entry, Position, StoreError, files};

use crate::app::log::{
    Ledger, Point, Presence, Recorded, StoredBlobs, ViewInventory, move_into_git, read_ahead, rebuild, views,
};
use crate::app::project::{Error, Project, Result, branch, nonce};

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
    move_into_git(project)?;
    let cache = project.stored("cache");
    files::if_present(std::fs::remove_dir_all(&cache)).at(&cache)?;
    let views_on_disk = ViewInventory::of(project);
    let clone = project.clone_id()?;
    let mut plan = ViewPlan::new(project)?;
    let mut ledger = Ledger::rebuilt(project, |recorded| {
        for view in views::local(&recorded.act, clone.as_ref()) {
            plan.note(recorded, &view, views_on_disk.claim(&view));
        }
    })?;
    let aside = nonce();
    let mut written = Written { acts: ledger.position().head.seq, ..Written::default() };
    for folder in views_on_disk.unexplained().iter().rev() {
        written.notes.push(views::set_aside(project, folder, &aside)?);
    }
    drop(views_on_disk);
    let withdrawn = ledger.read(|state| state.withdrawn())?;
    let created = plan.carry_out(&mut written, |view, blobs, notes| {
        let folder = project.path(&view.path);
        if !views::differences(&folder, view).is_empty() {
            notes.push(views::set_aside(project, &view.path, &aside)?);
        }
        views::complete(&folder, &view.without(&withdrawn), blobs)
    });

    if written.acts == 0 {
        views::withdraw_catalog(project, true)?;
    }
    ledger.refresh_catalog()?;
    let guard = project.guard()?;
    if project.lock()?.is_none()
        && let Some(id) = ledger.read(|state| state.project())?
    {
        let branch = branch(project.root());
        guard.write_lock(&ledger.read(|state| Lock::latest(id.clone(), state, &branch))?)?;
        written.notes.push(format!("the lock file was restored from the latest approvals on branch {branch}"));
    }
    created?;
    Ok(written)
}

/// Writes the views as they were at a point into an empty folder.
pub fn export(project: &Project, into: &Path, at: Option<&Point>) -> Result<Written> {
    if views::holds_anything(into) || into.is_file() {
        return Err(Error::project(
            "export-target-exists",
            format!("{} is not an empty folder; name a new one", into.display()),
        ));
    }
    let mut written = Written::default();
    let mut plan = ViewPlan::new(project)?;
    let projections = rebuild(project, at, |recorded| {
        written.acts = recorded.seq;
        for view in recorded.act.body.views() {
            plan.note(recorded, &view, Presence::Absent);
        }
    })?;
    files::replace(&into.join(CATALOG), &catalog(projections.state()))?;
    let place = |view: &Artifact| into.join(views::exported(&view.path));
    let withdrawn = Ledger::open(project)?.read(|state| state.withdrawn())?;
    plan.carry_out(&mut written, |view, blobs, _| views::complete(&place(view), &view.without(&withdrawn), blobs))?;
    Ok(written)
}

/// What came of writing the views of one act.
struct ViewsOfAct {
    is_pinned: bool,
    /// For each view, whether its folder is new.
    outcomes: Vec<Result<bool, StoreError>>,
    notes: Vec<String>,
}

/// Which views to write.
struct ViewPlan<'a> {
    project: &'a Project,
    /// The [prefixes](Digest::prefix) of the blobs that are stored.
    stored: HashSet<u64>,
    /// For each folder that needs work, the last entry that shows something there.
    last_word: HashMap<u64, u64>,
    /// The views of plain checks whose blobs are gone.
    dropped: usize,
}

impl<'a> ViewPlan<'a> {
    fn new(project: &'a Project) -> Result<Self> {
        let stored = project.blobs().list()?.into_iter().map(|digest| Digest(digest).prefix()).collect();
        Ok(Self { project, stored, last_word: HashMap::new(), dropped: 0 })
    }

    fn note(&mut self, recorded: &Recorded, view: &Artifact, presence: Presence) {
        let is_gone =
            || !recorded.act.body.pins() && view.files.values().any(|digest| !self.stored.contains(&digest.prefix()));
        match presence {
            Presence::Absent if is_gone() => self.dropped += 1,
            Presence::Exact => {
                self.last_word.remove(&self.key(view));
            }
            Presence::Absent | Presence::Unsure => {
                self.last_word.insert(self.key(view), recorded.seq);
            }
        }
    }

    fn key(&self, view: &Artifact) -> u64 {
        self.last_word.hasher().hash_one(&view.path)
    }

    /// Writes all that it can, and then reports the first view that it could not. `write` says whether it made one.
    fn carry_out(
        self,
        written: &mut Written,
        write: impl Fn(&Artifact, &StoredBlobs, &mut Vec<String>) -> Result<bool, StoreError> + Sync,
    ) -> Result<()> {
        let blobs = StoredBlobs::of(self.project);
        let wanted: HashSet<_> = self.last_word.values().copied().collect();
        let write_own = |entry: Entry| {
            if !wanted.contains(&entry.seq) {
                return None;
            }
            let body = Act::parse(&entry.act).ok()?.body;
            let mut notes = Vec::new();
            let own = body.views().filter(|view| self.last_word.get(&self.key(view)) == Some(&entry.seq));
            let outcomes = own.map(|view| write(&view, &blobs, &mut notes)).collect();
            Some(ViewsOfAct { is_pinned: body.pins(), outcomes, notes })
        };
        let mut dropped = self.dropped;
        let mut first_problem = None;
        let until = wanted.iter().copied().max().unwrap_or(0);
        read_ahead(&mut self.project.log().read(Position::START)?, until, write_own, |own, _| {
            if let Some(ViewsOfAct { is_pinned, outcomes, notes }) = own {
                written.notes.extend(notes);
                for outcome in outcomes {
                    match outcome {
                        Ok(is_new) => written.views += usize::from(is_new),
                        Err(StoreError::MissingBlob(_)) if !is_pinned => dropped += 1,
                        Err(problem) => {
                            first_problem.get_or_insert(problem);
                        }
                    }
                }
            }
            Ok::<_, StoreError>(())
        })?;
        if dropped > 0 {
            written.notes.push(format!("{dropped} views of checks were left out, because their blobs are gone"));
        }
        match first_problem {
            Some(problem) => Err(problem.into()),
            None => Ok(()),
        }
    }
}
