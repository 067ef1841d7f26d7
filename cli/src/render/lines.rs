//! What was found in one scene, as labelled lines. The HTML report and the viewer show them.

use std::fmt;

use observer_engine::judge::design::RequirementStatus;
use observer_engine::judge::report::SceneReport;
use observer_engine::model::geometry::Rect;
use observer_engine::model::status::ClauseStatus;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Good,
    Bad,
    Unsure,
}

/// Its class in the style sheet.
impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Unsure => "unsure",
        })
    }
}

pub(crate) struct Line {
    pub tone: Tone,
    pub label: &'static str,
    pub text: String,
    /// The id of its clause or requirement, or the name of its target.
    pub subject: String,
    pub area: Option<Rect>,
}

impl Line {
    fn new(tone: Tone, label: &'static str, text: &str) -> Self {
        Self { tone, label, text: text.replace(" -> ", " → "), subject: String::new(), area: None }
    }
}

pub(crate) fn lines(report: &SceneReport) -> Vec<Line> {
    let mut lines = Vec::new();
    for blocker in &report.result.blockers {
        lines.push(Line::new(Tone::Unsure, "In the way", &blocker.message));
    }
    for clause in &report.clauses {
        let label = match clause.role.as_str() {
            "requested" | "expected-dependent" => "Asked for",
            "permitted" => "Allowed",
            _ => "Must hold",
        };
        let tone = match clause.status {
            ClauseStatus::Pass => Tone::Good,
            ClauseStatus::Fail => Tone::Bad,
            ClauseStatus::Unavailable | ClauseStatus::Conflict => Tone::Unsure,
        };
        let line = Line::new(tone, label, &format!("{}: {}", clause.expected, clause.actual));
        lines.push(Line { subject: clause.clause_id.clone(), ..line });
    }
    for requirement in &report.requirements {
        let tone = match requirement.status {
            RequirementStatus::Pass => Tone::Good,
            RequirementStatus::Fail => Tone::Bad,
            RequirementStatus::Unavailable => Tone::Unsure,
        };
        let line = Line::new(tone, "Design", &requirement.description);
        lines.push(Line { subject: requirement.requirement_id.to_string(), ..line });
    }
    let was_judged = report.result.contract.persisted.is_some();
    let (tone, label) = if was_judged { (Tone::Bad, "Not asked for") } else { (Tone::Unsure, "Changed") };
    for change in &report.changes {
        let line = Line::new(tone, label, &format!("{}: {}", change.target, change.description));
        lines.push(Line { subject: change.target.clone(), area: change.r#box, ..line });
    }
    if report.change_count > report.changes.len() {
        lines.push(Line::new(tone, label, &format!("and {} more", report.change_count - report.changes.len())));
    }
    for reason in &report.review {
        lines.push(Line::new(Tone::Unsure, "Needs a look", reason));
    }
    for warning in &report.warnings {
        lines.push(Line {
            tone: Tone::Unsure,
            label: "Note",
            text: warning.clone(),
            subject: String::new(),
            area: None,
        });
    }
    lines
}
