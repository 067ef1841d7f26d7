//! `check` and `change check`: joining a plan, a source of captures and the check.

use std::path::Path;

use observer_engine::history::{Baseline, Batch};
use observer_engine::judge::report::Report;
use observer_engine::model::name::Alias;
use observer_engine::model::project::{Config, Lock};
use observer_engine::model::status::BlockerCode;

use super::baselines::Baselines;
use super::judge::{Check, Checked};
use super::options::CheckOptions;
use super::plan::{InForce, Plan};
use super::stop::{Stop, or_block};
use crate::app::log::Ledger;
use crate::app::project::{Environment, Error, Project, Result, nonce};
use crate::app::scenes::{AllSources, Browsers, CaptureOrder, Progress, SceneSource};

/// Checks the project at or above `start`. Whatever goes wrong gives `BLOCKED`; the only error is an interruption.
pub fn check(
    start: &Path,
    options: &CheckOptions,
    browsers: &mut Browsers,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked> {
    check_from(&mut AllSources { browsers }, start, options, progress)
}

fn check_from(
    source: &mut dyn SceneSource,
    start: &Path,
    options: &CheckOptions,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked> {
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
        let checked = carry_out(&plan, source, &mut ledger, environment, progress);
        or_block(checked, BlockerCode::ProjectStateWriteFailure)
    });
    outcome.or_else(|stop| stopped(stop, Some(&config), Some(&baselines)))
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
    environment: impl FnOnce() -> Environment,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked> {
    let order = CaptureOrder {
        project: &ledger.project,
        config: plan.config,
        options: &plan.options.run,
        alias: &Alias::current(),
        scenes: &plan.scenes,
    };
    let check = Check::new(plan, ledger);
    let gone = source.capture(&order, &|scene, captured, ask| {
        let status = check.judge(scene, captured, ask)?;
        progress(Progress { scene, outcome: &status.to_string(), total: plan.scenes.len() });
        Ok(())
    })?;
    check.record(&gone, ledger, environment())
}

/// The result of a check that recorded nothing, with as much as was known by then.
fn stopped(stop: Stop, config: Option<&Config>, baselines: Option<&Baselines>) -> Result<Checked> {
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
    Ok(Checked { report: Report::blocked(config, baseline, blocker), act: None })
}

#[cfg(test)]
mod tests;
