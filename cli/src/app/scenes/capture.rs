//! `capture`: keeping the pages as they are now, under an alias.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use observer_engine::history::{CaptureBody, Refusal, may_capture};
use observer_engine::model::blob;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::name::{Alias, SceneName};
use observer_engine::model::observation::Observation;
use observer_engine::model::project::Lock;

use super::all_sources::AllSources;
use super::browsers::Browsers;
use super::source::{CaptureOrder, Progress, RunOptions, SceneSource, WantedScene, some_were_found};
use crate::app::log::Ledger;
use crate::app::project::{Environment, Project, Result, nonce};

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
    browsers: &mut Browsers,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Vec<CapturedScene>> {
    if alias.is_current() {
        return Err(Refusal::AliasReserved.into());
    }
    let environment = Environment::read_meanwhile(project.root());
    let config = project.config()?;
    // A broken lock file is reported before the browser starts.
    let lock = project.lock()?.unwrap_or_else(|| Lock::new(nonce()));
    let mut ledger = Ledger::open(project)?;
    let config = ledger.read(|state| config.with_baselines(state, &lock).with_captured(&state.alias(alias)))?;
    let selected = config.select_before_run(&options.overrides.scenes).map_err(Refusal::Selection)?;
    let wanted: Vec<_> = selected
        .into_iter()
        .map(|(name, scene)| WantedScene {
            name: name.clone(),
            config: scene.clone(),
            compared_with: None,
            may_be_untouched: false,
        })
        .collect();
    ledger.read(|state| may_capture(state, alias, wanted.iter().map(|scene| &scene.name), replace))??;

    let outcomes = Mutex::new(BTreeMap::new());
    let order = CaptureOrder { project, config: &config, options, alias, scenes: &wanted, shard: None, memory: None };
    let blobs = ledger.blobs.clone();
    let gone = AllSources { browsers }.capture(&order, &|scene, captured, _| {
        let outcome = match captured {
            Ok(capture) => {
                let observation: Observation = blob::manifest(&blobs, &capture.manifest).map_err(Refusal::Evidence)?;
                Ok((capture, observation))
            }
            Err(problem) => Err(problem),
        };
        let completion = outcome.as_ref().map_or("failed".into(), |(_, it)| it.completion.state.to_string());
        progress(Progress { scene, outcome: &completion, total: wanted.len() });
        outcomes.lock().unwrap_or_else(PoisonError::into_inner).insert(scene.clone(), outcome);
        Ok(())
    })?;
    let outcomes = outcomes.into_inner().unwrap_or_else(PoisonError::into_inner);
    some_were_found(&options.overrides.scenes, &Vec::from_iter(outcomes.keys())).map_err(Refusal::Selection)?;

    let mut scenes = BTreeMap::new();
    let mut shown = Vec::new();
    for (scene, outcome) in outcomes {
        let outcome = outcome.map(|(capture, observation)| {
            let folder = project.path(&capture.view(alias).path);
            scenes.insert(scene.clone(), capture);
            (observation, folder)
        });
        shown.push(CapturedScene { scene, outcome });
    }
    if !scenes.is_empty() {
        let body = CaptureBody { alias: alias.clone(), overrides: options.overrides.clone(), scenes, gone };
        let context = ledger.context(environment())?;
        ledger.append(&context, |decider| decider.capture(body.clone(), replace))?;
    }
    shown.sort_by_key(|captured| config.scenes.get_index_of(&captured.scene).unwrap_or(usize::MAX));
    Ok(shown)
}
