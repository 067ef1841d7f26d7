//! What was found in one scene, as labelled lines for the viewer, and the labels of findings.

use std::fmt;

use observer_engine::judge::design::RequirementStatus;
use observer_engine::judge::explain::Place;
use observer_engine::judge::report::{Mark, SceneReport};
use observer_engine::model::geometry::Rect;
use observer_engine::model::status::ClauseStatus;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Good,
    Bad,
    Unsure,
}

impl Tone {
    pub fn of(mark: Mark) -> Self {
        match mark {
            Mark::Fail => Self::Bad,
            Mark::Ok | Mark::Edit => Self::Good,
            Mark::Stop | Mark::Look | Mark::Note => Self::Unsure,
        }
    }
}

/// What a document calls a finding of that mark and kind.
pub(crate) fn label_of(mark: Mark, kind: &str) -> &'static str {
    match (mark, kind) {
        (Mark::Stop, _) => "In the way",
        (Mark::Fail, "clause" | "requirement") => "Not met",
        (Mark::Fail, _) => "Not asked for",
        (Mark::Look, _) => "Needs a look",
        (Mark::Ok, _) => "Holds",
        (Mark::Edit, _) => "Changed",
        (Mark::Note, _) => "Note",
    }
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

    fn at(mut self, subject: impl ToString, place: &Place) -> Self {
        if let Some(source) = &place.source {
            self.text += &format!(" ({source})");
        }
        Self { subject: subject.to_string(), area: place.r#box, ..self }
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
        lines.push(line.at(&clause.clause_id, &clause.place));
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
    let (tone, label) = if report.was_judged() { (Tone::Bad, "Not asked for") } else { (Tone::Unsure, "Changed") };
    for change in &report.changes {
        let line = Line::new(tone, label, &format!("{}: {}", change.target, change.description));
        lines.push(line.at(&change.target, &change.place));
    }
    if report.change_count > report.changes.len() {
        lines.push(Line::new(tone, label, &format!("and {} more", report.change_count - report.changes.len())));
    }
    for reason in &report.review {
        lines.push(Line::new(Tone::Unsure, "Needs a look", reason));
    }
    for edit in &report.excused {
        let line = Line::new(Tone::Good, "Changed", &format!("{}: {}", edit.target, edit.description));
        lines.push(line.at(&edit.target, &edit.place));
    }
    lines.extend(report.warnings.iter().map(|warning| Line::new(Tone::Unsure, "Note", warning)));
    lines
}
