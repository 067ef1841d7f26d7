//! What is in the evidence folder, in a few bytes for each folder, so that a log of any length can be held against it.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use observer_engine::model::artifact::MANIFEST;
use observer_engine::model::id::Digest;
use observer_engine::model::path::{EVIDENCE_DIR, RelativePath};
use observer_engine::model::view::Artifact;
use observer_store::files::{STAGING_PREFIX, if_present, may_exist};
use rayon::prelude::*;

use super::reading::on_disk_threads;
use crate::app::project::Project;

pub(crate) struct ViewInventory<'a> {
    project: &'a Project,
    /// Its key is random, so nobody can prepare two things that it confuses.
    hasher: RandomState,
    /// By the hash of their path.
    folders: HashMap<u64, Folder>,
    /// It met a link or a folder that cannot be read, so a view that it lacks has to be looked up.
    is_partial: AtomicBool,
}

struct Folder {
    /// The hash of its names and their content.
    content: u64,
    has_manifest: bool,
    claimed: AtomicBool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Absent,
    Exact,
    /// The folder exists, and only [`differences`](super::views::differences) can say more.
    Unsure,
}

impl<'a> ViewInventory<'a> {
    /// Views are written after their act, so each one that this finds has its act in the log by then.
    pub fn of(project: &'a Project) -> Self {
        let empty = Self { project, hasher: RandomState::new(), folders: HashMap::new(), is_partial: false.into() };
        let folders = Mutex::new(HashMap::new());
        on_disk_threads(|| empty.walk(EVIDENCE_DIR, &folders));
        Self { folders: folders.into_inner().unwrap_or_else(PoisonError::into_inner), ..empty }
    }

    fn walk(&self, path: &str, found: &Mutex<HashMap<u64, Folder>>) {
        let mut files = Vec::new();
        let mut below = Vec::new();
        let entries = fs::read_dir(self.project.root().join(path)).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let Ok(entries) = if_present(entries) else {
            self.is_partial.store(true, Relaxed);
            return;
        };
        for entry in entries.into_iter().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let kind = entry.file_type().ok();
            self.is_partial.fetch_or(kind.is_none_or(|kind| kind.is_symlink()), Relaxed);
            if kind.is_some_and(|kind| kind.is_dir()) && !name.starts_with(STAGING_PREFIX) {
                below.push(name.as_str().into());
            }
            if !name.starts_with('.') {
                let is_file = kind.is_some_and(|kind| kind.is_file());
                let content = if is_file { fs::read(entry.path()).ok() } else { None };
                files.push((name, content.map(|content| Digest::of(&content))));
            }
        }
        files.sort_unstable();
        let folder = Folder {
            content: self.content(files.iter().map(|(name, digest)| (name.as_str(), *digest))),
            has_manifest: files.iter().any(|(name, _)| name == MANIFEST),
            claimed: false.into(),
        };

        found.lock().unwrap_or_else(PoisonError::into_inner).insert(self.hasher.hash_one(path), folder);
        below.into_par_iter().for_each(|name: Box<str>| self.walk(&format!("{path}/{name}"), found));
    }

    fn content<'n>(&self, files: impl Iterator<Item = (&'n str, Option<Digest>)>) -> u64 {
        files.fold(0, |so_far, file| self.hasher.hash_one((so_far, file)))
    }

    /// A short name for a folder.
    pub fn key(&self, folder: &RelativePath) -> u64 {
        self.hasher.hash_one(folder.as_str())
    }

    /// Notes that an act explains this view's folder, and says what is there.
    pub fn claim(&self, view: &Artifact) -> Presence {
        let Some(folder) = self.folders.get(&self.key(&view.path)) else {
            let was_out_of_sight = self.is_partial.load(Relaxed) || view.path.below(EVIDENCE_DIR).is_none();
            let is_there = was_out_of_sight && may_exist(&self.project.path(&view.path));
            return if is_there { Presence::Unsure } else { Presence::Absent };
        };
        folder.claimed.store(true, Relaxed);
        let content = self.content(view.files.iter().map(|(name, digest)| (name.as_str(), Some(*digest))));
        if content == folder.content { Presence::Exact } else { Presence::Unsure }
    }

    /// How many folders have been claimed, with those of `unsure` that were out of its sight.
    pub fn count<'p>(&self, unsure: impl Iterator<Item = &'p RelativePath>) -> usize {
        let claimed = self.folders.values().filter(|folder| folder.claimed.load(Relaxed)).count();
        claimed + unsure.filter(|folder| !self.folders.contains_key(&self.key(folder))).count()
    }

    /// The folders that look like an artifact, and that no act has claimed.
    pub fn unexplained(&self) -> BTreeSet<RelativePath> {
        let is_stray = |folder: &Folder| folder.has_manifest && !folder.claimed.load(Relaxed);
        if !self.folders.values().any(is_stray) {
            return BTreeSet::new();
        }
        let entries = walkdir::WalkDir::new(self.project.root().join(EVIDENCE_DIR)).into_iter().flatten();
        let paths = entries.filter_map(|entry| self.project.relative(entry.path()));
        paths.filter(|path| self.folders.get(&self.key(path)).is_some_and(is_stray)).collect()
    }
}
