//! `blame`: a scene's approved changes.

use observer_engine::model::bounded::quoted;
use observer_engine::model::name::Glob;
use observer_engine::model::target::TargetName;

use super::common::{SUCCESS, project};
use super::flags::JsonFlag;
use super::output::{Tone, say_json, say_marked};
use crate::app::{self, Result};

const SHOWN: usize = 12;

/// List each approved change to a scene, newest first: both values, who, when and why
#[derive(clap::Args)]
pub struct Args {
    scene: Glob,
    /// Only the changes to this target, and to what is in it
    target: Option<TargetName>,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<u8> {
    for (index, blamed) in app::blame(&project()?, &args.scene, args.target.as_ref())?.iter().enumerate() {
        if args.format.json {
            say_json(blamed);
            continue;
        }
        if index > 0 {
            say!("");
        }
        let why = blamed.message.as_deref().map(|message| format!("  {}", quoted(message))).unwrap_or_default();
        say_marked(
            Tone::Strong,
            blamed.approval.short(),
            format_args!("  {}  {}{why}", blamed.time.to_second(), blamed.actor),
        );
        if let Some(git) = &blamed.git {
            say!("  Commit: {git}");
        }
        if let Some(change) = &blamed.change {
            say!(
                "  Change: {} {}, asked for by {}",
                change.started.act.short(),
                quoted(change.title.as_str()),
                change.started.actor
            );
            if let Some(review) = &change.accepted {
                say!("  Review: {}", super::change::decision(review));
            }
        }
        if let Some(note) = &blamed.note {
            say!("  Note: {note}");
        }
        for line in blamed.differences.iter().take(SHOWN) {
            say!("  {}: {}", line.target, line.description);
        }
        match blamed.differences.len() {
            0 if blamed.note.is_none() => say!("  No element changed"),
            count if count > SHOWN => say!("  and {} more", count - SHOWN),
            _ => {}
        }
    }
    Ok(SUCCESS)
}
