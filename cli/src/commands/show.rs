//! `show`: explaining one act.

use observer_engine::history::Body;
use observer_engine::model::capture::Capture;
use observer_engine::model::name::SceneName;

use super::common::{SUCCESS, project};
use super::output::say_json;
use super::report;
use crate::app::{self, Point, Result, Shown};

/// Explain one act: who, when, and on what evidence
#[derive(clap::Args)]
pub struct Args {
    /// The first digits of its id, or its sequence number
    id: Point,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let Shown { recorded, report } = app::show(&project()?, &args.id)?;
    if args.json {
        let mut value = recorded.to_json();
        if let Some(report) = &report {
            value["result"] = report.to_json(None);
        }
        say_json(&value);
        return Ok(SUCCESS);
    }
    let act = &recorded.act;
    say!("Act: {}", recorded.id);
    say!("Kind: {}", act.kind);
    say!("Entry: {}, hash {}", recorded.seq, recorded.hash);
    say!("Time: {}", act.time);
    say!("Actor: {}", act.actor);
    say!("Signed: {}", recorded.signer.as_ref().map_or("no".into(), |key| format!("by {}", key.fingerprint())));
    if act.imported {
        say!("Imported: yes, and not witnessed by this tool");
    }
    say!("Branch: {}", act.branch);
    if let Some(git) = &act.git {
        say!("Commit: {git}");
    }
    if let Some(run) = &act.ci {
        say!("CI run: {run}");
    }
    for used in &act.uses {
        say!("Rests on: {}", used.short());
    }
    match &act.body {
        Body::Capture(body) => {
            for (scene, capture) in &body.scenes {
                say_capture(scene, capture);
            }
        }
        Body::Approve(body) => {
            for line in body.message.iter().flat_map(|message| message.as_str().lines()) {
                say!("Message: {line}");
            }
            for (name, scene) in &body.scenes {
                say_capture(name, &scene.capture);
                if let Some(earlier) = &scene.supersedes {
                    say!("  supersedes {}", earlier.short());
                }
            }
            for scene in &body.retired {
                say!("Retired: {scene}");
            }
        }
        Body::Acceptance(body) => {
            for (file, digest) in &body.files {
                say!("File: {file}, blob {}", digest.short());
            }
        }
        body => say!("Summary: {}", body.summary()),
    }
    for view in act.body.views() {
        say!("Evidence: {}", view.path);
    }
    if let Some(report) = &report {
        say!("");
        report::print(report, None);
    }
    Ok(SUCCESS)
}

fn say_capture(scene: &SceneName, capture: &Capture) {
    say!(
        "Scene: {scene}, {} at {}, Chromium {} on {}",
        capture.url,
        capture.config.viewport,
        capture.browser,
        capture.platform
    );
}
