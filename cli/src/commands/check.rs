use std::fs;
use std::path::PathBuf;

use observer_store::At;

use super::flags::{ClauseFlags, RunFlags};
use super::output::{say_json, unless_reader_left};
use super::progress::with_progress;
use super::{here, project, report};
use crate::app::{self, CheckOptions, Checked, Result, Rig, Watcher};
use crate::render;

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
    #[command(flatten)]
    reports: ReportFlags,
    /// Check again whenever a file of the project changes, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    clauses: ClauseFlags,
}

#[derive(clap::Args)]
pub struct ReportFlags {
    /// Also write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write it in Markdown, for a pull-request comment or a job summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write it as one HTML file, with the pictures
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReportFlags {
    fn write(&self, checked: &Checked) -> Result<()> {
        let documents: [(_, &dyn Fn() -> Result<String>); 3] = [
            (&self.junit, &|| Ok(render::junit(&checked.report))),
            (&self.markdown, &|| Ok(render::markdown(&checked.report, checked.act))),
            (&self.html, &|| app::html_report(here(), checked)),
        ];
        for (path, document) in documents.into_iter().filter_map(|(path, document)| Some((path.as_ref()?, document))) {
            // It is written in place, since a job summary or `/dev/stdout` must not be replaced.
            path.parent().map_or(Ok(()), fs::create_dir_all).at(path)?;
            unless_reader_left(fs::write(path, document()?)).at(path)?;
        }
        Ok(())
    }
}

pub fn run(args: Args) -> Result<u8> {
    let mut options = CheckOptions { alias: args.alias, run: args.run.options(), attempt: None };
    options.run.overrides.clauses = args.clauses.typed();
    let mut watcher = args.watch.then(|| Watcher::new(&project()?)).transpose()?;
    let mut rig = args.run.origin.browser.rig();
    loop {
        let checked = once(&options, &mut rig, args.json, &args.reports)?;
        let Some(watcher) = &mut watcher else { return Ok(checked.report.status().exit_code()) };
        note!("Watching for changes. Ctrl-C stops.");
        let changed = watcher.changed(&rig)?;
        note!("");
        note!("{} changed", changed.display());
    }
}

/// Runs one check, and prints its result.
pub fn once(options: &CheckOptions, rig: &mut Rig, as_json: bool, files: &ReportFlags) -> Result<Checked> {
    let Checked { report, act } = with_progress(|progress| app::check(here(), options, rig, progress))?;
    if as_json {
        say_json(&report.to_json(act))
    } else {
        report::print(&report, act)
    }
    if !report.has_scenes {
        report.worst().warnings.iter().for_each(|warning| note!("warning: {warning}"));
    }
    let checked = Checked { report, act };
    files.write(&checked).map(|()| checked)
}
