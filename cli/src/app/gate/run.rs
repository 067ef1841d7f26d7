//! The gate's steps, in order.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use observer_engine::history::State;
use observer_engine::history::change::Situation;
use observer_engine::history::gate::{BaseLocks, Gate, Ruling, awaited, brought_changes};
use observer_engine::judge::report::Report;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::id::ActId;
use observer_engine::model::project::{Config, LOCK_FILE, Lock};
use observer_engine::model::status::{Blocker, BlockerCode};
use observer_store::StoreError;

use super::base;
use super::verified_log::{Grounds, verify_log};
use crate::app::audit::{Anchors, bundle_changes};
use crate::app::check::{CheckOptions, Checked, ShardOutcome, capture_shard, check};
use crate::app::log::{Ledger, LoadedAcceptance, Outline, published, views};
use crate::app::project::{Error, Project, Result, branch};
use crate::app::scenes::{Browsers, Progress, RunOptions, Shard};
use crate::app::share::{FirstPull, sparse_remote, sync};

/// Where the gate finds the log and the base, and what it holds them against.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GateOptions {
    pub remote: String,
    /// A branch or a commit. By default the pull request's base, or else the remote's default branch.
    pub base: Option<String>,
    pub anchors: Anchors,
    pub run: RunOptions,
    /// The files of all the shards, which are judged in place of new captures.
    pub join: Vec<PathBuf>,
    /// Where to write the bundle of the changes that the branch brings or works on. Without any, none is written.
    pub bundle: Option<PathBuf>,
}

impl Default for GateOptions {
    fn default() -> Self {
        Self {
            remote: "origin".into(),
            base: None,
            anchors: Anchors::default(),
            run: RunOptions::default(),
            join: Vec::new(),
            bundle: None,
        }
    }
}

/// A check that passes only on what was reviewed. Whatever goes wrong gives `BLOCKED`, as in [`check`].
pub fn gate(
    start: &Path,
    options: &GateOptions,
    browsers: &mut Browsers,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked> {
    match rule(start, options) {
        Ok(ruling) => {
            let options = CheckOptions { join: options.join.clone(), ..check_options(options, ruling) };
            check(start, &options, browsers, progress)
        }
        Err(blocker) => Ok(blocked(start, blocker)),
    }
}

fn blocked(start: &Path, blocker: Blocker) -> Checked {
    let config = Project::find(start).and_then(|project| project.config()).ok();
    Checked { report: Report::blocked(config.as_ref(), None, blocker), act: None }
}

/// Captures one part of what [`gate`] would.
pub fn gate_shard(
    start: &Path,
    options: &GateOptions,
    shard: (Shard, &Path),
    browsers: &mut Browsers,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<ShardOutcome> {
    // An objection is raised when the shards are joined, but without a log there is nothing to capture by.
    if let Err(blocker) = rule(start, &GateOptions { bundle: None, ..options.clone() }) {
        return Ok(ShardOutcome::Blocked(blocked(start, blocker).into()));
    }
    capture_shard(start, &check_options(options, Ruling::default()), shard, browsers, progress)
}

fn check_options(options: &GateOptions, ruling: Ruling) -> CheckOptions {
    CheckOptions { run: options.run.clone(), ruling: Some(ruling), ..CheckOptions::default() }
}

fn rule(start: &Path, options: &GateOptions) -> Result<Ruling, Blocker> {
    let unverified = |problem: Error| BlockerCode::LogNotVerified.because(problem);
    let project = Project::find(start).map_err(|problem| BlockerCode::ProjectNotInitialized.because(problem))?;
    let config = project.config().map_err(|problem| BlockerCode::AcceptanceConfigInvalid.because(problem))?;
    let lock = project.lock().map_err(|problem| BlockerCode::BaselineArtifactInvalid.because(problem))?;
    let lock =
        lock.ok_or_else(|| BlockerCode::BaselineArtifactInvalid.because(format!("{LOCK_FILE} is missing; commit it")))?;

    if project.root().join(LOCK_FILE).is_symlink() {
        return Err(
            BlockerCode::BaselineArtifactInvalid.because(format!("{LOCK_FILE} is a link; commit the file itself"))
        );
    }

    let base = base::find(start, &lock.project, &options.remote, options.base.as_deref());
    let locks = base.iter().flatten().next().map(|base| base.locks.clone()).unwrap_or_default();
    // The files of an `acceptance` block may be any act's evidence.
    let remote = if config.acceptance.is_none() { sparse_remote(&project, &options.remote) } else { Ok(None) };
    let remote = remote.map_err(unverified)?;
    let pull = remote.as_ref().map(|remote| FirstPull::begin(&project, remote, &lock.project));
    let mut pull = pull.transpose().map_err(unverified)?.flatten();
    if pull.is_none() {
        sync(&project, &options.remote, true).map_err(unverified)?;
    }
    let grounds = Grounds { anchors: &options.anchors, lock: &lock, base: &locks };
    let unconfirmed = &verify_log(&project, pull.as_mut(), &grounds).map_err(unverified)?;
    let base = base.map_err(|problem| BlockerCode::BaseNotFound.because(problem))?;

    let mut ledger = Ledger::open(&project).map_err(unverified)?;
    for (whose, lock) in locks.tip.iter().chain(&locks.fork).map(|it| ("the base's", it)).chain([("this", &lock)]) {
        ledger.read(|state| lock.is_backed_by(state)).map_err(unverified)?.map_err(|fault| {
            BlockerCode::LogNotVerified
                .because(format!("{whose} {LOCK_FILE} {fault}; run `sync` in a clone that has it"))
        })?;
    }
    let config = ledger.read(|state| config.with_baselines(state, &lock)).map_err(unverified)?;
    let configured = &LoadedAcceptance::read(config.acceptance.as_ref(), &mut ledger)?.configured;
    let now = Situation { config: &config, lock: &lock, configured };
    let unshared = &unshared_acts(&ledger).map_err(unverified)?;
    let branch = branch(project.root());
    let ruling = ledger.read(|state| {
        let mut ruling = Gate { state, now, base: &locks, unshared, unconfirmed }.rule();
        let against = match &base {
            Some(base) if locks.tip.is_some() => format!("the lock file was held against {}", base.name),
            Some(base) => format!("{} has no lock file yet, so nothing was held against it", base.name),
            None => "the lock file was held against no base; name one with `--base`".into(),
        };
        ruling.remarks.splice(..0, awaited(state, &branch, &lock));
        ruling.remarks.push(format!("{against}, under the policy: {}", state.trust().policy));
        ruling
    });
    let mut ruling = ruling.map_err(unverified)?;

    if pull.is_some() {
        show_baselines(&mut ledger, &config, &lock).map_err(unverified)?;
    }
    if let Some(output) = &options.bundle {
        let changes = ledger.read(|state| changes_of_branch(state, &branch, &lock, &locks)).map_err(unverified)?;
        drop(ledger);
        if changes.is_empty() {
            ruling.remarks.push("the branch has no change, so no bundle was written".into());
        } else {
            let fetch = |blobs| pull.as_ref().map_or(Ok(()), |pull| pull.fetch_blobs(blobs));
            let written = bundle_changes(&project, &changes, output, &fetch);
            written.map_err(|problem| BlockerCode::ProjectStateWriteFailure.because(problem))?;
        }
    }
    Ok(ruling)
}

/// Those that it has landed since the base, and the one that it still works on.
fn changes_of_branch(state: State, branch: &NonEmpty, lock: &Lock, base: &BaseLocks) -> Vec<ActId> {
    let mut changes = brought_changes(state, lock, base);
    if awaited(state, branch, lock).is_some() {
        changes.extend(state.find_change(None, branch).map(|change| change.id()));
    }
    Vec::from_iter(changes)
}

/// A result names the folder of each baseline.
fn show_baselines(ledger: &mut Ledger, config: &Config, lock: &Lock) -> Result<()> {
    for (scene, act) in &lock.baselines {
        let Some(approval) = ledger.read(|state| state.approval(*act, scene))? else { continue };
        let view = approval.captured.capture.view(&config.default_baseline);
        match views::show(&ledger.project.path(&view.path), &view, &ledger.blobs) {
            // The check says that for its scene.
            Ok(()) | Err(StoreError::MissingBlob(_)) => {}
            Err(problem) => return Err(problem.into()),
        }
    }
    Ok(())
}

fn unshared_acts(ledger: &Ledger) -> Result<BTreeSet<ActId>> {
    let shared = published(&ledger.project)?.unwrap_or(0);
    if shared == ledger.position().head.seq {
        return Ok(BTreeSet::new());
    }
    Outline::of(&ledger.project)?.entries_after(shared).map(|entry| Ok(ActId(entry?.act_id))).collect()
}
