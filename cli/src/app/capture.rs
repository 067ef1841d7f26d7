//! `capture`: keeping the pages as they are now, under an alias.

use std::path::PathBuf;

use observer_engine::diagnostic::Diagnostic;
use observer_engine::history::{CaptureBody, Refusal, may_capture};
use observer_engine::observation::Observation;
use observer_engine::project::{Alias, SceneName};

use super::environment::Environment;
use super::ledger::Ledger;
use super::run::Run;
use super::{Progress, Project, Result, Rig, RunOptions};

/// What [`capture`] got of one scene.
pub struct CapturedScene {
    pub scene: SceneName,
    /// The observation and the folder that shows it.
    pub outcome: Result<(Observation, PathBuf), Diagnostic>,
}

/// Captures the selected scenes and points the alias at them. For a scene that fails, the alias stays where it was.
pub fn capture(
    project: &Project,
    alias: &Alias,
    replace: bool,
    options: &RunOptions,
    rig: &mut Rig,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Vec<CapturedScene>> {
    if alias.is_current() {
        return Err(Refusal::AliasReserved.into());
    }
    let (environment, config) = (Environment::read_meanwhile(project.root()), project.config()?);
    let scenes = config.select(&options.overrides.scenes).map_err(Refusal::Selection)?;
    project.lock()?;
    let mut ledger = Ledger::open(project)?;
    ledger.read(|state| may_capture(state, alias, scenes.iter().map(|(name, _)| *name), replace))??;

    let run = Run {
        project,
        config: &config,
        options,
        alias: alias.clone(),
        scenes: scenes.iter().map(|&(name, scene)| (name, scene.clone())).collect(),
    };
    let taken = run.each(rig, |scene, taken| {
        let outcome =
            taken.as_ref().map_or("failed".into(), |(_, observation)| observation.completion.state.to_string());
        progress(Progress { scene, outcome: &outcome, total: scenes.len() });
        Ok((scene.clone(), taken))
    })?;
    let captures = taken.iter().filter_map(|(scene, taken)| Some((scene.clone(), taken.as_ref().ok()?.0.clone())));
    let body = CaptureBody { alias: alias.clone(), overrides: options.overrides.clone(), scenes: captures.collect() };
    if !body.scenes.is_empty() {
        let context = ledger.context(environment())?;
        ledger.append(&context, |decider| decider.capture(body.clone(), replace))?;
    }
    let shown = |(scene, taken): (_, super::run::Taken)| CapturedScene {
        scene,
        outcome: taken.map(|(capture, observation)| (observation, project.path(&capture.view(alias).path))),
    };
    Ok(taken.into_iter().map(shown).collect())
}
