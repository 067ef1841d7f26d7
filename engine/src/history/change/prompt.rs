//! The handoff as a Markdown prompt. What people and pages wrote stands in code spans, so it stays data.

use super::handoff::{DesignTask, Handoff, SceneTask};
use crate::judge::design::Binding;
use crate::model::bounded::counted;
use crate::model::clause::Purpose;
use crate::model::json;
use crate::model::markup::code_span;
use crate::model::target::{Locator, Target};

const LEGEND: &str = "Lengths are in CSS pixels. `reflow` lets boxes move, resize and wrap, but never cuts off, \
                      covers, hides or restyles anything. All that is not listed must look exactly as it does now, in \
                      every scene.";

impl Handoff {
    /// The same task as a prompt, without the bounded context.
    pub fn to_markdown(&self) -> String {
        let mut text = format!("# Change {}: {}\n\n{LEGEND}\n", self.change.short(), code_span(self.title.as_str()));

        let mut notes: Vec<_> = self.notes.iter().map(|note| code_span(note.as_str())).collect();
        notes.extend(more(self.omitted_notes, "note"));
        text += &section("Notes", &notes);

        for task in &self.scenes {
            let title =
                format!("{} at {}, {}", code_span(task.scene.as_str()), task.viewport, code_span(task.url.as_str()));
            text += &section(&title, &task_items(task));
        }
        text +=
            &section("Pages to remove", &Vec::from_iter(self.dropped_pages.iter().map(|it| code_span(it.as_str()))));
        if let Some(others) = more(self.omitted_scenes, "scene") {
            text += &section("Other scenes", &[format!("{others}, which `change show` lists")]);
        }
        if let Some(failure) = &self.last_failure {
            let mut problems: Vec<_> = failure.problems.iter().map(|line| code_span(line)).collect();
            problems.extend(more(failure.omitted_problems, "problem"));
            text += &section(&format!("Attempt {} was {}", failure.attempt, failure.status), &problems);
        }
        if let Some(comment) = &self.reviewer_comment {
            text += &section("The reviewer says", &[code_span(comment.as_str())]);
        }

        let mut steps = Vec::from(self.verification_plan.map(String::from));
        steps.push(format!("To check: {}", code_span(&self.commands.check)));
        steps.push(format!("To record an attempt: {}", code_span(&self.commands.record_attempt)));
        text + &section("What to do", &steps)
    }
}

/// A heading and a list, or nothing if the list is empty.
fn section(title: &str, items: &[String]) -> String {
    if items.is_empty() {
        return String::new();
    }
    format!("\n## {title}\n\n- {}\n", items.join("\n- "))
}

fn more(count: usize, noun: &str) -> Option<String> {
    if count == 0 { None } else { Some(format!("and {}", counted(count, &format!("more {noun}")))) }
}

fn task_items(task: &SceneTask) -> Vec<String> {
    let mut items = Vec::new();
    if task.is_new {
        items.push("This page is new. It must fit its viewport, and show no damage and no error".into());
    }
    for clause in &task.clauses {
        items.push(format!("{}: {}", verb(clause.purpose), code_span(&clause.text)));
    }
    if let Some(DesignTask { image, bindings }) = &task.design {
        items.extend(image.iter().map(|file| format!("The design is the image {}", code_span(file.as_str()))));
        let bound = |it: &Binding| format!("Its region `{}` stands for `{}`", it.reference_region, it.runtime_target);
        items.extend(bindings.iter().map(bound));
    }
    for line in &task.requirements {
        items.push(format!("Must match the design. Now {}", code_span(line)));
    }
    if !task.targets.is_empty() {
        let targets: Vec<_> = task.targets.iter().map(target).collect();
        items.push(format!("Targets: {}", targets.join(", ")));
    }
    items
}

fn verb(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Request => "Must happen",
        Purpose::Expect => "Must follow",
        Purpose::Allow => "May happen",
        Purpose::Protect | Purpose::Preserve => "Must hold",
    }
}

fn target(Target { name, locators }: &Target) -> String {
    let found_by = match &locators[..] {
        [Locator::Css { selector }] => selector.to_string(),
        _ => json::compact(locators),
    };
    format!("`{name}` is {}", code_span(&found_by))
}
