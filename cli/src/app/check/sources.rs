//! Finding the project's file and line behind what a page tells of its sources.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use observer_capture::{Lead, Sought};
use observer_engine::judge::report::SceneReport;
use observer_engine::model::source::{Source, SourceQuery};
use percent_encoding::percent_decode_str;

use crate::app::project::{Project, read_bounded};
use crate::app::scenes::AskPage;

/// Each is a few calls to the browser.
const MOST_QUERIES: usize = 24;
const MOST_FILES: usize = 100_000;
const STYLE_SHEETS: [&str; 4] = [".css", ".scss", ".sass", ".less"];

pub(super) struct SourceFinder {
    project: Project,
    /// The paths of the files that git would track, listed when the first is looked for.
    files: OnceLock<Vec<String>>,
}

struct Candidate {
    source: Source,
    /// Whether its file was written after the baseline was captured.
    is_recent: bool,
    /// Whether its file holds what was sought.
    is_confirmed: bool,
}

impl SourceFinder {
    pub fn new(project: &Project) -> Self {
        Self { project: project.clone(), files: OnceLock::new() }
    }

    /// Gives the first lines of a report their source. `baseline_time` is when the baseline was captured.
    pub fn locate(&self, report: &mut SceneReport, ask: AskPage, baseline_time: Option<SystemTime>) {
        let mut places: Vec<_> = report.places().filter(|place| place.query.is_some()).take(MOST_QUERIES).collect();
        let queries: Vec<SourceQuery> = places.iter_mut().filter_map(|place| place.query.take()).collect();
        if queries.is_empty() {
            return;
        }
        for ((place, query), leads) in places.into_iter().zip(&queries).zip(ask(&queries)) {
            let candidates = leads.iter().filter_map(|lead| self.follow(lead, query, baseline_time));
            place.source = candidates.min_by_key(|it| (!it.is_recent, !it.is_confirmed)).map(|it| it.source);
        }
    }

    fn follow(&self, lead: &Lead, query: &SourceQuery, baseline_time: Option<SystemTime>) -> Option<Candidate> {
        let path = path_in(&lead.address);
        if path.contains("node_modules/") {
            return None;
        }
        let Some(file) = self.project_file(&path) else {
            // Only an address on the server is told. Any other may be a path of this machine.
            let is_served_sheet = lead.address.starts_with("http")
                && !path.starts_with("/@fs/")
                && STYLE_SHEETS.iter().any(|ending| path.ends_with(ending));
            let source = Source { file: path, line: lead.line, name: lead.name.clone() };
            return is_served_sheet.then_some(Candidate { source, is_recent: false, is_confirmed: false });
        };
        let on_disk = self.project.root().join(file);
        let bytes = read_bounded(&on_disk).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().collect();
        let found = match &lead.sought {
            Sought::Declaration { selector, property, value } => {
                declaration_line(&lines, lead.line, selector, property, value)
            }
            Sought::Component => nearest_line_with(&lines, &query.clue, lead.line),
            Sought::Document => Some(nearest_line_with(&lines, &query.clue, None)?),
        };
        let modified = fs::metadata(&on_disk).and_then(|about| about.modified()).ok();
        Some(Candidate {
            source: Source { file: file.into(), line: found.or(lead.line), name: lead.name.clone() },
            is_recent: baseline_time.is_some() && modified > baseline_time,
            is_confirmed: found.is_some(),
        })
    }

    /// The file whose path ends as `path` does, for the longest stretch.
    fn project_file(&self, path: &str) -> Option<&str> {
        let shared =
            |file: &str| file.rsplit('/').zip(path.rsplit('/')).take_while(|(own, other)| own == other).count();
        let fits = |file: &&String| {
            let shared = shared(file);
            shared == file.split('/').count() || shared == path.trim_start_matches('/').split('/').count()
        };
        let files = self.files.get_or_init(|| tracked_files(self.project.root()));
        files.iter().filter(fits).min_by_key(|file| (usize::MAX - shared(file), file.len())).map(String::as_str)
    }
}

fn tracked_files(root: &Path) -> Vec<String> {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.require_git(false).filter_entry(|entry| entry.file_name() != "node_modules");
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter_map(|file| Some(file.path().strip_prefix(root).ok()?.to_str()?.to_owned())).take(MOST_FILES).collect()
}

/// The path in a file's name or address, such as `webpack://app/./src/a.css?1`.
fn path_in(address: &str) -> String {
    let url = url::Url::parse(address);
    let path = url.as_ref().map_or(address.split('?').next().unwrap_or_default(), url::Url::path);
    let index = if path.ends_with('/') { "index.html" } else { "" };
    format!("{}{index}", percent_decode_str(path).decode_utf8_lossy())
}

/// Lines count from 1.
fn nearest_line_with(lines: &[&str], clue: &str, near: Option<usize>) -> Option<usize> {
    let having = lines.iter().zip(1_usize..).filter(|(line, _)| !clue.is_empty() && line.contains(clue));
    having.map(|(_, number)| number).min_by_key(|number| number.abs_diff(near.unwrap_or(0)))
}

/// The line that is `told`, if it sets that property. Without a source map, it has to be searched for.
fn declaration_line(lines: &[&str], told: Option<usize>, selector: &str, property: &str, value: &str) -> Option<usize> {
    let squeezed = |text: &str| text.replace(char::is_whitespace, "").to_lowercase();
    let start = format!("{property}:");
    let has = |number: usize, wanted: &str| {
        number.checked_sub(1).and_then(|index| lines.get(index)).is_some_and(|line| squeezed(line).contains(wanted))
    };
    if told.is_some_and(|told| has(told, &start)) {
        return told;
    }
    // A CSS module's class `._card_1x9z_3` was written `.card`.
    let last = selector.rsplit([' ', '.']).next().unwrap_or_default();
    let class = format!(".{}", last.trim_start_matches('_').split(['_', '[', ':']).next().unwrap_or_default());
    let rule = nearest_line_with(lines, &class, None).filter(|_| class.len() > 1);
    let first_from = |from: usize, wanted: &str| (from..=lines.len()).find(|number| has(*number, wanted));
    first_from(rule.unwrap_or(1), &squeezed(&format!("{start}{value}"))).or_else(|| first_from(rule?, &start))
}
