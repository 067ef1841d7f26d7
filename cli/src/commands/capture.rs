//! `capture`: keeping the pages under an alias.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use observer_engine::model::bounded::{counted, listed};
use observer_engine::model::name::{Alias, SceneName};
use observer_engine::model::observation::Observation;
use serde_json::json;

use super::common::{SUCCESS, project};
use super::flags::{self, RunFlags};
use super::output::say_json;
use super::progress::with_progress;
use crate::app::{self, Browsers, CapturedScene, Error, Result, RunOptions};

/// Capture the pages and keep them under an alias. This approves nothing
#[derive(clap::Args)]
pub struct Args {
    /// A name such as `baseline`
    alias: String,
    /// Move the alias if it exists. What is approved stays approved
    #[arg(long)]
    replace: bool,
    /// Print one line of JSON for each scene, with its ids and its folder
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunFlags,
}

pub fn run(args: Args) -> Result<u8> {
    project()?;
    let alias = flags::alias(&args.alias)?;
    capture_and_tell(&alias, args.replace, &args.run.options(), &mut args.run.origin.browser.browsers(), args.json)
}

pub fn capture_and_tell(
    alias: &Alias,
    replace: bool,
    options: &RunOptions,
    browsers: &mut Browsers,
    as_json: bool,
) -> Result<u8> {
    let project = project()?;
    let captured = with_progress(|progress| app::capture(&project, alias, replace, options, browsers, progress));
    let scenes = captured.map_err(|error| match error {
        Error::Diagnostics(diagnostics) => {
            for diagnostic in diagnostics {
                note!("{diagnostic}");
            }
            Error::project("observation-failure", "nothing was captured")
        }
        other => other,
    })?;
    let config = project.config()?;
    let mut taken = Vec::new();
    for CapturedScene { scene, outcome } in &scenes {
        match outcome {
            Ok((observation, folder)) => taken.push((scene, observation, folder.as_path())),
            Err(diagnostic) if scenes.len() == 1 => note!("{diagnostic}"),
            Err(diagnostic) => note!("{diagnostic} (scene: {scene})"),
        }
    }
    if as_json {
        taken.iter().for_each(say_as_json);
    } else if config.sees_whole_page() {
        say_briefly(alias, &taken);
    } else {
        taken.iter().for_each(|taken| say_labelled(alias, taken));
    }
    let failed: Vec<_> = scenes.iter().filter(|scene| scene.outcome.is_err()).map(|scene| &scene.scene).collect();
    match failed.len() {
        0 => {
            if !as_json && config.sees_whole_page() && *alias == config.default_baseline {
                say!("Next: look at it with `view`, then run `approve {alias}`");
            }
            Ok(SUCCESS)
        }
        all if all == scenes.len() => Err(Error::project("observation-failure", "nothing was captured")),
        _ => Err(Error::project(
            "observation-failure",
            format!("`{alias}` has no new capture of {}; try those again with `--scene`", listed(failed)),
        )),
    }
}

/// A scene, its observation, and the folder that shows it.
type Taken<'a> = (&'a SceneName, &'a Observation, &'a Path);

fn say_as_json((scene, observation, folder): &Taken) {
    say_json(&json!({
        "scene": scene,
        "observationId": observation.observation_id,
        "requestId": observation.request_id,
        "completion": observation.completion.state,
        "artifact": folder,
        "diagnostics": observation.diagnostics,
    }));
}

/// A warning that several scenes share is told once.
fn say_briefly(alias: &Alias, taken: &[Taken]) {
    if !taken.is_empty() {
        say!("Captured {} as `{alias}`", counted(taken.len(), "scene"));
    }
    let mut warnings: BTreeMap<String, BTreeSet<&SceneName>> = BTreeMap::new();
    for (scene, observation, _) in taken {
        for diagnostic in &observation.diagnostics {
            let target = diagnostic.target_name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            warnings.entry(format!("{target}{}", diagnostic.message)).or_default().insert(scene);
        }
    }
    for (message, scenes) in warnings {
        say!("  note  {message} (in {})", listed(scenes));
    }
}

fn say_labelled(alias: &Alias, (_, observation, folder): &Taken) {
    say!("Alias: {alias}");
    say!("Observation: {}", observation.observation_id);
    say!("Request: {}", observation.request_id);
    say!("Completion: {}", observation.completion.state);
    say!("Artifact: {}", folder.display());
    for diagnostic in &observation.diagnostics {
        say!("{diagnostic}");
    }
}
