//! What an agent can call. Each tool is a thin front on one function of [`crate::app`].

use std::collections::VecDeque;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::history::change::Coordination;
use observer_engine::model::json::to_value;
use observer_engine::model::name::Glob;
use observer_engine::model::observation::Origin;
use observer_engine::model::target::TargetName;
use rmcp::model::{CallToolResult, ContentBlock, Tool, ToolAnnotations};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::app::changes::{self, HandoffOptions};
use crate::app::{self, AttemptOptions, Browsers, CheckOptions, Error, Project, Recorded, Result};
use crate::render;

const MAX_CROPS: usize = 4;
const MAX_HISTORY: usize = 200;

type Call = fn(&Path, Value, &mut Browsers) -> Result<CallToolResult>;

struct Entry {
    name: &'static str,
    description: &'static str,
    parameters: &'static [Parameter],
    records: bool,
    call: Call,
}

/// Every parameter is optional.
struct Parameter {
    name: &'static str,
    json_type: &'static str,
    meaning: &'static str,
}

const BASE_URL: Parameter =
    Parameter { name: "baseUrl", json_type: "string", meaning: "The origin to capture from, if not the config's" };

const TOOLS: [Entry; 5] = [
    Entry {
        name: "status",
        description: "What is approved, where this branch's change stands, and what comes next.",
        parameters: &[],
        records: false,
        call: status,
    },
    Entry {
        name: "handoff",
        description: "The task of the active change: what must happen, what may, what must hold, the last failure and the reviewer's comment.",
        parameters: &[],
        records: false,
        call: handoff,
    },
    Entry {
        name: "check",
        description: "Captures the pages and judges them. Gives PASS, FAIL, REVIEW_REQUIRED or BLOCKED, each reason, and before and \
                      after pictures of what failed. Call it as often as you like: it uses up no attempt.",
        parameters: &[
            Parameter {
                name: "scene",
                json_type: "string",
                meaning: "Only the scenes that match, such as `orders` or `*@phone`",
            },
            BASE_URL,
        ],
        records: true,
        call: check,
    },
    Entry {
        name: "record_attempt",
        description: "Checks every scene and records the result for a person to review. No further attempt is possible until they ask \
                      for a correction, so call it only when `check` passes.",
        parameters: &[
            BASE_URL,
            Parameter {
                name: "runId",
                json_type: "string",
                meaning: "The id of the orchestrator run that made the edit",
            },
        ],
        records: true,
        call: record_attempt,
    },
    Entry {
        name: "history",
        description: "The latest acts of the log. With a scene, each approved change to it instead: both values, who, when and why.",
        parameters: &[
            Parameter { name: "scene", json_type: "string", meaning: "One scene" },
            Parameter { name: "target", json_type: "string", meaning: "With a scene, only changes to this target" },
            Parameter {
                name: "limit",
                json_type: "integer",
                meaning: "How many entries, up to 200. The default is 20",
            },
        ],
        records: false,
        call: history,
    },
];

pub(super) fn list() -> Vec<Tool> {
    let tool = |entry: &Entry| {
        let described = entry.parameters.iter().map(|Parameter { name, json_type, meaning }| {
            (*name, json!({ "type": json_type, "description": meaning }))
        });
        let schema =
            json!({ "type": "object", "properties": Value::from_iter(described), "additionalProperties": false });
        let hints = ToolAnnotations::new().read_only(!entry.records).destructive(false).open_world(false);
        Tool::new(entry.name, entry.description, rmcp::model::object(schema)).with_annotations(hints)
    };
    TOOLS.iter().map(tool).collect()
}

pub(super) fn find(name: &str) -> Option<impl Fn(&Path, Value, &mut Browsers) -> Result<CallToolResult> + use<>> {
    let Entry { parameters, call, .. } = *TOOLS.iter().find(|entry| entry.name == name)?;
    Some(move |start: &Path, arguments: Value, browsers: &mut Browsers| {
        let mut keys = arguments.as_object().into_iter().flat_map(|members| members.keys());
        match keys.find(|key| parameters.iter().all(|known| known.name != *key)) {
            Some(key) => Err(Error::Usage(format!("this tool has no argument {key:?}"))),
            None => call(start, arguments, browsers),
        }
    })
}

fn argument<T: DeserializeOwned>(arguments: &Value, name: &str) -> Result<Option<T>> {
    Option::deserialize(&arguments[name]).map_err(|problem| Error::Usage(format!("`{name}`: {problem}")))
}

fn answer(content: Vec<ContentBlock>, structured: Value) -> Result<CallToolResult> {
    let mut result = CallToolResult::success(content);
    result.structured_content = Some(structured);
    Ok(result)
}

fn status(start: &Path, _: Value, _: &mut Browsers) -> Result<CallToolResult> {
    Ok(CallToolResult::structured(to_value(&app::status(&Project::find(start)?, None)?)))
}

fn handoff(start: &Path, _: Value, _: &mut Browsers) -> Result<CallToolResult> {
    let handoff = changes::handoff(&Project::find(start)?, None, &HandoffOptions::default())?;
    answer(vec![ContentBlock::text(handoff.to_markdown())], to_value(&handoff))
}

fn check(start: &Path, arguments: Value, browsers: &mut Browsers) -> Result<CallToolResult> {
    let mut options = CheckOptions::default();
    options.run.overrides.scenes.extend(argument::<Glob>(&arguments, "scene")?);
    judge(start, &arguments, options, browsers)
}

fn record_attempt(start: &Path, arguments: Value, browsers: &mut Browsers) -> Result<CallToolResult> {
    let coordination = argument::<String>(&arguments, "runId")?.map(|id| Coordination::new(&id, None)).transpose();
    let attempt = AttemptOptions {
        change: None,
        coordination: coordination.map_err(|problem| Error::Usage(format!("`runId`: {problem}")))?,
    };
    judge(start, &arguments, CheckOptions { attempt: Some(attempt), ..CheckOptions::default() }, browsers)
}

fn judge(
    start: &Path,
    arguments: &Value,
    mut options: CheckOptions,
    browsers: &mut Browsers,
) -> Result<CallToolResult> {
    options.run.overrides.base_url = argument::<Origin>(arguments, "baseUrl")?;
    let checked = app::check(start, &options, browsers, &|_| {})?;
    let mut content = vec![ContentBlock::text(render::markdown(&checked.report, checked.act))];
    for (scene, crop) in app::failure_crops(start, &checked, MAX_CROPS)? {
        for (side, png) in [("Before", crop.pictures.before), ("After", crop.pictures.after)] {
            let Some(png) = png else { continue };
            content.push(ContentBlock::text(format!("{side}: {} in {scene}", crop.label)));
            content.push(ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"));
        }
    }
    // The scenes that passed have nothing to act on, and would crowd the agent's context.
    let attempt_recorded = checked.act.is_some() && options.attempt.is_some();
    let summary = json!({ "status": checked.report.status(), "act": checked.act, "attemptRecorded": attempt_recorded });
    let mut result = answer(content, summary)?;
    result.is_error = Some(checked.act.is_none());
    Ok(result)
}

fn history(start: &Path, arguments: Value, _: &mut Browsers) -> Result<CallToolResult> {
    let project = Project::find(start)?;
    let limit = argument(&arguments, "limit")?.unwrap_or(20).min(MAX_HISTORY);
    if let Some(scene) = argument::<Glob>(&arguments, "scene")? {
        let mut approvals = app::blame(&project, &scene, argument::<TargetName>(&arguments, "target")?.as_ref())?;
        approvals.truncate(limit);
        for approval in &mut approvals {
            approval.differences.truncate(20);
        }
        return Ok(CallToolResult::structured(json!({ "approvals": to_value(&approvals) })));
    }
    let mut acts = VecDeque::new();
    for recorded in app::log(&project)? {
        acts.push_back(recorded?);
        if acts.len() > limit {
            acts.pop_front();
        }
    }
    let row = |Recorded { seq, id, act, .. }: &Recorded| {
        json!({
            "seq": seq,
            "id": id,
            "time": act.time,
            "actor": act.actor,
            "kind": act.kind,
            "summary": act.body.summary(),
        })
    };
    Ok(CallToolResult::structured(json!({ "acts": acts.iter().map(row).collect::<Value>() })))
}
