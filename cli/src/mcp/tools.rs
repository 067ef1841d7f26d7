//! What an agent can call. Each tool is a thin front on one function of [`crate::app`].

use std::collections::VecDeque;
use std::path::Path;

use observer_engine::history::change::Coordination;
use observer_engine::model::clause::{Purpose, TypedClause};
use observer_engine::model::json::to_value;
use observer_engine::model::name::Glob;
use observer_engine::model::observation::Origin;
use observer_engine::model::status::Status;
use observer_engine::model::target::TargetName;
use rmcp::model::{CallToolResult, ContentBlock, Tool, ToolAnnotations};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::verdict::verdict;
use crate::app::changes::{self, HandoffOptions};
use crate::app::{
    self, AttemptOptions, BaselineState, Browsers, CheckOptions, Error, Project, Recorded, Result, SceneStatus,
};

const MAX_NAMED_SCENES: usize = 10;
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

/// A list of strings.
const fn list_of(name: &'static str, meaning: &'static str) -> Parameter {
    Parameter { name, json_type: "array", meaning }
}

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
        description: "Captures the pages and judges them. Gives PASS, FAIL, REVIEW_REQUIRED or BLOCKED, each finding with its \
                      file and line, and before and after pictures. Call it as often as you like: it uses up no attempt.",
        parameters: &[
            Parameter {
                name: "scene",
                json_type: "string",
                meaning: "Only the scenes that match, such as `orders` or `*@phone`",
            },
            list_of("scenes", "Several such patterns"),
            list_of(
                "request",
                "Clauses that must hold, such as `{h1}.text = 'Overview'`. Not while a change is active",
            ),
            list_of("expect", "Clauses that must follow from a request"),
            list_of("allow", "Clauses that may happen, such as `page reflow`"),
            list_of("protect", "Clauses about what must not change, such as `{header} unchanged`"),
            list_of("preserve", "Clauses that held before, and must still hold"),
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
            let mut schema = json!({ "type": json_type, "description": meaning });
            if *json_type == "array" {
                schema["items"] = json!({ "type": "string" });
            }
            (*name, schema)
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

/// It stays short however many scenes there are.
fn status(start: &Path, _: Value, _: &mut Browsers) -> Result<CallToolResult> {
    let status = app::status(&Project::find(start)?, None)?;
    let unready = status.scenes.iter().filter(|scene| scene.baseline != BaselineState::Approved);
    let failing = status.scenes.iter().filter(|scene| scene.last_check.is_some_and(|last| last != Status::Pass));
    let some_of = |scenes: Vec<&SceneStatus>| {
        let names: Vec<_> = scenes.iter().take(MAX_NAMED_SCENES).map(|scene| &scene.scene).collect();
        json!({ "count": scenes.len(), "first": names })
    };
    let change = status.change.as_ref().map(|change| {
        json!({
            "id": change.id.short(),
            "title": change.title,
            "state": change.state,
            "active": change.active,
            "attemptCount": change.attempt_count,
        })
    });
    Ok(CallToolResult::structured(json!({
        "branch": status.branch,
        "sceneCount": status.scenes.len(),
        "withoutApprovedBaseline": some_of(unready.collect()),
        "lastCheck": status.last_check.as_ref().map(|check| json!({ "act": check.act.short(), "status": check.status })),
        "notPassing": some_of(failing.collect()),
        "change": change,
        "next": status.next,
    })))
}

fn handoff(start: &Path, _: Value, _: &mut Browsers) -> Result<CallToolResult> {
    let handoff = changes::handoff(&Project::find(start)?, None, &HandoffOptions::default())?;
    let mut result = CallToolResult::success(vec![ContentBlock::text(handoff.to_markdown())]);
    result.structured_content = Some(to_value(&handoff));
    Ok(result)
}

fn check(start: &Path, arguments: Value, browsers: &mut Browsers) -> Result<CallToolResult> {
    let mut options = CheckOptions { changed: true, ..CheckOptions::default() };
    let overrides = &mut options.run.overrides;
    overrides.scenes.extend(argument::<Glob>(&arguments, "scene")?);
    overrides.scenes.extend(argument::<Vec<Glob>>(&arguments, "scenes")?.unwrap_or_default());
    for purpose in [Purpose::Request, Purpose::Expect, Purpose::Allow, Purpose::Protect, Purpose::Preserve] {
        let texts: Vec<String> = argument(&arguments, &purpose.to_string())?.unwrap_or_default();
        overrides.clauses.extend(texts.into_iter().map(|text| TypedClause { purpose, text }));
    }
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
    verdict(start, &checked, options.attempt.is_some())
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
