//! `capture`: keeping the pages as they are now, under an alias.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use observer_engine::history::{CaptureBody, Refusal, may_capture};
use observer_engine::model::blob;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::name::{Alias, SceneName};
use observer_engine::model::observation::Observation;

use super::browsers::Browsers;
use super::pages::Pages;
use super::source::{CaptureOrder, Progress, RunOptions, SceneSource, WantedScene};
use crate::app::log::Ledger;
use crate::app::project::{Environment, Project, Result};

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
    let selected = config.select(&options.overrides.scenes).map_err(Refusal::Selection)?;
    let wanted: Vec<_> = selected
        .into_iter()
        .map(|(name, scene)| WantedScene { name: name.clone(), config: scene.clone(), compared_with: None })
        .collect();
    // A broken lock file is reported before the browser starts.
    project.lock()?;
    let mut ledger = Ledger::open(project)?;
    ledger.read(|state| may_capture(state, alias, wanted.iter().map(|scene| &scene.name), replace))??;

    let blobs = ledger.blobs.clone();
    let captures = Mutex::new(BTreeMap::new());
    let shown = Mutex::new(Vec::new());
    let order = CaptureOrder { project, config: &config, options, alias, scenes: &wanted };
    Pages { browsers }.capture(&order, &|scene, captured, _| {
        let outcome = match captured {
            Ok(capture) => {
                let observation: Observation = blob::manifest(&blobs, &capture.manifest).map_err(Refusal::Evidence)?;
                let folder = project.path(&capture.view(alias).path);
                captures.lock().unwrap_or_else(PoisonError::into_inner).insert(scene.clone(), capture);
                Ok((observation, folder))
            }
            Err(problem) => Err(problem),
        };
        let completion = match &outcome {
            Ok((observation, _)) => observation.completion.state.to_string(),
            Err(_) => "failed".into(),
        };
        progress(Progress { scene, outcome: &completion, total: wanted.len() });
        shown.lock().unwrap_or_else(PoisonError::into_inner).push(CapturedScene { scene: scene.clone(), outcome });
        Ok(())
    })?;

    let scenes = captures.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !scenes.is_empty() {
        let body = CaptureBody { alias: alias.clone(), overrides: options.overrides.clone(), scenes };
        let context = ledger.context(environment())?;
        ledger.append(&context, |decider| decider.capture(body.clone(), replace))?;
    }
    let mut shown = shown.into_inner().unwrap_or_else(PoisonError::into_inner);
    shown.sort_by_key(|captured| config.scenes.get_index_of(&captured.scene));
    Ok(shown)
}
