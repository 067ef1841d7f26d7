//! `check`: judging the pages, once or whenever a file changes.

use std::fs;
use std::path::{Path, PathBuf};

use observer_store::At;

use super::common::{here, project};
use super::flags::{ClauseFlags, RunFlags};
use super::output::{say_json, unless_reader_left};
use super::progress::with_progress;
use super::report;
use crate::app::{self, Browsers, CheckOptions, Checked, Result, Watcher};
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
    pub fn writes_markdown_to(&self, path: &Path) -> bool {
        self.markdown.as_deref() == Some(path)
    }

    fn write(&self, checked: &Checked) -> Result<()> {
        if let Some(path) = &self.junit {
            write_in_place(path, &render::junit(&checked.report))?;
        }
        if let Some(path) = &self.markdown {
            write_in_place(path, &render::markdown(&checked.report, checked.act))?;
        }
        if let Some(path) = &self.html {
            write_in_place(path, &app::html_report(here(), checked)?)?;
        }
        Ok(())
    }
}

/// A job summary or `/dev/stdout` must not be replaced by a new file.
fn write_in_place(path: &Path, document: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).at(path)?;
    }
    Ok(unless_reader_left(fs::write(path, document)).at(path)?)
}

pub fn run(args: Args) -> Result<u8> {
    let mut options = CheckOptions { alias: args.alias, run: args.run.options(), ..CheckOptions::default() };
    options.run.overrides.clauses = args.clauses.typed();
    let mut watcher = if args.watch { Some(Watcher::new(&project()?)?) } else { None };
    let mut browsers = args.run.origin.browser.browsers();
    loop {
        let checked = once(&options, &mut browsers, args.json, &args.reports)?;
        let Some(watcher) = &mut watcher else { return Ok(checked.report.status().exit_code()) };
        note!("Watching for changes. Ctrl-C stops.");
        let changed = watcher.changed(&browsers)?;
        note!("");
        note!("{} changed", changed.display());
    }
}

/// Runs one check, and prints its result.
pub fn once(options: &CheckOptions, browsers: &mut Browsers, as_json: bool, files: &ReportFlags) -> Result<Checked> {
    let checked = with_progress(|progress| app::check(here(), options, browsers, progress))?;
    show(&checked, as_json, files)?;
    Ok(checked)
}

/// Prints a result, and writes its reports.
pub fn show(checked: &Checked, as_json: bool, files: &ReportFlags) -> Result<()> {
    let Checked { report, act } = checked;
    if as_json {
        say_json(&report.to_json(*act))
    } else {
        report::print(report, *act)
    }
    if !report.has_scenes {
        for warning in &report.worst().warnings {
            note!("warning: {warning}");
        }
    }
    files.write(checked)
}
