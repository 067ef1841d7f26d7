//! Waiting for a project's files to change.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use observer_engine::model::path::STATE_DIR;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::browsers::Browsers;
use crate::app::project::{Error, Project, Result};

/// An editor saves in several writes, and a build writes many files.
const QUIET: Duration = Duration::from_millis(150);
const SKIPPED: [&str; 3] = [STATE_DIR, ".git", "node_modules"];

/// What tells that a file was written.
#[derive(PartialEq)]
struct FileState {
    modified: Option<SystemTime>,
    length: u64,
}

/// Watches what git would track: ignored files are where builds and servers write.
pub(crate) struct Watcher {
    root: PathBuf,
    notifier: RecommendedWatcher,
    events: mpsc::UnboundedReceiver<()>,
    files: BTreeMap<PathBuf, FileState>,
}

impl Watcher {
    pub fn new(project: &Project) -> Result<Self> {
        let (sender, events) = mpsc::unbounded_channel();
        let on_event = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(()); // The watcher may be on its way out.
            }
        };
        let mut watcher = Self {
            root: project.root().into(),
            notifier: notify::recommended_watcher(on_event).map_err(unwatchable)?,
            events,
            files: BTreeMap::new(),
        };
        watcher.scan()?;
        Ok(watcher)
    }

    /// Waits until a file has changed since the last call, and gives its path.
    pub fn changed(&mut self, browsers: &Browsers) -> Result<PathBuf> {
        loop {
            browsers.wait(async {
                self.events.recv().await;
                // A log file that never rests must not put the check off for ever.
                let until_quiet = async { while let Ok(Some(())) = timeout(QUIET, self.events.recv()).await {} };
                let _ = timeout(10 * QUIET, until_quiet).await;
            })?;
            let before = self.scan()?;
            let differs = |path: &&PathBuf| before.get(*path) != self.files.get(*path);
            if let Some(path) = self.files.keys().chain(before.keys()).find(differs) {
                return Ok(path.strip_prefix(&self.root).unwrap_or(path).into());
            }
        }
    }

    /// Watches any new folders, notes each file's time and size, and gives the earlier notes.
    fn scan(&mut self) -> Result<BTreeMap<PathBuf, FileState>> {
        let before = std::mem::take(&mut self.files);
        let mut walk = ignore::WalkBuilder::new(&self.root);
        walk.require_git(false).filter_entry(|entry| !SKIPPED.iter().any(|name| entry.file_name() == *name));
        for entry in walk.build().flatten() {
            match entry.metadata() {
                Ok(metadata) if metadata.is_dir() => {
                    if let Err(error) = self.notifier.watch(entry.path(), RecursiveMode::NonRecursive)
                        && entry.path().exists()
                    {
                        return Err(unwatchable(error));
                    }
                }
                Ok(metadata) => {
                    let state = FileState { modified: metadata.modified().ok(), length: metadata.len() };
                    self.files.insert(entry.into_path(), state);
                }
                Err(_) => {} // It has just been removed.
            }
        }
        Ok(before)
    }
}

fn unwatchable(error: notify::Error) -> Error {
    Error::project(
        "watch-failure",
        format!("the project's files cannot be watched: {error}; add large folders to .gitignore"),
    )
}
