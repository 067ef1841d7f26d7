//! `verify`: what a log or a bundle can be shown to be.

use std::path::PathBuf;

use observer_engine::model::bounded::counted;

use super::common::{FAILURE, SUCCESS, project};
use super::flags::{AnchorFlags, JsonFlag};
use super::output::{Tone, say_json, say_marked};
use crate::app::{self, Level, Result, Standing, Verification};

/// Say what the log, or a bundle, can be shown to be. Exits with 1 on any finding
#[derive(clap::Args)]
pub struct Args {
    /// A file that `bundle` wrote [default: this project's log]
    bundle: Option<PathBuf>,
    #[command(flatten)]
    anchors: AnchorFlags,
    /// Also exit with 1 unless these levels are established
    #[arg(long, value_name = "LEVEL", value_delimiter = ',')]
    require: Vec<Level>,
    /// Do not judge the attempts again, which takes most of the time in a long log
    #[arg(long, conflicts_with = "bundle")]
    quick: bool,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<u8> {
    let anchors = args.anchors.read()?;
    let verified = match &args.bundle {
        Some(file) => app::verify_bundle(file, &anchors)?,
        None if args.quick => app::verify_quickly(&project()?, &anchors),
        None => app::verify(&project()?, &anchors),
    };
    if args.format.json {
        say_json(&verified)
    } else {
        print(&verified, &args)
    }
    Ok(if verified.holds(&args.require) { SUCCESS } else { FAILURE })
}

fn print(verified: &Verification, args: &Args) {
    for (level, standing) in &verified.levels {
        let (tone, word) = match standing {
            Standing::Ok => (Tone::Good, "ok"),
            Standing::Failed => (Tone::Bad, "failed"),
            Standing::NotEstablished if args.require.contains(level) => (Tone::Bad, "not established, but required"),
            Standing::NotEstablished => (Tone::Unsure, "not established"),
        };
        let name = match level {
            Level::Intact => "Intact",
            Level::ReDerived => "Re-derived",
            Level::Signed => "Signed",
            Level::Trusted => "Trusted",
            Level::Anchored => "Anchored",
        };
        say_marked(tone, format_args!("{name}: {word}"), format_args!(" ({})", verified.details[level]));
    }
    say!(
        "Checked: {}, {}, {}",
        counted(verified.seq as usize, "act"),
        counted(verified.blobs, "blob"),
        counted(verified.views, "view")
    );
    say!("Head: {} {}", verified.seq, verified.hash);
    for finding in &verified.findings {
        say!("Finding: {finding}");
    }
    for text in &verified.notes {
        say!("Note: {text}");
    }
    if verified.absent_blobs > 0 {
        say!(
            "Note: the evidence of some plain checks is not here ({}), and nothing pins it",
            counted(verified.absent_blobs, "blob")
        );
    }
    if verified.levels[&Level::Intact] == Standing::Failed && args.bundle.is_none() {
        say!(
            "Next: `replay` restores a view, and `import .` takes in my-frontend-observer's. The log and the blobs must come from a backup"
        );
    }
}
