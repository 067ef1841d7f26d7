//! `gate`: the one command that CI runs.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use observer_store::At;

use super::check::{ReportFlags, show};
use super::common::here;
use super::flags::{AnchorFlags, OriginFlags};
use super::progress::with_progress;
use super::shards::{self, ShardFlags};
use crate::app::{self, GateOptions, Result};
use crate::render;

/// In CI: pull the log, verify it, and pass only pages that match reviewed baselines
///
/// An active change excuses nothing until it has landed. It exits as `check` does. On GitHub Actions it also writes the
/// job's summary.
#[derive(clap::Args)]
pub struct Args {
    /// The branch that this one is to be merged into [default: the pull request's base, or else the remote's default branch]
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// The remote that has the log and the base
    #[arg(long, default_value = "origin")]
    remote: String,
    #[command(flatten)]
    anchors: AnchorFlags,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reports: ReportFlags,
    /// Write the evidence of the changes that this branch brings or works on
    #[arg(long, value_name = "FILE.zip")]
    bundle: Option<PathBuf>,
    #[command(flatten)]
    origin: OriginFlags,
    #[command(flatten)]
    shards: ShardFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let base = args.base.filter(|base| !base.is_empty());
    let options = GateOptions {
        remote: args.remote,
        base,
        anchors: args.anchors.read()?,
        run: args.origin.options(),
        bundle: args.bundle,
        join: args.shards.join.clone(),
    };
    let mut browsers = args.origin.browser.browsers();
    if let Some((shard, file)) = args.shards.wanted() {
        let outcome =
            with_progress(|progress| app::gate_shard(here(), &options, (shard, &file), &mut browsers, progress))?;
        return Ok(shards::tell(outcome, &file));
    }
    let checked = with_progress(|progress| app::gate(here(), &options, &mut browsers, progress))?;
    show(&checked, args.json, &args.reports)?;
    if let Some(summary) = std::env::var_os("GITHUB_STEP_SUMMARY")
        && !args.reports.writes_markdown_to(Path::new(&summary))
    {
        let text = render::markdown(&checked.report, checked.act);
        let file = File::options().append(true).create(true).open(&summary);
        file.and_then(|mut file| file.write_all(text.as_bytes())).at(Path::new(&summary))?;
    }
    Ok(checked.report.status().exit_code())
}
