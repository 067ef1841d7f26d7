//! Writing views to disk, and comparing them with the log. No decision reads one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use observer_engine::artifact::MANIFEST;
use observer_engine::history::{Act, Artifact, CATALOG, ORIGINAL_CATALOG, State, catalog};
use observer_engine::id::{Digest, Nonce};
use observer_engine::path::{EVIDENCE_DIR, RelativePath, STATE_DIR};
use observer_store::{At, StoreError, files};

use super::ledger::{Blobs, Projections};
use super::{Project, Result};

/// The views of an act that belong in this working copy. Another clone's `--output` folders do not.
pub(crate) fn local(act: &Act, clone: Option<&Nonce>) -> Vec<Artifact> {
    let mut views = act.body.views();
    views.retain(|view| view.path.below(EVIDENCE_DIR).is_some() || Some(&act.clone) == clone);
    views
}

/// Creates the folder of a view, unless it is there.
pub(crate) fn show(folder: &Path, view: &Artifact, blobs: &Blobs) -> Result<()> {
    match create(folder, view, blobs) {
        Err(StoreError::Io { .. }) if holds_anything(folder) => Ok(()), // Another process was quicker.
        created => Ok(created?),
    }
}

pub(crate) fn create(folder: &Path, view: &Artifact, blobs: &Blobs) -> Result<(), StoreError> {
    if holds_anything(folder) {
        return Ok(());
    }
    let contents = view.files.values().map(|digest| blobs.0.get(digest.0.into())).collect::<Result<Vec<_>, _>>()?;
    files::create_folder(
        folder,
        &view
            .files
            .keys()
            .zip(&contents)
            .map(|(name, content)| (name.as_str(), content.as_slice()))
            .collect::<Vec<_>>(),
    )
}

pub(crate) fn holds_anything(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}

/// How the files in a view's folder differ from the log. A file that is missing is no difference.
pub(crate) fn differences(folder: &Path, view: &Artifact) -> Vec<String> {
    let names: BTreeSet<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|file| file.file_name().to_string_lossy().into_owned())
        .collect();
    let difference = |name: &String| match view.file(name) {
        Some(digest) if fs::read(folder.join(name)).is_ok_and(|content| Digest::of(&content) == digest) => None,
        Some(_) => Some(format!("{}/{name} differs from the log", view.path)),
        None => Some(format!("{}/{name} is not in the log", view.path)),
    };
    // File managers leave hidden files wherever they look.
    names.iter().filter(|name| !name.starts_with('.')).filter_map(difference).collect()
}

/// Every folder under `evidence/` that looks like an artifact.
pub(crate) fn on_disk(project: &Project) -> BTreeSet<RelativePath> {
    let finished = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with(files::STAGING_PREFIX);
    let entries = walkdir::WalkDir::new(project.root().join(EVIDENCE_DIR)).into_iter().filter_entry(finished).flatten();
    entries
        .filter(|entry| entry.file_name() == MANIFEST)
        .filter_map(|entry| project.relative(entry.path().parent()?))
        .collect()
}

pub(crate) fn empty_catalog() -> Vec<u8> {
    catalog(State(&Projections::default()))
}

pub(crate) fn write_catalog(project: &Project, catalog: &[u8]) -> Result<()> {
    Ok(files::replace(&project.state(CATALOG), catalog)?)
}

/// Removes the catalog before an append, so that a crash leaves it missing and never stale.
///
/// One that has entries although the log is empty came from my-frontend-observer, and is kept.
pub(crate) fn withdraw_catalog(project: &Project, log_is_empty: bool) -> Result<()> {
    let path = project.state(CATALOG);
    if log_is_empty && let Some(foreign) = files::read_if_present(&path)?.filter(|content| *content != empty_catalog())
    {
        files::replace_durably(&project.state(ORIGINAL_CATALOG), &foreign)?;
        tracing::warn!(
            "{CATALOG} was not made from this log; it is kept as {ORIGINAL_CATALOG}, which `import .` reads"
        );
    }
    Ok(files::if_present(fs::remove_file(&path)).map(drop).at(&path)?)
}

/// Moves a folder that the log does not explain out of the way, and says so. Nothing is deleted.
pub(crate) fn set_aside(project: &Project, folder: &RelativePath, run: &Nonce) -> Result<String> {
    let place = format!("set-aside/{run:.8}/{}", folder.below(STATE_DIR).unwrap_or(folder.as_str()));
    let destination = project.state(&place);
    destination
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::rename(project.path(folder), &destination))
        .at(&destination)?;
    Ok(format!("{folder} did not match the log, and was moved to {STATE_DIR}/{place}"))
}

/// Where a view goes in a copy of them all. `--output` folders go under `outputs/`.
pub(crate) fn exported(folder: &RelativePath) -> String {
    folder.below(STATE_DIR).map_or_else(|| format!("outputs/{folder}"), String::from)
}
