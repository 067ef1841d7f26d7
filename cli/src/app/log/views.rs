//! Writing views to disk, and comparing them with the log. No decision reads one.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use observer_engine::history::{Act, CATALOG, ORIGINAL_CATALOG, catalog};
use observer_engine::model::id::{Digest, Nonce};
use observer_engine::model::path::{EVIDENCE_DIR, RelativePath, STATE_DIR};
use observer_engine::model::view::Artifact;
use observer_store::{Head, StoreError, files};

use super::blobs::StoredBlobs;
use super::projections::Projections;
use crate::app::project::{Project, Result};

/// The views of an act that belong in this working copy. Another clone's `--output` folders do not.
pub(crate) fn local<'a>(act: &'a Act, clone: Option<&Nonce>) -> impl Iterator<Item = Cow<'a, Artifact>> {
    let is_own = Some(&act.clone) == clone;
    act.body.views().filter(move |view| is_own || view.path.below(EVIDENCE_DIR).is_some())
}

/// Creates the folder of a view, unless it is there.
pub(crate) fn show(folder: &Path, view: &Artifact, blobs: &StoredBlobs) -> Result<(), StoreError> {
    match create(folder, view, blobs) {
        Err(StoreError::Io { .. }) if holds_anything(folder) => Ok(()), // Another process was quicker.
        created => created,
    }
}

fn create(folder: &Path, view: &Artifact, blobs: &StoredBlobs) -> Result<(), StoreError> {
    if holds_anything(folder) || view.files.is_empty() {
        return Ok(());
    }
    let contents = view.files.values().map(|digest| blobs.read(digest)).collect::<Result<Vec<_>, _>>()?;
    let names = view.files.keys().map(|name| name.as_str());
    let named: Vec<_> = names.zip(contents.iter().map(Vec::as_slice)).collect();
    files::create_folder(folder, &named)
}

/// Creates a view's folder, or the files that are missing from it. It says whether the folder is new.
pub(crate) fn complete(folder: &Path, view: &Artifact, blobs: &StoredBlobs) -> Result<bool, StoreError> {
    if !holds_anything(folder) {
        create(folder, view, blobs)?;
        return Ok(true);
    }
    for (name, digest) in &view.files {
        let file = folder.join(name.as_str());
        if is_missing(&file) {
            files::replace(&file, &blobs.read(digest)?)?;
        }
    }
    Ok(false)
}

/// Views are not synced, so a power cut can leave one empty. That says no more than an absent one does.
pub(crate) fn is_missing(file: &Path) -> bool {
    !file.exists() || fs::metadata(file).is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0)
}

pub(crate) fn holds_anything(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some())
}

/// How the files in a view's folder differ from the log. A file that is missing is no difference.
pub(crate) fn differences(folder: &Path, view: &Artifact) -> Vec<String> {
    let names: BTreeSet<_> = match files::list(folder) {
        Ok(files) => files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy().into_owned())).collect(),
        Err(problem) => return vec![problem.to_string()],
    };
    let difference = |name: &String| match view.file(name) {
        Some(_) if is_missing(&folder.join(name)) => None,
        Some(digest) if fs::read(folder.join(name)).is_ok_and(|content| Digest::of(&content) == digest) => None,
        Some(_) => Some(format!("{}/{name} differs from the log", view.path)),
        None => Some(format!("{}/{name} is not in the log", view.path)),
    };
    // File managers leave hidden files wherever they look.
    names.iter().filter(|name| !name.starts_with('.')).filter_map(difference).collect()
}

pub(crate) fn empty_catalog() -> Vec<u8> {
    catalog(Projections::default().state())
}

pub(crate) fn write_catalog(project: &Project, catalog: &[u8]) -> Result<()> {
    Ok(files::replace(&project.state(CATALOG), catalog)?)
}

/// Says which entry the catalog is of, since other working trees add to the same log.
const CATALOG_HEAD: &str = "catalog.head";

pub(super) fn note_catalog_head(project: &Project, head: Head) -> Result<()> {
    if project.store_in_git().is_some() {
        files::replace(&project.state(CATALOG_HEAD), head.to_string().as_bytes())?;
    }
    Ok(())
}

/// Whether another working tree has added to the log since this one wrote its catalog.
pub(crate) fn catalog_is_behind(project: &Project, head: Head) -> bool {
    let shares_its_log = project.store_in_git().is_some() && !project.has_own_log();
    shares_its_log && fs::read_to_string(project.state(CATALOG_HEAD)).ok() != Some(head.to_string())
}

/// Removes the catalog before an append, so that a crash leaves it missing and never stale.
///
/// One that has entries although the log is empty came from my-frontend-observer, and is kept.
pub(crate) fn withdraw_catalog(project: &Project, log_is_empty: bool) -> Result<()> {
    let path = project.state(CATALOG);
    let is_foreign = |content: &Vec<u8>| !content.is_empty() && *content != empty_catalog();
    if log_is_empty && let Some(foreign) = files::read_if_present(&path)?.filter(is_foreign) {
        files::replace_durably(&project.state(ORIGINAL_CATALOG), &foreign)?;
        tracing::warn!(
            "{CATALOG} was not made from this log; it is kept as {ORIGINAL_CATALOG}, which `import .` reads"
        );
    }
    Ok(files::remove_durably(&path)?)
}

/// Moves a folder that the log does not explain out of the way, and says so. Nothing is deleted.
pub(crate) fn set_aside(project: &Project, folder: &RelativePath, run: &Nonce) -> Result<String, StoreError> {
    let place = format!("set-aside/{run:.8}/{}", folder.below(STATE_DIR).unwrap_or(folder.as_str()));
    files::move_durably(&project.path(folder), &project.state(&place))?;
    Ok(format!("{folder} did not match the log, and was moved to {STATE_DIR}/{place}"))
}

/// Where a view goes in a copy of them all. `--output` folders go under `outputs/`.
pub(crate) fn exported(folder: &RelativePath) -> String {
    folder.below(STATE_DIR).map_or_else(|| format!("outputs/{folder}"), String::from)
}
