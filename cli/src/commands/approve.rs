//! `approve`: making captures the baseline.

use observer_engine::model::name::Glob;
use observer_engine::model::project::LOCK_FILE;

use super::common::{SUCCESS, project};
use super::flags;
use super::output::widest;
use crate::app::{self, Result};

/// Make captures the baseline, and record who decided so
#[derive(clap::Args)]
pub struct Args {
    /// The captures to approve. `current` is this clone's last check on this branch
    #[arg(default_value = "current")]
    alias: String,
    #[command(flatten)]
    why: flags::MessageFlag,
    /// Only these scenes. Repeat it for more
    #[arg(long, value_name = "GLOB")]
    scene: Vec<Glob>,
}

pub fn run(args: Args) -> Result<u8> {
    let approved = app::approve(&project()?, &flags::alias(&args.alias)?, &args.scene, args.why.message.as_ref())?;
    say!("Approved: {}", approved.act);
    let width = widest(approved.scenes.iter().map(|(scene, _)| scene));
    for (scene, approval) in &approved.scenes {
        let commit = approval.captured.git.as_ref().map_or("no commit".into(), |git| format!("commit {git}"));
        say!("  {scene:width$}  captured {}, {commit}", approval.captured.time);
    }
    for text in &approved.notes {
        say!("Note: {text}");
    }
    say!("Next: commit {LOCK_FILE} with the code");
    Ok(SUCCESS)
}
