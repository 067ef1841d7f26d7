//! A check's result in Markdown, for a pull-request comment, a job summary or a coding agent.

use observer_engine::judge::report::Report;
use observer_engine::model::bounded::{counted, shortened};
use observer_engine::model::id::ActId;
use observer_engine::model::markup::code_span;
use observer_engine::model::status::Status;

// These keep it under the 65,536 characters of a GitHub comment.
const MAX_SCENES: usize = 12;
const MAX_LINES: usize = 12;
const MAX_LENGTH: usize = 300;

/// It is short enough for a comment on GitHub, and leaves out the scenes that passed.
pub fn markdown(report: &Report, act: Option<ActId>) -> String {
    let quote = |text: &str| code_span(&shortened(text, MAX_LENGTH));
    let mut troubled: Vec<_> = report.scenes().iter().filter(|scene| scene.result.status != Status::Pass).collect();
    troubled.sort_by_key(|scene| std::cmp::Reverse(scene.result.status));
    let all = report.scenes().len();
    let mut blocks = vec![format!("## frontend-observer: {}", report.status())];
    if let Some(act) = act {
        blocks.push(format!(
            "{} of {} passed. Recorded as `{}`.",
            all - troubled.len(),
            counted(all, "scene"),
            act.short()
        ));
    }
    if let Some(change) = &report.change {
        blocks.push(format!("Judged by change `{}`: {}", change.id.short(), quote(change.title.as_str())));
    }
    if !report.overrides.is_empty() {
        blocks.push(format!("This result holds only with {}.", quote(&report.overrides.flags().join(" "))));
    }
    for scene in troubled.iter().take(MAX_SCENES) {
        let name = if act.is_some() { format!(" {}", quote(scene.scene.as_str())) } else { String::new() };
        let mut lines = scene.problems();
        lines.extend(scene.warnings.iter().map(|warning| format!("note: {warning}")));
        let mut items: Vec<_> = lines.iter().take(MAX_LINES).map(|line| format!("- {}", quote(line))).collect();
        if lines.len() > MAX_LINES {
            items.push(format!("- and {} more", lines.len() - MAX_LINES));
        }
        blocks.extend([format!("### {}{name}", scene.result.status), items.join("\n")]);
    }
    if troubled.len() > MAX_SCENES {
        blocks.push(format!("{} did not pass either.", counted(troubled.len() - MAX_SCENES, "more scene")));
    }
    if !report.draft.is_empty() {
        let flags: Vec<_> = report.draft.iter().map(ToString::to_string).collect();
        blocks.push(format!(
            "If all of this was intended, these clauses say so: {}",
            code_span(&shortened(&flags.join(" "), 2000))
        ));
    }
    blocks.join("\n\n") + "\n"
}
