//! A check judges this working copy as it is now, or refuses and says why.

use std::net::TcpStream;

use insta::assert_snapshot;
use observer_capture::{ReservedPort, Supervised};
use observer_tests::{Site, Workspace, eventually};
use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use serde_json::json;

use crate::common::{project, side_by_side};

const BUILD_THEN_SERVE: &str =
    "mkdir -p dist && cp index.html dist && exec python3 -m http.server $PORT -b 127.0.0.1 -d dist";

fn approved_with(port: &ReservedPort, command: &str) -> Workspace {
    let keys = json!({ "baseUrl": format!("http://127.0.0.1:{}", port.number), "server": { "command": command } });
    let workspace = project(&Site::with_page(""), keys);
    workspace.write("index.html", "<p>Tea</p>");
    workspace.approved()
}

fn started_by_hand(workspace: &Workspace, port: &ReservedPort) -> Supervised {
    let server = workspace.background("python3", &["-m", "http.server", &port.number.to_string(), "-b", "127.0.0.1"]);
    eventually("the server answers", || TcpStream::connect(("127.0.0.1", port.number)).is_ok());
    server
}

fn edited_copy(workspace: &Workspace) -> Workspace {
    let copy = workspace.copy();
    copy.write("index.html", "<p>Coffee</p>");
    copy
}

#[test]
fn another_copys_server_is_never_used_and_this_copys_is() {
    let port = ReservedPort::any().unwrap();
    let first = approved_with(&port, BUILD_THEN_SERVE);
    let second = edited_copy(&first);
    let _server = started_by_hand(&first, &port);
    second.line("check").exits(1).says(r#""Tea" -> "Coffee""#).never_says("the origin was");

    let elsewhere = first.path("").canonicalize().unwrap().display().to_string();
    second.configure(
        json!({ "server": { "command": format!("exec python3 -m http.server {} -b 127.0.0.1", port.number) } }),
    );
    second
        .line("check")
        .exits(3)
        .says(&format!("is taken by a server in {elsewhere}, so make the command listen on `$PORT`"));
    let mut config = second.json("frontend-observer.json");
    config.as_object_mut().unwrap().remove("server");
    second.write("frontend-observer.json", config.to_string());
    assert_snapshot!(second.line("check").naming(&elsewhere, "the first copy"), @"
    Check: BLOCKED
    Blocker: candidate-capture-failed - navigation-failure: the server at http://127.0.0.1:[port] runs in [the first copy], and not in this working copy; set `server.command` in the config, or start this copy's server on another port and pass `--base-url`
    [exit 3]
    ");

    first.configure(json!({ "server": { "command": "exit 9" } }));
    first.line("check").exits(0);
}

#[test]
fn a_worktree_inside_the_project_is_another_copy() {
    let port = ReservedPort::any().unwrap();
    let outer = approved_with(&port, BUILD_THEN_SERVE);
    outer.write(".gitignore", ".frontend-observer/\ndist/\nagents/\n");
    outer.git(&["init", "-q", "--template="]);
    outer.git(&["add", "."]);
    outer.git(&["-c", "user.name=A", "-c", "user.email=a@example.test", "commit", "-qm", "First"]);
    outer.git(&["worktree", "add", "-q", "agents/one"]);
    let serve = format!("cd agents/one && exec python3 -m http.server {} -b 127.0.0.1", port.number);
    let _server = outer.background("sh", &["-c", &serve]);
    eventually("the server answers", || TcpStream::connect(("127.0.0.1", port.number)).is_ok());
    outer.write("index.html", "<p>Coffee</p>");
    outer.line("check").exits(1);
}

#[test]
fn copies_check_at_once_and_so_do_two_checks_in_one_folder() {
    let port = ReservedPort::any().unwrap();
    let first = approved_with(&port, BUILD_THEN_SERVE);
    let second = edited_copy(&first);
    let codes = side_by_side([&first, &second, &first, &second], |workspace| workspace.line("check").code);
    assert_eq!(codes, [0, 1, 0, 1].map(Some));
}

#[tokio::test]
async fn an_agent_never_gets_an_earlier_build() {
    let port = ReservedPort::any().unwrap();
    let workspace = approved_with(&port, BUILD_THEN_SERVE);
    let mut command = tokio::process::Command::from(workspace.command(&["mcp"]));
    let mut server = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let client = ().serve((server.stdout.take().unwrap(), server.stdin.take().unwrap())).await.unwrap();
    let status = async || {
        let result = client.call_tool(CallToolRequestParams::new("check")).await.unwrap();
        result.structured_content.unwrap()["status"].take()
    };
    assert_eq!(status().await, "PASS");
    workspace.write("index.html", "<p>Coffee</p>");
    assert_eq!(status().await, "FAIL");
    client.cancel().await.unwrap();
    server.wait().await.unwrap();
}
