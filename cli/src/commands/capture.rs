//! `capture`: keeping the pages under an alias.

use observer_engine::model::bounded::listed;

use super::common::{SUCCESS, project};
use super::flags::{self, RunFlags};
use super::progress::with_progress;
use crate::app::{self, CapturedScene, Error, Result};

/// Capture the pages and keep them under an alias. This approves nothing
#[derive(clap::Args)]
pub struct Args {
    /// A name such as `baseline`
    alias: String,
    /// Move the alias if it exists. What is approved stays approved
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    run: RunFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let project = project()?;
    let alias = flags::alias(&args.alias)?;
    let captured = with_progress(|progress| {
        app::capture(
            &project,
            &alias,
            args.replace,
            &args.run.options(),
            &mut args.run.origin.browser.browsers(),
            progress,
        )
    });
    let scenes = captured.map_err(|error| match error {
        Error::Diagnostics(diagnostics) => {
            for diagnostic in diagnostics {
                note!("{diagnostic}");
            }
            Error::project("observation-failure", "nothing was captured")
        }
        other => other,
    })?;
    if scenes.iter().any(|scene| scene.outcome.is_ok()) {
        say!("Alias: {alias}");
    }
    for CapturedScene { scene, outcome } in &scenes {
        match outcome {
            Err(diagnostic) if scenes.len() == 1 => note!("{diagnostic}"),
            Err(diagnostic) => note!("{diagnostic} (scene: {scene})"),
            Ok((observation, folder)) => {
                if !scene.is_default() {
                    say!("Scene: {scene}");
                }
                say!("Observation: {}", observation.observation_id);
                say!("Request: {}", observation.request_id);
                say!("Completion: {}", observation.completion.state);
                say!("Artifact: {}", folder.display());
                for diagnostic in &observation.diagnostics {
                    say!("{diagnostic}");
                }
            }
        }
    }
    let failed: Vec<_> = scenes.iter().filter(|scene| scene.outcome.is_err()).map(|scene| &scene.scene).collect();
    match failed.len() {
        0 => {
            let config = project.config()?;
            if config.sees_whole_page() && alias == config.default_baseline {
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
