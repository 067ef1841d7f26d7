//! Moving a log from a project's own state folder into the store of its git repository.
//!
//! Everything is copied first. The old log goes in one step after that, so a move that is cut off is simply done again.

use std::fs;
use std::path::Path;

use observer_store::{At, BlobStore, Hash, Log, Position, StoreError, files};

use super::merge::append_missing;
use super::recorded::Recorded;
use super::set_aside::SET_ASIDE;
use crate::app::project::{Error, Project, Result, nonce};

const BLOBS_AT_ONCE: usize = 64;

/// It does nothing outside a repository, or once it has been done.
pub(crate) fn move_into_git(project: &Project) -> Result<()> {
    let Some(store) = project.store_in_git().filter(|_| project.has_own_log()) else { return Ok(()) };
    let _one_at_a_time = files::lock(&store.join("move.lock"))?;
    if !project.has_own_log() {
        return Ok(());
    }
    let own = project.state("");
    let old = project.log();
    let _writer = old.lock()?;
    // A damaged log stays where it is.
    old.read(Position::START)?.try_for_each(|frame| frame.map(drop))?;

    let is_first = Log::at(store.join("log")).read(Position::START)?.next().is_none();
    let copied_blobs = copy_blobs(&project.blobs(), &BlobStore::at(store.join("blobs")))?;
    copy_files(&own, store, SET_ASIDE)?;
    if is_first {
        // The entries keep their places, so what is known of the remotes still holds.
        copy_files(&own, store, "sync")?;
    }
    let frames = old.read(Position::START)?.map(|frame| {
        frame?.into_iter().map(|entry| Recorded::new(entry).map_err(Error::damaged)).collect::<Result<Vec<_>>>()
    });
    for act in append_missing(store, frames, |_, _| Ok(()))?.set_aside {
        tracing::warn!("{} {} was set aside in {}, because {}", act.kind, act.id.short(), act.file, act.reason);
    }
    for torn in files::list(&own.join("log"))?.iter().filter_map(|file| file.file_name()?.to_str()) {
        if torn.starts_with("torn-") {
            copy_file(&own.join("log").join(torn), &store.join("log").join(torn))?;
        }
    }

    let old_blobs = project.blobs();
    let moved = own.join(format!("{}{}", files::STAGING_PREFIX, nonce()));
    files::move_durably(&own.join("log"), &moved)?;
    copied_blobs.iter().try_for_each(|digest| old_blobs.remove(*digest))?;
    for folder in [moved, own.join("index"), own.join("cache"), own.join("sync"), own.join(SET_ASIDE)] {
        files::if_present(fs::remove_dir_all(&folder)).at(&folder)?;
    }
    tracing::debug!("the log was moved to {}", store.display());
    Ok(())
}

/// Gives those that it copied. A damaged blob stays behind.
fn copy_blobs(from: &BlobStore, to: &BlobStore) -> Result<Vec<Hash>> {
    let mut copied = Vec::new();
    for digests in Vec::from_iter(from.list()?).chunks(BLOBS_AT_ONCE) {
        let mut contents = Vec::new();
        for digest in digests.iter().copied().map(Hash::from) {
            match from.get(digest) {
                Err(StoreError::DamagedBlob(_)) => continue,
                content => contents.push(content?),
            }
            copied.push(digest);
        }
        to.put_all(&Vec::from_iter(contents.iter().map(Vec::as_slice)))?;
    }
    Ok(copied)
}

fn copy_files(from: &Path, to: &Path, folder: &str) -> Result<()> {
    for file in files::list(&from.join(folder))? {
        copy_file(&file, &to.join(folder).join(file.file_name().unwrap_or_default()))?;
    }
    Ok(())
}

fn copy_file(from: &Path, to: &Path) -> Result<()> {
    Ok(files::replace_durably(to, &fs::read(from).at(from)?)?)
}
