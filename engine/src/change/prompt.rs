//! The handoff as a Markdown prompt. What people and pages wrote stands in code spans, so it stays data.

use super::{Handoff, Message};
use crate::bounded::counted;
use crate::contract::Purpose;
use crate::json;
use crate::markup::code_span;
use crate::observation::{Locator, Target};

const LEGEND: &str = "Lengths are in CSS pixels. `reflow` lets boxes move, resize and wrap, but never cuts off, covers, hides or \
                      restyles anything. All that is not listed must look exactly as it does now, in every scene.";

impl Handoff {
    /// The same task as a prompt, without the bounded context.
    pub fn to_markdown(&self) -> String {
        let mut lines = vec![
            format!("# Change {}: {}", self.change.short(), code_span(self.title.as_str())),
            String::new(),
            LEGEND.into(),
        ];
        let mut section = |title: String, items: Vec<String>| {
            if !items.is_empty() {
                lines.extend([String::new(), format!("## {title}"), String::new()]);
                lines.extend(items.into_iter().map(|item| format!("- {item}")));
            }
        };
        let more = |count, noun| (count > 0).then(|| format!("and {}", counted(count, &format!("more {noun}"))));
        let quote = |message: &Message| code_span(message.as_str());
        section("Notes".into(), self.notes.iter().map(quote).chain(more(self.omitted_notes, "note")).collect());
        for task in &self.scenes {
            let clauses =
                task.clauses.iter().map(|clause| format!("{}: {}", verb(clause.purpose), code_span(&clause.text)));
            let requirements =
                task.requirements.iter().map(|line| format!("Must match the design. Now {}", code_span(line)));
            let targets = (!task.targets.is_empty())
                .then(|| format!("Targets: {}", task.targets.iter().map(target).collect::<Vec<_>>().join(", ")));
            let title =
                format!("{} at {}, {}", code_span(task.scene.as_str()), task.viewport, code_span(task.url.as_str()));
            section(title, clauses.chain(requirements).chain(targets).collect());
        }
        section(
            "Other scenes".into(),
            more(self.omitted_scenes, "scene")
                .map(|text| format!("{text}, which `change show` lists"))
                .into_iter()
                .collect(),
        );
        if let Some(failure) = &self.last_failure {
            let problems =
                failure.problems.iter().map(|line| code_span(line)).chain(more(failure.omitted_problems, "problem"));
            section(format!("Attempt {} was {}", failure.attempt, failure.status), problems.collect());
        }
        section("The reviewer says".into(), self.reviewer_comment.iter().map(quote).collect());
        let commands = [
            format!("To check: {}", code_span(&self.commands.check)),
            format!("To record an attempt: {}", code_span(&self.commands.record_attempt)),
        ];
        section(
            "What to do".into(),
            self.verification_plan.iter().map(|step| step.to_string()).chain(commands).collect(),
        );
        lines.join("\n") + "\n"
    }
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
