//! A check's result as text. Its first line is fixed, and its findings follow.

use observer_engine::judge::report::{Finding, Mark, Report};
use observer_engine::model::id::ActId;
use observer_engine::model::status::Status;

use super::output::{Tone, say_marked, widest};
use super::report_1x;

const SHOWN_PROBLEMS: usize = 12;
const SHOWN_OTHERS: usize = 8;
/// A longer text pushes its own line's other columns to the right.
const WIDEST_COLUMN: usize = 48;

pub fn tone(status: Status) -> Tone {
    match status {
        Status::Pass => Tone::Good,
        Status::ReviewRequired => Tone::Unsure,
        Status::Fail | Status::Blocked => Tone::Bad,
    }
}

pub fn print(report: &Report, act: Option<ActId>) {
    say_marked(tone(report.status()), format_args!("Check: {}", report.status()), "");
    if !report.has_scenes {
        report_1x::print(report);
        say_scope(report);
        return say!("Inspect: frontend-observer view");
    }
    let findings = report.findings();
    let scene_count = report.scenes().len();
    if report.named_scenes().next().is_some() {
        say!("{}", report.tally());
    }
    for finding in findings.iter().filter(|finding| finding.mark == Mark::Stop).take(SHOWN_PROBLEMS) {
        let scenes = finding.whereabouts(scene_count);
        let scenes = if scenes.is_empty() { scenes } else { format!(" ({scenes})") };
        say!("Blocker: {} - {}{scenes}", finding.kind, finding.text);
    }
    let others: Vec<_> = findings.into_iter().filter(|finding| finding.mark != Mark::Stop).collect();
    say_findings(&others, scene_count, |finding| finding.mark.to_string());

    say_scope(report);
    let diff = report.scenes().iter().filter_map(|scene| scene.pixels.as_ref()).find(|pixels| pixels.unexplained);
    if diff.is_some() {
        say!("Pixels: `frontend-observer view` shows them");
    }
    if !report.draft.is_empty() {
        say!("If all of this was intended, these clauses say so:");
        say!("Draft: {}", report.draft.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "));
    }
    if let Some(act) = act {
        say!("Inspect: frontend-observer show {}", act.short());
    }
}

/// What the check was judged by, and what narrowed it.
fn say_scope(report: &Report) {
    if let Some(change) = &report.change {
        say!("Change: {} {}", change.id.short(), change.title);
    }
    for remark in report.all_remarks() {
        say!("Note: {remark}");
    }
    if !report.overrides.is_empty() {
        say!("Flags: this result holds only with {}", report.overrides.flags().join(" "));
    }
}

/// One line each, and only the first few of each mark. `word` gives the word that a line starts with.
pub fn say_findings(findings: &[Finding], scene_count: usize, word: impl Fn(&Finding) -> String) {
    let word_width = widest(findings.iter().map(&word)).max(4);
    let placed = findings.iter().filter(|finding| !finding.whereabouts(scene_count).is_empty());
    let width = widest(placed.map(|finding| &finding.text).filter(|text| text.chars().count() <= WIDEST_COLUMN));
    for alike in findings.chunk_by(|one, next| one.mark == next.mark) {
        let (tone, most) = match alike[0].mark {
            Mark::Stop | Mark::Fail => (Tone::Bad, SHOWN_PROBLEMS),
            Mark::Look => (Tone::Unsure, SHOWN_PROBLEMS),
            Mark::Ok | Mark::Edit => (Tone::Good, SHOWN_OTHERS),
            Mark::Note => (Tone::Unsure, SHOWN_OTHERS),
        };
        for finding in alike.iter().take(most) {
            let source = finding.place.source.as_ref().map(ToString::to_string).unwrap_or_default();
            let columns = [format!("{:width$}", finding.text), finding.whereabouts(scene_count), source];
            let rest = columns.into_iter().filter(|column| !column.is_empty()).collect::<Vec<_>>().join("  ");
            say_marked(tone, format_args!("  {:word_width$}", word(finding)), format_args!("  {}", rest.trim_end()));
        }
        if alike.len() > most {
            say!("  {:word_width$}  and {} more", "", alike.len() - most);
        }
    }
}
