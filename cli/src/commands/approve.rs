//! `approve`: making captures the baseline.

use observer_engine::judge::report::Mark;
use observer_engine::model::bounded::{counted, listed};
use observer_engine::model::name::Glob;
use observer_engine::model::project::LOCK_FILE;

use super::common::{SUCCESS, project};
use super::flags;
use super::report::say_findings;
use crate::app::{self, Proposal, Result};

/// Make captures the baseline, and record who decided so. It first says what that accepts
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
    /// Only say what it would accept
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let project = project()?;
    let alias = flags::alias(&args.alias)?;
    let proposal = app::propose_approval(&project, &alias, &args.scene)?;
    if args.dry_run {
        say_proposal(&proposal);
        say!("Nothing was approved");
        return Ok(SUCCESS);
    }
    let approved = app::approve(&project, &alias, &args.scene, args.why.message.as_ref())?;
    say_proposal(&proposal);
    for text in &approved.notes {
        say!("Note: {text}");
    }
    say!("Approved: {}", approved.act);
    say!("Next: commit {LOCK_FILE} with the code");
    Ok(SUCCESS)
}

fn say_proposal(Proposal { scenes, new, findings, captured }: &Proposal) {
    let commit = captured.git.as_ref().map_or("no commit".into(), |git| format!("commit {git}"));
    say!("Approving {}, captured {}, {commit}", counted(scenes.len(), "scene"), captured.time.to_second());
    if !new.is_empty() {
        say!("First baseline of: {}", listed(new));
    }
    say_findings(findings, scenes.len(), |finding| match finding.mark {
        Mark::Fail => "DAMAGE".into(),
        Mark::Look => "edit".into(),
        other => other.to_string(),
    });
}
