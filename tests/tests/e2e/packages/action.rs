//! The steps of the GitHub Action, run as GitHub's runner would, with a stand-in for `gh`.

use std::process::Command;

use observer_tests::{Outcome, Site, Workspace, repository};
use serde_json::{Value, json};

use super::installed;

fn steps() -> Vec<Value> {
    let script = "console.log(JSON.stringify(require('yaml').parse(fs.readFileSync('action.yml', 'utf8')).runs.steps))";
    let parsed = Command::new("node").args(["--input-type=commonjs", "-e", script]).current_dir(repository()).output();
    serde_json::from_value(Outcome::from(parsed.unwrap()).exits(0).json()).unwrap()
}

/// Gives the exit code of each step.
fn run_action(workspace: &Workspace, trust_root: &str) -> Vec<Option<i32>> {
    let outputs = workspace.path("../outputs");
    let run = |step: &Value| {
        let script = step["run"].as_str().unwrap();
        let mut shell = workspace.program("bash", &["--noprofile", "--norc", "-eo", "pipefail", "-c", script]);
        for (name, expression) in step["env"].as_object().unwrap() {
            let value = match expression.as_str().unwrap() {
                "${{ inputs.trust-root }}" => trust_root.into(),
                "${{ inputs.base }}" => String::new(),
                "${{ inputs.token }}" => "token".into(),
                "${{ github.event.pull_request.number }}" => "7".into(),
                "${{ steps.gate.outputs.reports }}" => {
                    workspace.read("../outputs").trim().rsplit('=').next().unwrap().into()
                }
                other => panic!("the test does not know {other}"),
            };
            shell.env(name, value);
        }
        shell.env("GITHUB_ACTIONS", "true").env("GITHUB_REPOSITORY", "team/shop").env("GITHUB_OUTPUT", &outputs);
        shell.env("RUNNER_TEMP", workspace.temporary()).env("GITHUB_STEP_SUMMARY", workspace.path("../summary"));
        Outcome::of(&mut shell).code
    };
    steps().iter().map(run).collect()
}

#[test]
#[ignore = "needs Node; run `make test-npm`"]
fn the_action_has_the_gates_status_and_posts_its_summary() {
    let site = Site::with_page("<h1>Orders</h1>");
    let config = json!({ "schemaVersion": "2.0.0", "baseUrl": site.url(), "pages": { "home": { "path": "/" } } });
    let ignored = "node_modules\n.frontend-observer\n";
    let workspace = installed(&[("frontend-observer.json", &config.to_string()), (".gitignore", ignored)], &[]);
    std::fs::remove_file(workspace.path("../bin/gh")).ok();
    workspace.write_script("../bin/gh", "#!/bin/sh\n{ echo \"$1 $2 $3 $4 $5\"; cat \"$7\"; } >../comment\n");
    workspace.git(&["init", "--bare", "--initial-branch=main", "../remote.git"]);
    workspace.git(&["init", "--initial-branch=main"]);
    workspace.git(&["remote", "add", "origin", "../remote.git"]);
    workspace.succeeds(&["capture baseline", "approve baseline", "sync"]);
    workspace.git(&["add", "."]);
    workspace.git(&["commit", "-m", "Start"]);
    workspace.git(&["push", "origin", "main"]);

    assert_eq!(run_action(&workspace, ""), [Some(0), Some(0)]);
    assert!(workspace.read("../summary").contains("PASS"));

    site.page("<h1>Odrers</h1>");
    assert_eq!(run_action(&workspace, ""), [Some(1), Some(0)]);
    let comment = workspace.read("../comment");
    assert!(comment.starts_with("pr comment 7 --repo team/shop\n") && comment.contains("Odrers"), "{comment}");

    workspace.tool("ssh-keygen", &["-q", "-t", "ed25519", "-N", "", "-f", "../key"]).exits(0);
    assert_eq!(run_action(&workspace, workspace.read("../key.pub").trim()), [Some(3), Some(0)]);
}
