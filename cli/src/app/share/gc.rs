//! `gc`: dropping the evidence of old plain checks. Their acts stay, and so does all that any other act pins.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use observer_engine::history::Act;
use observer_engine::model::id::Digest;
use observer_engine::model::path::RelativePath;
use observer_store::files::may_exist;
use observer_store::{At, files};
use serde::Serialize;

use crate::app::log::{log, set_aside_acts};
use crate::app::project::{Project, Result, stamp};

/// A blob that no act names may be one that a running command is about to.
const GRACE: Duration = Duration::from_secs(24 * 3600);

/// What [`gc`] dropped, or in a dry run would drop.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Collected {
    pub blobs: usize,
    pub bytes: u64,
    pub views: usize,
}

/// The blobs and the view folders that some acts name.
#[derive(Default)]
struct Holdings {
    blobs: BTreeSet<Digest>,
    views: BTreeSet<RelativePath>,
}

impl Holdings {
    /// Only what is on disk is noted. A long log names far more that is gone.
    fn add(&mut self, act: &Act, project: &Project, stored: &BTreeSet<Digest>) {
        self.blobs.extend(act.body.blobs().into_iter().filter(|digest| stored.contains(digest)));
        let folders = act.body.views().map(|view| view.path.clone());
        self.views.extend(folders.filter(|folder| may_exist(&project.path(folder))));
    }
}

/// Keeps the checks that are younger than `age`, and each working copy's last on each branch, which `approve` may still want.
pub fn gc(project: &Project, age: Duration, dry_run: bool) -> Result<Collected> {
    // No act can pin anything meanwhile, and one that waits finds out if its evidence has gone.
    let chain = project.log();
    let _writer = chain.lock()?;
    let cutoff = stamp().time.unix_ms().saturating_sub(age.as_millis().try_into().unwrap_or(i64::MAX));
    let store = project.blobs();
    let stored: BTreeSet<_> = store.list()?.into_iter().map(Digest).collect();
    let mut kept = Holdings::default();
    let mut expired = Holdings::default();
    let mut last_checks = BTreeMap::new();
    for recorded in log(project)? {
        let act = recorded?.act;
        if act.body.pins() || act.time.unix_ms() > cutoff {
            kept.add(&act, project, &stored)
        } else {
            expired.add(&act, project, &stored)
        }
        // A check whose result is not here was made on another machine, or has been dropped.
        if act.body.check().is_some_and(|check| stored.contains(&check.report)) {
            last_checks.insert((act.clone.clone(), act.branch.clone()), act);
        }
    }
    for act in last_checks.values().chain(&set_aside_acts(project)?) {
        kept.add(act, project, &stored);
    }

    let mut collected = Collected::default();
    for folder in expired.views.difference(&kept.views).map(|view| project.path(view)) {
        collected.views += 1;
        if !dry_run {
            files::if_present(std::fs::remove_dir_all(&folder)).at(&folder)?;
        }
    }
    for digest in stored.difference(&kept.blobs) {
        let Some((bytes, written)) = store.about(digest.0.into()) else { continue };
        if expired.blobs.contains(digest)
            || SystemTime::now().duration_since(written).is_ok_and(|idle| idle > GRACE.max(age))
        {
            collected.blobs += 1;
            collected.bytes += bytes;
            if !dry_run {
                store.remove(digest.0.into())?;
            }
        }
    }
    Ok(collected)
}
