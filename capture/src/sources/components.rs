//! The components that drew an element.

use serde::Deserialize;
use serde_json::{Value, json};

use super::maps::{Position, SourceMaps};
use super::{Lead, Sought};
use crate::tab::Tab;

const SCRIPT: &str = include_str!("../../scripts/components.js");

#[derive(Deserialize)]
struct Origin {
    address: String,
    line: Option<u32>,
    column: Option<u32>,
    name: Option<String>,
}

/// Those of libraries are left out: nobody edits them.
pub(super) async fn component_leads(tab: &Tab, node: u64, maps: &mut SourceMaps<'_>) -> Option<Vec<Lead>> {
    let resolved: Value = tab.call("DOM.resolveNode", json!({ "backendNodeId": node })).await.ok()?;
    let call = json!({
        "objectId": resolved["object"]["objectId"],
        "functionDeclaration": format!("function () {{ {SCRIPT}\nreturn componentsOf(this); }}"),
        "returnByValue": true,
    });
    let answer: Value = tab.call("Runtime.callFunctionOn", call).await.ok()?;
    let origins = Vec::<Origin>::deserialize(&answer["result"]["value"]).ok()?;

    let mut leads = Vec::new();
    for Origin { mut address, line, column, name } in origins {
        if address.contains("node_modules") {
            continue;
        }
        let mut source_line = line.map(|line| line as usize);
        if let (Some(line), Some(column)) = (line, column) {
            let position = Position { line: line.saturating_sub(1), column: column.saturating_sub(1) };
            let original = maps.original_of_script(&address, position).await;
            source_line = original.as_ref().map(|(_, line)| *line);
            address = original.map_or(address, |(source, _)| source);
        }
        let name = name.map(|name| format!("<{name}>"));
        leads.push(Lead { address, line: source_line, name, sought: Sought::Component });
    }
    Some(leads)
}
