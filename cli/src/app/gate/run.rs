//! The gate's steps, in order.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use observer_engine::history::change::Situation;
use observer_engine::history::gate::{Gate, Ruling, awaited};
use observer_engine::judge::report::Report;
use observer_engine::model::id::ActId;
use observer_engine::model::project::LOCK_FILE;
use observer_engine::model::status::{Blocker, BlockerCode};

use super::base;
use crate::app::audit::{Anchors, verify};
use crate::app::check::{CheckOptions, Checked, ShardOutcome, capture_shard, check};
use crate::app::log::{Ledger, LoadedAcceptance, entries, published};
use crate::app::project::{Error, Project, Result, branch};
use crate::app::scenes::{Browsers, Progress, RunOptions, Shard};
use crate::app::share::sync;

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
}

impl Default for GateOptions {
    fn default() -> Self {
        Self {
            remote: "origin".into(),
            base: None,
            anchors: Anchors::default(),
            run: RunOptions::default(),
            join: Vec::new(),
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
        Err(blocker) => {
            let config = Project::find(start).and_then(|project| project.config()).ok();
            Ok(Checked { report: Report::blocked(config.as_ref(), None, blocker), act: None })
        }
    }
}

/// Captures one part of what [`gate`] would. The log is verified when the shards are joined.
pub fn gate_shard(
    start: &Path,
    options: &GateOptions,
    shard: (Shard, &Path),
    browsers: &mut Browsers,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<ShardOutcome> {
    sync(&Project::find(start)?, &options.remote, true)?;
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

    sync(&project, &options.remote, true).map_err(unverified)?;
    let verification = verify(&project, &options.anchors);
    if let Some(finding) = verification.findings.first() {
        return Err(BlockerCode::LogNotVerified.because(format!("{finding}; `verify` lists every finding")));
    }
    let base = base::find(start, &lock.project, &options.remote, options.base.as_deref());
    let base = base.map_err(|problem| BlockerCode::BaseNotFound.because(problem))?;
    let locks = base.as_ref().map(|base| base.locks.clone()).unwrap_or_default();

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
    let unshared = &unshared_acts(&project).map_err(unverified)?;
    let branch = branch(project.root());
    let ruling = ledger.read(|state| {
        let mut ruling = Gate { state, now, base: &locks, unshared, unconfirmed: &verification.unconfirmed }.rule();
        let against = match &base {
            Some(base) if locks.tip.is_some() => format!("the lock file was held against {}", base.name),
            Some(base) => format!("{} has no lock file yet, so nothing was held against it", base.name),
            None => "the lock file was held against no base; name one with `--base`".into(),
        };
        ruling.remarks.splice(..0, awaited(state, &branch, &lock));
        ruling.remarks.push(format!("{against}, under the policy: {}", state.trust().policy));
        ruling
    });
    ruling.map_err(unverified)
}

fn unshared_acts(project: &Project) -> Result<BTreeSet<ActId>> {
    let shared = published(project)?.unwrap_or(0) as usize;
    entries(project)?.skip(shared).map(|entry| Ok(ActId(entry?.act_id))).collect()
}
