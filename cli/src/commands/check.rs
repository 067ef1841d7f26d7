//! `check`: judging the pages, once or whenever a file changes.

use std::fs;
use std::path::{Path, PathBuf};

use observer_store::At;

use super::common::{here, project};
use super::flags::{ClauseFlags, RunFlags};
use super::output::{say_json, unless_reader_left};
use super::progress::with_progress;
use super::report;
use super::shards::{self, ShardFlags};
use crate::app::{self, Browsers, CheckOptions, Checked, Result, Shard, Watcher};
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
    #[arg(long, conflicts_with_all = ["shard", "join"])]
    watch: bool,
    /// Capture only the scenes that load something else than they did last time. `--watch` always does
    #[arg(long, conflicts_with_all = ["shard", "join"])]
    changed: bool,
    #[command(flatten)]
    shards: ShardFlags,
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
    options.changed = args.changed || args.watch;
    options.join = args.shards.join.clone();
    let mut watcher = if args.watch { Some(Watcher::new(&project()?)?) } else { None };
    let mut browsers = args.run.origin.browser.browsers();
    if let Some(shard) = args.shards.wanted() {
        return only_shard(&options, shard, &mut browsers);
    }
    loop {
        let checked = once(&options, &mut browsers, args.json, &args.reports)?;
        let Some(watcher) = &mut watcher else { return Ok(checked.report.status().exit_code()) };
        note!("Watching for changes. Ctrl-C stops.");
        let changed = watcher.changed(&browsers)?;
        note!("");
        note!("{} changed", changed.display());
    }
}

/// Gives the exit code.
pub fn only_shard(options: &CheckOptions, (shard, file): (Shard, PathBuf), browsers: &mut Browsers) -> Result<u8> {
    let outcome = with_progress(|progress| app::capture_shard(here(), options, (shard, &file), browsers, progress))?;
    Ok(shards::tell(outcome, &file))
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
