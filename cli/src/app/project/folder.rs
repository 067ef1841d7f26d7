//! A project's folder and the files in it.

use std::fs::File;
use std::path::{Path, PathBuf};

use observer_engine::model::id::Nonce;
use observer_engine::model::path::{RelativePath, STATE_DIR};
use observer_engine::model::project::{CONFIG_FILE, Config, LOCK_FILE, Lock};
use observer_store::files::may_exist;
use observer_store::git::Checkout;
use observer_store::{BlobStore, Log, StoreError, files};

use super::environment::nonce;
use super::error::{Error, Result};
use super::input::{read_bounded, read_document};
use super::store_place::store_in_git;

/// A folder with a config. It holds nothing open, so each call sees the files as they are then.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    /// The working tree that it is in, and its store in that repository.
    in_git: Option<(Checkout, PathBuf)>,
}

impl Project {
    /// The project in `start` or the nearest folder above it.
    pub fn find(start: &Path) -> Result<Self> {
        Self::around(start).ok_or_else(|| {
            Error::project(
                "project-not-initialized",
                format!("there is no {CONFIG_FILE} here or above; run `frontend-observer init --url <url>`"),
            )
        })
    }

    pub(crate) fn around(start: &Path) -> Option<Self> {
        start.canonicalize().ok()?.ancestors().find(|folder| may_exist(&folder.join(CONFIG_FILE))).map(Self::at)
    }

    pub(crate) fn at(root: &Path) -> Self {
        let outside_git = Self { root: root.into(), in_git: None };
        let Some(checkout) = Checkout::around(root) else { return outside_git };
        let store = store_in_git(&checkout, root, || Some(outside_git.lock().ok()??.project));
        Self { in_git: Some((checkout, store)), ..outside_git }
    }

    /// The folder of the config, without links.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path that an act names is on this machine.
    pub fn path(&self, relative: &RelativePath) -> PathBuf {
        self.root.join(relative.as_str())
    }

    /// The name that acts know `path` by, if it lies in the project. It must be free of links and `..`.
    pub(crate) fn relative(&self, path: &Path) -> Option<RelativePath> {
        path.strip_prefix(&self.root).ok()?.components().collect::<PathBuf>().to_str()?.parse().ok()
    }

    /// A file or a folder in the state folder, which is this working copy's own.
    pub(crate) fn state(&self, name: &str) -> PathBuf {
        self.root.join(STATE_DIR).join(name)
    }

    /// A file or a folder in the store, which holds the log. That is the state folder, until the log is in git's.
    pub(crate) fn stored(&self, name: &str) -> PathBuf {
        match self.store_in_git() {
            Some(store) if !self.has_own_log() => store.join(name),
            _ => self.state(name),
        }
    }

    /// The store that all working trees of its repository share.
    pub(crate) fn store_in_git(&self) -> Option<&Path> {
        self.in_git.as_ref().map(|(_, store)| store.as_path())
    }

    /// Whether the state folder holds a log. In doubt, no new one is begun there beside the one in git's folder.
    pub(crate) fn has_own_log(&self) -> bool {
        let has_shared_log = || self.store_in_git().is_some_and(|store| store.join("log").exists());
        self.state("log").try_exists().unwrap_or_else(|_| !has_shared_log())
    }

    /// The same folder in each working tree of its repository.
    pub(crate) fn working_copies(&self) -> Vec<Self> {
        let Some((checkout, _)) = &self.in_git else { return vec![self.clone()] };
        let folder = self.root.strip_prefix(&checkout.top).unwrap_or(&self.root);
        checkout.all_tops().into_iter().map(|top| Self::at(&top.join(folder))).collect()
    }

    pub(crate) fn log(&self) -> Log {
        Log::at(self.stored("log"))
    }

    pub(crate) fn blobs(&self) -> BlobStore {
        BlobStore::at(self.stored("blobs"))
    }

    /// Reads and validates the config.
    pub fn config(&self) -> Result<Config> {
        let config = read_document(&self.root.join(CONFIG_FILE))
            .and_then(|document| Config::read(&document).map_err(|error| error.to_string()));
        config.map_err(|problem| Error::project("project-config-invalid", format!("{CONFIG_FILE}: {problem}")))
    }

    /// A file that the config names. No link may lead out of the project.
    pub(crate) fn read_inside(&self, relative: &RelativePath) -> Result<Vec<u8>, String> {
        let path = self.path(relative);
        if path.canonicalize().is_ok_and(|real| !real.starts_with(&self.root)) {
            return Err(format!("{relative}: a link leads out of the project; copy the file into it"));
        }
        read_bounded(&path).map_err(|problem| format!("{relative}: {problem}"))
    }

    /// Reads the lock file, if there is one.
    pub fn lock(&self) -> Result<Option<Lock>> {
        let path = self.root.join(LOCK_FILE);
        if !may_exist(&path) {
            return Ok(None);
        }
        let invalid = |problem: String| Error::project("project-lock-invalid", problem);
        let bytes = read_bounded(&path).map_err(|problem| invalid(format!("{LOCK_FILE}: {problem}")))?;
        let lock = Lock::parse(&bytes).map_err(|error| invalid(error.to_string()))?;
        Ok(Some(lock))
    }

    /// It changes with each act, and when the config or the lock file is written.
    pub(crate) fn pulse(&self) -> String {
        let written = [CONFIG_FILE, LOCK_FILE]
            .map(|name| self.root.join(name).metadata().and_then(|about| about.modified()).ok());
        let all = format!("{written:?} {:?} {:?}", std::fs::read(self.stored("log/head")).ok(), self.log().extent());
        observer_engine::model::id::Digest::of(all.as_bytes()).short()
    }

    /// Keeps other processes from changing the config, the lock file or the clone's id, until it is dropped.
    pub(crate) fn guard(&self) -> Result<Guard<'_>> {
        Ok(Guard { project: self, _file: files::lock(&self.state("guard"))? })
    }

    /// Tells this working copy's checks from those of others that share the log.
    pub(crate) fn clone_id(&self) -> Result<Option<Nonce>, StoreError> {
        let stored = files::read_if_present(&self.state("clone"))?;
        Ok(stored.and_then(|bytes| String::from_utf8_lossy(&bytes).trim().parse().ok()))
    }
}

/// The right to write the config, the lock file and the clone's id.
pub(crate) struct Guard<'a> {
    project: &'a Project,
    _file: File,
}

impl Guard<'_> {
    pub fn write_lock(&self, lock: &Lock) -> Result<()> {
        Ok(files::replace_durably(&self.project.root.join(LOCK_FILE), lock.to_string().as_bytes())?)
    }

    pub fn write_config(&self, config: &Config) -> Result<()> {
        Ok(files::replace_durably(&self.project.root.join(CONFIG_FILE), &config.to_json())?)
    }

    /// The project's id, which is made up if neither the lock file nor the log has one.
    pub fn project_id(&self, logged: Option<Nonce>) -> Result<Nonce> {
        if let Some(known) = self.project.lock()?.map(|lock| lock.project).or(logged) {
            return Ok(known);
        }
        let lock = Lock::new(nonce());
        self.write_lock(&lock)?;
        Ok(lock.project)
    }

    pub fn clone_id(&self) -> Result<Nonce> {
        if let Some(known) = self.project.clone_id()? {
            return Ok(known);
        }
        let id = nonce();
        files::replace_durably(&self.project.state("clone"), format!("{id}\n").as_bytes())?;
        Ok(id)
    }
}
