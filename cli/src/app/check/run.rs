//! `check` and `change check`: joining a plan, a source of captures and the check.

use std::path::Path;

use observer_engine::history::{Baseline, Batch};
use observer_engine::judge::report::Report;
use observer_engine::model::name::Alias;
use observer_engine::model::project::{Config, Lock};
use observer_engine::model::status::{BlockerCode, Status};

use super::baselines::Baselines;
use super::judge::{Check, Checked};
use super::options::CheckOptions;
use super::plan::{InForce, Plan};
use super::shards::{Joined, write_shard};
use super::stop::{Stop, or_block};
use crate::app::log::Ledger;
use crate::app::project::{Environment, Error, Project, Result, nonce};
use crate::app::scenes::{AllSources, Browsers, CaptureOrder, Memory, Progress, SceneSource, Shard};

/// Checks the project at or above `start`. Whatever goes wrong gives `BLOCKED`; the only error is an interruption.
pub fn check(
    start: &Path,
    options: &CheckOptions,
    browsers: &mut Browsers,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked> {
    if !options.join.is_empty() {
        return check_from(&mut Joined { files: &options.join }, start, options, false, progress);
    }
    let may_skip =
        options.changed && options.attempt.is_none() && options.ruling.is_none() && !browsers.are_on_a_grid();
    check_from(&mut AllSources { browsers }, start, options, may_skip, progress)
}

/// What became of a shard.
pub enum ShardOutcome {
    Written {
        scenes: usize,
    },
    /// The check as a whole cannot be made, and this says why.
    Blocked(Box<Checked>),
}

/// Captures one part of what [`check`] would, into a file for [`CheckOptions::join`]. It records nothing.
pub fn capture_shard(
    start: &Path,
    options: &CheckOptions,
    (shard, output): (Shard, &Path),
    browsers: &mut Browsers,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<ShardOutcome> {
    let written = with_plan(start, options, |plan, ledger, _| {
        let current = Alias::current();
        let order = CaptureOrder { shard: Some(shard), ..order_of(plan, &ledger.project, &current) };
        write_shard(&mut AllSources { browsers }, &order, shard, output, progress)
    });
    Ok(written?.map_or_else(ShardOutcome::Blocked, |scenes| ShardOutcome::Written { scenes }))
}

fn check_from(
    source: &mut dyn SceneSource,
    start: &Path,
    options: &CheckOptions,
    may_skip: bool,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked> {
    let checked = with_plan(start, options, |plan, ledger, environment| {
        let memory = (may_skip && plan.config.sees_whole_page()).then(|| Memory::of(&ledger.project));
        carry_out(plan, source, ledger, memory.as_ref(), environment, progress)
    });
    Ok(checked?.unwrap_or_else(|blocked| *blocked))
}

/// Gives who is acting, once git has said so.
type Acting = Box<dyn FnOnce() -> Environment>;

/// Plans a check, and hands the plan to `work`. The inner error is the result of a check that could not be made.
fn with_plan<T>(
    start: &Path,
    options: &CheckOptions,
    work: impl FnOnce(&Plan, &mut Ledger, Acting) -> Result<T>,
) -> Result<Result<T, Box<Checked>>> {
    let (project, config) = match open(start) {
        Ok(opened) => opened,
        Err(stop) => return stopped(stop, None, None),
    };
    let environment = Environment::read_meanwhile(project.root());
    let (mut ledger, in_force) = match open_log(&project, options) {
        Ok(opened) => opened,
        Err(stop) => return stopped(stop, Some(&config), None),
    };
    let request = in_force.as_ref().map(|in_force| &in_force.request);
    let config = with_known_scenes(&config, &mut ledger, options, request.is_some()).unwrap_or(config);
    // If the config no longer takes the change's pages, the plan says that it has drifted.
    let config = request.and_then(|request| config.with_pages(&request.pages).ok()).unwrap_or(config);
    let baselines = match Baselines::resolve(&mut ledger, &config, request, options) {
        Ok(baselines) => baselines,
        Err(stop) => return stopped(stop, Some(&config), None),
    };
    let outcome = Plan::new(&config, &baselines, in_force.as_ref(), options, &mut ledger).and_then(|plan| {
        or_block(work(&plan, &mut ledger, Box::new(environment)), BlockerCode::ProjectStateWriteFailure)
    });
    outcome.map(Ok).or_else(|stop| stopped(stop, Some(&config), Some(&baselines)))
}

fn open(start: &Path) -> Result<(Project, Config), Stop> {
    let project = or_block(Project::find(start), BlockerCode::ProjectNotInitialized)?;
    let config = or_block(project.config(), BlockerCode::AcceptanceConfigInvalid)?;
    Ok((project, config))
}

fn open_log(project: &Project, options: &CheckOptions) -> Result<(Ledger, Option<InForce>), Stop> {
    let opened = Ledger::open(project).and_then(|mut ledger| {
        let in_force = ledger.read(|state| InForce::find(state, project, options))??;
        Ok((ledger, in_force))
    });
    or_block(opened, BlockerCode::BaselineArtifactInvalid)
}

/// The config with the stories and the scenes of tests that have a baseline. The plan says what keeps it from that.
fn with_known_scenes(config: &Config, ledger: &mut Ledger, options: &CheckOptions, in_change: bool) -> Option<Config> {
    if !config.finds_scenes() {
        return None;
    }
    let lock = ledger.project.lock().ok()?.unwrap_or_else(|| Lock::new(nonce()));
    let alias = Baseline::alias(config, options.alias.as_deref()).ok()?;
    let known = ledger.read(|state| {
        // A change and the gate go by what is approved.
        let captured = if in_change || options.ruling.is_some() { Batch::new() } else { state.alias(&alias) };
        config.with_captured(&captured).with_baselines(state, &lock)
    });
    known.ok()
}

/// Hands each capture to the check as it arrives, so that one scene is judged while others load.
fn carry_out(
    plan: &Plan,
    source: &mut dyn SceneSource,
    ledger: &mut Ledger,
    memory: Option<&Memory>,
    environment: Acting,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked> {
    let current = Alias::current();
    let order = CaptureOrder { memory, ..order_of(plan, &ledger.project, &current) };
    let check = Check::new(plan, ledger);
    let gone = source.capture(&order, &|scene, captured, ask| {
        let status = check.judge(scene, captured, ask)?;
        // Its findings name their sources only while its page is open.
        if let Some(memory) = memory.filter(|_| status != Status::Pass) {
            memory.forget(scene);
        }
        progress(Progress { scene, outcome: &status.to_string(), total: plan.scenes.len() });
        Ok(())
    })?;
    let skipped = memory.map(Memory::save).transpose()?.unwrap_or_default();
    check.record(&gone, skipped, ledger, environment())
}

fn order_of<'a>(plan: &'a Plan, project: &'a Project, alias: &'a Alias) -> CaptureOrder<'a> {
    let (config, options, scenes) = (plan.config, &plan.options.run, &plan.scenes);
    CaptureOrder { project, config, options, alias, scenes, shard: None, memory: None }
}

/// The result of a check that recorded nothing, with as much as was known by then.
fn stopped<T>(stop: Stop, config: Option<&Config>, baselines: Option<&Baselines>) -> Result<Result<T, Box<Checked>>> {
    let blocker = match stop {
        Stop::Blocked(blocker) => blocker,
        Stop::Interrupted => return Err(Error::Interrupted),
    };
    // Only the result of a 1.x project names its one baseline.
    let baseline = match (config, baselines) {
        (Some(config), Some(baselines)) if !config.sees_whole_page() => {
            baselines.of_first_scene().ok().map(|baseline| (&baselines.alias, &baseline.captured.capture))
        }
        _ => None,
    };
    Ok(Err(Checked { report: Report::blocked(config, baseline, blocker), act: None }.into()))
}

#[cfg(test)]
mod tests;
