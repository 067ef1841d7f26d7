//! The MCP server, through the official SDK's client.

use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::page::Picture;
use rmcp::ServiceExt;
use rmcp::model::{CallToolRequestParams, object};
use serde_json::{Value, json};

use crate::changes::TALLER;
use crate::{page, shop};

#[tokio::test]
async fn an_agent_checks_freely_and_records_one_attempt_but_decides_nothing() {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    workspace.line(TALLER).exits(0);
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
    let text = |result: &Value| result["content"][0]["text"].as_str().unwrap().to_owned();
    assert!(text(&call("handoff", json!({})).await).contains("Must happen: `header.height +10`"));

    site.page(&page(82));
    let failed = call("check", json!({})).await;
    assert!(
        text(&failed).contains("header.height +10 (requested): 60 -> 82") && failed["isError"] == false,
        "{failed}"
    );
    let pictures: Vec<_> =
        failed["content"].as_array().unwrap().iter().filter_map(|block| block["data"].as_str()).collect();
    let sizes = pictures
        .iter()
        .map(|data| Picture::decode(&BASE64_STANDARD.decode(data).unwrap()).map(|it| (it.width, it.height)).unwrap());
    assert_eq!(sizes.collect::<Vec<_>>(), [(800, 82 + 24); 2]);
    assert_ne!(pictures[0], pictures[1]);

    let driver =
        || workspace.leftovers().into_iter().filter(|process| process.contains("chromedriver")).collect::<Vec<_>>();
    let warm = driver();
    site.page(&page(70));
    assert_eq!(call("check", json!({ "scene": "home" })).await["structuredContent"]["status"], "PASS");
    assert!(!warm.is_empty() && driver() == warm, "{warm:?}");
    assert_eq!(call("check", json!({ "allow": "page restyle" })).await["isError"], true);
    assert_eq!(call("record_attempt", json!({})).await["structuredContent"]["attemptRecorded"], true);
    let again = call("record_attempt", json!({})).await;
    assert!(again["isError"] == true && text(&again).contains("review-required"), "{again}");
    assert!(client.call_tool(request("accept", json!({}))).await.is_err());

    // The server holds no lock while it waits, so a person can decide meanwhile.
    workspace.line("change accept").exits(0);
    assert_eq!(call("status", json!({})).await["structuredContent"]["change"]["state"], "accepted");
    workspace.line("change land").exits(0);
    assert_eq!(call("history", json!({ "limit": 1 })).await["structuredContent"]["acts"][0]["kind"], "land");
    let blamed = call("history", json!({ "scene": "home", "target": "header" })).await;
    assert_eq!(blamed["structuredContent"]["approvals"][0]["change"]["title"], "Taller");

    client.cancel().await.unwrap();
    assert!(server.wait().await.unwrap().success());
    observer_tests::eventually("the browser has gone", || workspace.leftovers().is_empty());
}
