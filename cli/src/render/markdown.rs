//! A check's result in Markdown, for a pull-request comment, a job summary or a coding agent.

use observer_engine::judge::report::{Finding, Report};
use observer_engine::model::bounded::shortened;
use observer_engine::model::id::ActId;
use observer_engine::model::markup::code_span;

use super::labels::label_of;

// These keep it under the 65,536 characters of a GitHub comment.
const MAX_FINDINGS: usize = 40;
const MAX_LENGTH: usize = 300;

/// It is short enough for a comment on GitHub.
pub fn markdown(report: &Report, act: Option<ActId>) -> String {
    let mut blocks = vec![format!("## frontend-observer: {}", report.status())];
    if let Some(act) = act {
        blocks.push(format!("{}. Recorded as `{}`.", report.tally(), act.short()));
    }
    if let Some(change) = &report.change {
        blocks.push(format!("Judged by change `{}`: {}", change.id.short(), quote(change.title.as_str())));
    }
    blocks.extend(report.all_remarks().iter().take(MAX_FINDINGS).map(|remark| format!("**Note:** {}", quote(remark))));
    if !report.overrides.is_empty() {
        blocks.push(format!("This result holds only with {}.", quote(&report.overrides.flags().join(" "))));
    }
    let findings = report.findings();
    let mut items: Vec<_> = findings.iter().take(MAX_FINDINGS).map(|it| item(it, report.scenes().len())).collect();
    if findings.len() > MAX_FINDINGS {
        items.push(format!("- and {} more", findings.len() - MAX_FINDINGS));
    }
    if !items.is_empty() {
        blocks.push(items.join("\n"));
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

fn item(finding: &Finding, scene_count: usize) -> String {
    let mut item = format!("- **{}:** {}", label_of(finding.mark, &finding.kind), quote(&finding.text));
    if let Some(elements) = finding.elements() {
        item += &format!(", on {}", quote(&elements));
    }
    if let Some(scenes) = finding.scenes_among(scene_count) {
        // An `@` in prose would mention someone.
        let words = scenes.split(' ').map(|word| if word.contains('@') { quote(word) } else { word.into() });
        item += &format!(", {}", words.collect::<Vec<_>>().join(" "));
    }
    if let Some(source) = &finding.place.source {
        item += &format!(", from {}", quote(&source.to_string()));
    }
    item
}

fn quote(text: &str) -> String {
    code_span(&shortened(text, MAX_LENGTH))
}
