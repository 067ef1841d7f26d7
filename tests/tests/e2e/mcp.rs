//! The MCP server, through the official SDK's client.

use base64::prelude::{BASE64_STANDARD, Engine};
use insta::assert_snapshot;
use observer_engine::model::picture::Picture;
use observer_tests::{eventually, normalised};
use rmcp::model::{CallToolRequestParams, object};
use rmcp::{ServiceError, ServiceExt};
use serde_json::{Value, json};

use crate::common::shop::{TALLER, approved_shop, page};

#[tokio::test]
async fn an_agent_checks_freely_and_records_one_attempt_but_decides_nothing() {
    let (site, workspace) = approved_shop();
    workspace.line(TALLER).exits(0);
    // The server keeps a browser of its own between calls.
    let workspace = workspace.with_variable("XDG_RUNTIME_DIR", "");
    let mut server =
        tokio::process::Command::from(workspace.command(&["mcp"])).stdin(std::process::Stdio::piped()).spawn().unwrap();
    let client = ().serve((server.stdout.take().unwrap(), server.stdin.take().unwrap())).await.unwrap();
    let names: Vec<_> = client.list_all_tools().await.unwrap().into_iter().map(|tool| tool.name).collect();
    assert_eq!(names, ["status", "handoff", "check", "record_attempt", "history"]);
    let request =
        |name: &'static str, arguments: Value| CallToolRequestParams::new(name).with_arguments(object(arguments));
    let call = async |name, arguments| {
        serde_json::to_value(client.call_tool(request(name, arguments)).await.unwrap()).unwrap()
    };
    let text = |result: &Value| normalised(result["content"][0]["text"].as_str().unwrap());
    assert_snapshot!(text(&call("handoff", json!({})).await), @"
    # Change [id]: `Taller`

    Lengths are in CSS pixels. `reflow` lets boxes move, resize and wrap, but never cuts off, covers, hides or restyles anything. All that is not listed must look exactly as it does now, in every scene.

    ## `home@desktop` at 800x600, `http://127.0.0.1:[port]/`

    - Must happen: `header.height +10`
    - May happen: `page reflow`
    - Targets: `header` is `header`, `main` is `main`

    ## What to do

    - Edit the source. frontend-observer never does, and its config, lock file and log must stay as they are.
    - Run the check as often as you like. It captures every scene again and compares it with the frozen baseline.
    - It passes only if every clause and requirement holds, and nothing changed that no clause accounts for.
    - Record an attempt when it passes. A person then accepts it or asks for a correction.
    - To check: `frontend-observer check baseline --json`
    - To record an attempt: `frontend-observer change check [id] --json`
    ");

    site.page(&page(82));
    let failed = call("check", json!({})).await;
    assert_eq!(failed["isError"], false);
    assert_snapshot!(text(&failed), @"
    ## frontend-observer: FAIL

    1 of 1 scene failed. Recorded as `[id]`.

    Judged by change `[id]`: `Taller`

    - **Not met:** `header.height +10: 60 -> 82`, on `header`
    - **Holds:** `page reflow (allowed): 2 changes`
    ");
    let pictures: Vec<_> =
        failed["content"].as_array().unwrap().iter().filter_map(|block| block["data"].as_str()).collect();
    let sizes = pictures
        .iter()
        .map(|data| Picture::decode(&BASE64_STANDARD.decode(data).unwrap()).map(|it| (it.width, it.height)).unwrap());
    assert_eq!(sizes.collect::<Vec<_>>(), [(800, 82 + 2 * 24); 2]);
    assert_ne!(pictures[0], pictures[1]);
    let structured = &failed["structuredContent"];
    assert_eq!(structured["findings"][0]["text"], "header.height +10: 60 -> 82");
    let saved = std::fs::read(structured["pictures"][0]["after"].as_str().unwrap()).unwrap();
    assert_eq!(BASE64_STANDARD.encode(saved), pictures[1]);

    let driver =
        || workspace.leftovers().into_iter().filter(|process| process.contains("chromedriver")).collect::<Vec<_>>();
    let warm = driver();
    site.page(&page(70));
    assert_eq!(call("check", json!({ "scene": "home" })).await["structuredContent"]["status"], "PASS");
    assert!(!warm.is_empty() && driver() == warm, "{warm:?}");
    let loosened = call("check", json!({ "allow": ["page restyle"] })).await;
    assert_eq!(loosened["isError"], true);
    assert!(text(&loosened).contains("already says what may change"));
    assert_snapshot!(text(&call("check", json!({ "approve": true })).await), @r#"this tool has no argument "approve""#);
    assert_eq!(call("record_attempt", json!({})).await["structuredContent"]["attemptRecorded"], true);
    let again = call("record_attempt", json!({})).await;
    assert_eq!(again["isError"], true);
    assert_snapshot!(text(&again), @"
    ## frontend-observer: BLOCKED

    - **In the way:** `` change [id] has an attempt that nobody has reviewed; a person runs `change correct`, `change accept` or `change abandon` ``
    ");
    match client.call_tool(request("accept", json!({}))).await {
        Err(ServiceError::McpError(error)) => assert_snapshot!(error, @r#"-32602: there is no tool "accept""#),
        other => panic!("the server should know no such tool, but gave {other:?}"),
    }

    // The server holds no lock while it waits, so a person can decide meanwhile.
    workspace.line("change accept").exits(0);
    assert_eq!(call("status", json!({})).await["structuredContent"]["change"]["state"], "accepted");
    workspace.line("change land").exits(0);
    assert_eq!(call("history", json!({ "limit": 1 })).await["structuredContent"]["acts"][0]["kind"], "land");
    let blamed = call("history", json!({ "scene": "home", "target": "header" })).await;
    assert_eq!(blamed["structuredContent"]["approvals"][0]["change"]["title"], "Taller");

    // Without an active change, an agent gets a draft, and may try clauses.
    site.page(&page(75));
    let draft = call("check", json!({})).await["structuredContent"]["draft"].clone();
    assert_eq!(draft[0], json!({ "purpose": "request", "text": "header.height +5" }));
    let tried = json!({ "scenes": ["home"], "request": ["{header}.height +5"], "allow": ["page reflow"] });
    assert_eq!(call("check", tried).await["structuredContent"]["status"], "PASS");

    client.cancel().await.unwrap();
    assert!(server.wait().await.unwrap().success());
    eventually("the browser has gone", || workspace.leftovers().is_empty());
}
