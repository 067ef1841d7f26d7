//! Waiting for a project's files to change.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use observer_engine::path::STATE_DIR;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::{Error, Project, Result, Rig};

/// An editor saves in several writes, and a build writes many files.
const QUIET: Duration = Duration::from_millis(150);
const SKIPPED: [&str; 3] = [STATE_DIR, ".git", "node_modules"];

/// Watches what git would track: ignored files are where builds and servers write.
pub(crate) struct Watcher {
    root: PathBuf,
    notifier: RecommendedWatcher,
    events: mpsc::UnboundedReceiver<()>,
    files: BTreeMap<PathBuf, (Option<SystemTime>, u64)>,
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
    pub fn changed(&mut self, rig: &Rig) -> Result<PathBuf> {
        loop {
            rig.wait(async {
                self.events.recv().await;
                // A log file that never rests must not put the check off for ever.
                let _ =
                    timeout(10 * QUIET, async { while let Ok(Some(())) = timeout(QUIET, self.events.recv()).await {} })
                        .await;
            })?;
            let before = self.scan()?;
            let differs = |path: &&PathBuf| before.get(*path) != self.files.get(*path);
            if let Some(path) = self.files.keys().chain(before.keys()).find(differs) {
                return Ok(path.strip_prefix(&self.root).unwrap_or(path).into());
            }
        }
    }

    /// Watches any new folders, notes each file's time and size, and gives the earlier notes.
    fn scan(&mut self) -> Result<BTreeMap<PathBuf, (Option<SystemTime>, u64)>> {
        let before = std::mem::take(&mut self.files);
        let mut walk = ignore::WalkBuilder::new(&self.root);
        walk.require_git(false).filter_entry(|entry| !SKIPPED.iter().any(|name| entry.file_name() == *name));
        for entry in walk.build().flatten() {
            match entry.metadata() {
                Ok(metadata) if metadata.is_dir() => {
                    match self.notifier.watch(entry.path(), RecursiveMode::NonRecursive) {
                        Err(error) if entry.path().exists() => return Err(unwatchable(error)),
                        _ => {}
                    }
                }
                Ok(metadata) => drop(self.files.insert(entry.into_path(), (metadata.modified().ok(), metadata.len()))),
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
