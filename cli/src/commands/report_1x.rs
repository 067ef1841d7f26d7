//! The result of a check in a 1.x project, with the labelled lines of my-frontend-observer.

use observer_engine::judge::design::RequirementStatus;
use observer_engine::judge::report::{CheckResult, ComparisonState, Report, SceneReport, SectionState};
use observer_engine::model::bounded::counted;
use observer_engine::model::id::ActId;
use observer_engine::model::status::{ClauseStatus, Status};

use super::output::{Tone, say_marked, widest};

const SHOWN_CHANGES: usize = 12;

/// All that follows the first line, and comes before the scope.
pub(super) fn print(report: &Report) {
    let scene = report.worst();
    labelled(&scene.result);
    explanation(scene);
    for blocker in &scene.result.blockers {
        say!("Blocker: {} - {}", blocker.code, blocker.message);
    }
    if report.status() == Status::ReviewRequired {
        say!("Acceptance: {}", scene.review.join("; "));
    }
}

fn labelled(result: &CheckResult) {
    if let Some(side) = &result.baseline {
        say!("Baseline: {}", side.alias);
    }
    if let Some(side) = &result.candidate {
        say!("Candidate: {}", side.alias);
    }
    match (&result.comparison.persisted, result.comparison.state) {
        (Some(compared), state) => say!("Comparison: {state}, {}", counted(compared.difference_count, "difference")),
        (None, ComparisonState::NotRun) => {}
        (None, state) => say!("Comparison: {state}"),
    }
    say!("Contract: {}", section_state(result.contract.state));
    for problem in &result.contract.failed_clauses {
        let role = problem.category.map_or(problem.source.clone(), |category| category.to_string());
        say!("  {role} {}: FAIL", problem.clause_id);
    }
    say!("Reference: {}", section_state(result.reference.state));
    for failed in &result.reference.failed_requirements {
        say!("  {} {}: FAIL", failed.category, failed.requirement_id);
    }
    say!("Unexpected changes: {}", result.contract.unexpected_changes.len());
}

fn section_state(state: SectionState) -> String {
    if state == SectionState::NotConfigured { "not configured".into() } else { state.to_string() }
}

/// Each clause and change, with what was expected and what was found.
fn explanation(scene: &SceneReport) {
    let judged = scene.was_judged();
    let label = if judged { "unexpected" } else { "changed" };
    let width = widest(scene.clauses.iter().map(|line| line.expected.as_str()).chain([label])).min(40);
    for line in &scene.clauses {
        let (tone, mark) = match line.status {
            ClauseStatus::Pass => (Tone::Good, "  ok  "),
            ClauseStatus::Fail => (Tone::Bad, "  FAIL"),
            ClauseStatus::Unavailable | ClauseStatus::Conflict => (Tone::Unsure, "  open"),
        };
        // An id that was made from the clause tells nothing more.
        let id =
            if line.clause_id.ends_with(&line.expected.replace(' ', "-")) || line.clause_id.parse::<ActId>().is_ok() {
                String::new()
            } else {
                format!(" {}", line.clause_id)
            };
        say_marked(tone, mark, format_args!("  {:width$}  {} ({}{id})", line.expected, line.actual, line.role));
    }
    for line in &scene.requirements {
        say_requirement(line.status, &line.description);
    }
    let (tone, mark) = if judged { (Tone::Bad, "  FAIL") } else { (Tone::Unsure, "  look") };
    for change in scene.changes.iter().take(SHOWN_CHANGES) {
        say_marked(tone, mark, format_args!("  {label:width$}  {}: {}", change.target, change.description));
    }
    if scene.change_count > SHOWN_CHANGES {
        say!("        and {} more", scene.change_count - SHOWN_CHANGES);
    }
}

pub fn say_requirement(status: RequirementStatus, description: impl std::fmt::Display) {
    let (tone, mark) = match status {
        RequirementStatus::Pass => (Tone::Good, "  ok  "),
        RequirementStatus::Fail => (Tone::Bad, "  FAIL"),
        RequirementStatus::Unavailable => (Tone::Unsure, "  open"),
    };
    say_marked(tone, mark, format_args!("  {description}"));
}
