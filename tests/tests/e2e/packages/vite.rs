//! A Vite app.

use insta::assert_snapshot;

use super::{edit, first_pass, installed};

#[test]
#[ignore = "needs Node; run `make test-npm`"]
fn a_vite_app_passes_after_three_commands_and_the_launcher_hands_on_the_verdict() {
    let files = [
        ("package.json", r#"{ "private": true, "type": "module", "scripts": { "dev": "vite" } }"#),
        ("index.html", "<!doctype html><main></main><script type=module src=/main.js></script>"),
        ("main.js", "import './style.css'; document.querySelector('main').innerHTML = '<h1>Orders</h1>';"),
        ("style.css", "h1 { color: #2563eb }"),
    ];
    let workspace = installed(&files, &["vite@6.3.5"]);
    assert_snapshot!(first_pass(&workspace), @"
    Initialized 1 scene in frontend-observer.json
    Captured 1 scene as `first`
    Next: look at it with `view`, then run `approve first`
    Check: PASS
    1 scene passed
    Inspect: frontend-observer show [id]
    [exit 0]
    ");
    edit(&workspace, "style.css", "#2563eb", "#7c3aed");
    workspace.tool("npx", &["frontend-observer", "check"]).exits(1).says("color #2563eb -> #7c3aed");

    workspace.remove("node_modules/@frontend-observer");
    workspace
        .tool("npx", &["frontend-observer", "check"])
        .exits(3)
        .says("is not installed. Install frontend-observer again");
}
