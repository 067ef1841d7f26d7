//! A check's result for an agent. Some clients show only the text and the images, and others only the structured
//! content, so each holds the reasons, the draft and the pictures.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::judge::report::Finding;
use observer_store::{At, files};
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use crate::app::{self, Checked, Crop, Project, Result};
use crate::render;

const MAX_CROPS: usize = 4;
const MAX_FINDINGS: usize = 25;

pub(super) fn verdict(start: &Path, checked: &Checked, is_attempt: bool) -> Result<CallToolResult> {
    let report = &checked.report;
    let crops = app::crops(start, checked, MAX_CROPS)?;
    let mut content = vec![ContentBlock::text(render::markdown(report, checked.act))];
    for Crop { finding, pictures } in &crops {
        for (side, png) in [("Before", &pictures.before), ("After", &pictures.after)] {
            let Some(png) = png else { continue };
            content.push(ContentBlock::text(format!("{side}, in {}: {}", finding.scenes[0], finding.text)));
            content.push(ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"));
        }
    }
    let findings = report.findings();
    let brief = |finding: &Finding| {
        json!({
            "mark": finding.mark,
            "text": finding.text,
            "where": finding.whereabouts(report.scenes().len()),
            "source": finding.place.source,
        })
    };
    let mut result = CallToolResult::success(content);
    result.structured_content = Some(json!({
        "status": report.status(),
        "act": checked.act,
        "attemptRecorded": is_attempt && checked.act.is_some(),
        "summary": report.tally(),
        "findings": findings.iter().take(MAX_FINDINGS).map(brief).collect::<Value>(),
        "omittedFindings": findings.len().saturating_sub(MAX_FINDINGS),
        "draft": report.draft,
        "skippedScenes": report.skipped.len(),
        "pictures": saved(start, &crops)?,
    }));
    result.is_error = Some(checked.act.is_none());
    Ok(result)
}

/// Writes the pictures in place of those of the last call, and gives their paths for the agent to open.
fn saved(start: &Path, crops: &[Crop]) -> Result<Vec<Value>> {
    if crops.is_empty() {
        return Ok(Vec::new());
    }
    let folder = Project::find(start)?.state("pictures");
    if folder.exists() {
        fs::remove_dir_all(&folder).at(&folder)?;
    }
    let mut listed = Vec::new();
    for (Crop { finding, pictures }, number) in crops.iter().zip(1..) {
        let mut entry = json!({ "finding": finding.text, "scene": finding.scenes[0] });
        for (side, png) in [("before", &pictures.before), ("after", &pictures.after)] {
            let Some(png) = png else { continue };
            let file = folder.join(format!("{number}-{side}.png"));
            files::replace(&file, png)?;
            entry[side] = file.to_string_lossy().into();
        }
        listed.push(entry);
    }
    Ok(listed)
}
