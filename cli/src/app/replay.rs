//! `replay` and `export`: making the views again from the log alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use observer_engine::history::{Artifact, CATALOG, State, catalog};

use observer_engine::path::RelativePath;
use observer_engine::project::Lock;
use observer_store::{At, StoreError, files};

use super::environment::{branch, nonce};
use super::history::rebuild;
use super::ledger::{Blobs, Ledger};
use super::{Error, Point, Project, Result, views};

#[derive(Clone, Debug, Default)]
pub struct Written {
    pub acts: u64,
    /// The views that were not there.
    pub views: usize,
    pub notes: Vec<String>,
}

/// The latest view of each folder, and whether an act pins its blobs.
type Views = BTreeMap<RelativePath, (Artifact, bool)>;

/// Rebuilds the index, the views and a missing lock file. What differs from the log is set aside, never deleted.
pub fn replay(project: &Project) -> Result<Written> {
    let (mut written, mut strays, clone) = (Written::default(), views::on_disk(project), project.clone_id());
    let mut all = Views::new();
    let projections = rebuild(project, None, |recorded| {
        written.acts = recorded.seq;
        all.extend(
            views::local(&recorded.act, clone.as_ref())
                .into_iter()
                .map(|view| (view.path.clone(), (view, recorded.act.body.pins()))),
        );
    })?;
    let (aside, blobs) = (nonce(), Blobs(project.blobs()));
    strays.retain(|folder| !all.contains_key(folder));
    for (folder, (view, _)) in &all {
        let path = project.path(folder);
        if !views::differences(&path, view).is_empty() {
            strays.insert(folder.clone());
        } else if views::holds_anything(&path) {
            for (name, digest) in view.files.iter().filter(|(name, _)| !path.join(name.as_str()).exists()) {
                files::replace(&path.join(name.as_str()), &blobs.0.get(digest.0.into())?)?;
            }
        }
    }
    for folder in strays.iter().rev() {
        written.notes.push(views::set_aside(project, folder, &aside)?);
    }
    let created = create_all(&all, &blobs, |folder| project.path(folder), &mut written);

    let index = project.state("index");
    files::if_present(fs::remove_dir_all(&index)).at(&index)?;
    if written.acts == 0 {
        views::withdraw_catalog(project, true)?;
    }
    Ledger::open(project)?.refresh_catalog()?;
    let (state, guard) = (State(&projections), project.guard()?);
    if let (None, Some(id)) = (project.lock()?, state.project()) {
        let branch = branch(project.root());
        guard.write_lock(&Lock { project: id, baselines: state.baselines(&branch) })?;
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
    let (mut written, mut all) = (Written::default(), Views::new());
    let projections = rebuild(project, at, |recorded| {
        written.acts = recorded.seq;
        all.extend(
            recorded.act.body.views().into_iter().map(|view| (view.path.clone(), (view, recorded.act.body.pins()))),
        );
    })?;
    files::replace(&into.join(CATALOG), &catalog(State(&projections)))?;
    let place = |folder: &RelativePath| into.join(views::exported(folder));
    create_all(&all, &Blobs(project.blobs()), place, &mut written).map(|()| written)
}

/// Creates all that it can, and then reports the first view that it could not.
fn create_all(
    all: &Views,
    blobs: &Blobs,
    place: impl Fn(&RelativePath) -> std::path::PathBuf,
    written: &mut Written,
) -> Result<()> {
    let (mut dropped, mut first_problem) = (0, None);
    for (folder, (view, pinned)) in
        all.iter().map(|(folder, view)| (place(folder), view)).filter(|(folder, _)| !views::holds_anything(folder))
    {
        match views::create(&folder, view, blobs) {
            Ok(()) => written.views += 1,
            Err(StoreError::MissingBlob(_)) if !pinned => dropped += 1,
            Err(problem) => first_problem = first_problem.or(Some(problem)),
        }
    }
    written.notes.extend(
        (dropped > 0).then(|| format!("{dropped} views of checks were left out, because their blobs are gone")),
    );
    first_problem.map_or(Ok(()), |problem| Err(problem.into()))
}
