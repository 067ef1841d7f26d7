//! A check's result as text. The labelled lines are fixed, and describe the worst scene.

use observer_engine::judge::design::RequirementStatus;
use observer_engine::judge::report::{CheckResult, ComparisonState, Report, SceneReport, SectionState};
use observer_engine::model::bounded::counted;
use observer_engine::model::id::ActId;
use observer_engine::model::status::{ClauseStatus, Status};

use super::output::{Tone, say_marked, widest};

const SHOWN_CHANGES: usize = 12;

pub fn tone(status: Status) -> Tone {
    match status {
        Status::Pass => Tone::Good,
        Status::ReviewRequired => Tone::Unsure,
        Status::Fail | Status::Blocked => Tone::Bad,
    }
}

pub fn print(report: &Report, act: Option<ActId>) {
    let worst = report.worst();
    say_marked(tone(report.status()), format_args!("Check: {}", report.status()), "");
    labelled(&worst.result, report.has_scenes);
    if !report.has_scenes {
        explanation(worst);
    }
    for blocker in &worst.result.blockers {
        say!("Blocker: {} - {}", blocker.code, blocker.message);
    }
    if report.status() == Status::ReviewRequired {
        say!("Acceptance: {}", worst.review.join("; "));
    }
    if let Some(change) = &report.change {
        say!("Change: {} {}", change.id.short(), change.title);
    }
    if !report.overrides.is_empty() {
        say!("Flags: this result holds only with {}", report.overrides.flags().join(" "));
    }
    let mut scenes: Vec<_> = report.named_scenes().collect();
    scenes.sort_by_key(|scene| std::cmp::Reverse(scene.result.status));
    for (index, scene) in scenes.iter().enumerate() {
        if index == 0 || scenes[index - 1].result.status != Status::Pass {
            say!("");
        }
        say_marked(tone(scene.result.status), scene.result.status, format_args!("  {}", scene.scene));
        explanation(scene);
        // The labelled lines have given the reasons of a single scene.
        if scenes.len() > 1 {
            for blocker in &scene.result.blockers {
                say_marked(Tone::Bad, "  stop", format_args!("  {} - {}", blocker.code, blocker.message));
            }
        }
        if scenes.len() > 1 || report.status() != Status::ReviewRequired {
            for reason in &scene.review {
                say_marked(Tone::Unsure, "  look", format_args!("  {reason}"));
            }
        }
        if let Some(pixels) = &scene.pixels {
            say!("  diff  {}", pixels.diff_image);
        }
        for warning in &scene.warnings {
            say!("  note  {warning}");
        }
    }
    if !report.draft.is_empty() {
        say!("");
        say!("If all of this was intended, these clauses say so:");
        say!("Draft: {}", report.draft.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "));
    }
    if !report.has_scenes {
        say!("Inspect: frontend-observer view");
    } else if let Some(act) = act {
        say!("");
        say!("Inspect: frontend-observer show {}", act.short());
    }
}

fn labelled(result: &CheckResult, has_scenes: bool) {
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
    // A 2.0.0 project has a contract without configuring one.
    let contract = if has_scenes && !result.contract.configured { SectionState::NotRun } else { result.contract.state };
    say!("Contract: {}", section_state(contract));
    if !has_scenes {
        for problem in &result.contract.failed_clauses {
            let role = problem.category.map_or(problem.source.clone(), |category| category.to_string());
            say!("  {role} {}: FAIL", problem.clause_id);
        }
    }
    say!("Reference: {}", section_state(result.reference.state));
    if !has_scenes {
        for failed in &result.reference.failed_requirements {
            say!("  {} {}: FAIL", failed.category, failed.requirement_id);
        }
    }
    say!("Unexpected changes: {}", result.contract.unexpected_changes.len());
}

fn section_state(state: SectionState) -> String {
    if state == SectionState::NotConfigured { "not configured".into() } else { state.to_string() }
}

/// Each clause and change, with what was expected and what was found.
fn explanation(scene: &SceneReport) {
    let judged = scene.result.contract.persisted.is_some();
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
