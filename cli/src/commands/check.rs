use super::flags::{ClauseFlags, RunFlags};
use super::output::say_json;
use super::progress::with_progress;
use super::{here, project, report};
use crate::app::{self, CheckOptions, Checked, Result, Rig, Watcher};

/// Capture the pages and judge them against the baseline
///
/// Exits with 0 for PASS, 1 for FAIL, 2 for REVIEW_REQUIRED and 3 for BLOCKED.
#[derive(clap::Args)]
pub struct Args {
    /// Check against this alias instead of the default baseline
    alias: Option<String>,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
    /// Check again whenever a file of the project changes, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    clauses: ClauseFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let mut options = CheckOptions { alias: args.alias, run: args.run.options(), attempt: None };
    options.run.overrides.clauses = args.clauses.typed();
    let mut watcher = args.watch.then(|| Watcher::new(&project()?)).transpose()?;
    let mut rig = args.run.origin.browser.rig();
    loop {
        let checked = once(&options, &mut rig, args.json)?;
        let Some(watcher) = &mut watcher else { return Ok(checked.report.status().exit_code()) };
        note!("Watching for changes. Ctrl-C stops.");
        let changed = watcher.changed(&rig)?;
        note!("");
        note!("{} changed", changed.display());
    }
}

/// Runs one check, and prints its result.
pub fn once(options: &CheckOptions, rig: &mut Rig, as_json: bool) -> Result<Checked> {
    let Checked { report, act } = with_progress(|progress| app::check(here(), options, rig, progress))?;
    if as_json {
        say_json(&report.to_json(act))
    } else {
        report::print(&report, act)
    }
    if !report.has_scenes {
        report.worst().warnings.iter().for_each(|warning| note!("warning: {warning}"));
    }
    Ok(Checked { report, act })
}
