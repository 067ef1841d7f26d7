//! Storybook, as a dev server and as a built folder.

use insta::assert_snapshot;
use observer_tests::Workspace;
use serde_json::json;

use super::{edit, first_pass, installed};

const FILE: &str = "button.stories.js";
const STORIES: &str = r#"
    const button = (label) => `<button style="color: #2563eb" onclick="this.textContent = 'Saved'">${label}</button>`;
    export default { title: "Button" };
    export const Plain = { render: () => button("Save"), tags: ["viewport:desktop"] };
    export const Played = {
      render: () => button("Save"),
      async play({ canvasElement }) {
        await new Promise((resolve) => setTimeout(resolve, 2500));
        canvasElement.querySelector("button").click();
      },
    };
    export const Sketch = { render: () => button(Date.now()), tags: ["viewport:desktop", "sketch"] };
"#;

fn storybook(version: &str, stories: &str) -> Workspace {
    let main = r#"export default {
        stories: ["../*.stories.js"], framework: "@storybook/html-vite", core: { disableTelemetry: true, disableWhatsNewNotifications: true }
    };"#;
    let packages = [format!("storybook@{version}"), format!("@storybook/html-vite@{version}"), "vite@6.3.5".into()];
    installed(&[(".storybook/main.js", main), (FILE, stories)], &packages.each_ref().map(String::as_str))
}

#[test]
#[ignore = "needs Node; run `make test-npm`"]
fn a_storybook_passes_after_three_commands_and_a_story_that_throws_does_not() {
    let workspace = storybook("10.6.5", &STORIES.replace("Date.now()", "1"));
    assert_snapshot!(first_pass(&workspace), @"
    Initialized the stories of a Storybook in frontend-observer.json
    Captured 3 scenes as `first`
    Next: look at it with `view`, then run `approve first`
    Check: PASS
    3 scenes passed
    Inspect: frontend-observer show [id]
    [exit 0]
    ");
    edit(
        &workspace,
        FILE,
        r#"render: () => button("Save"), tags"#,
        r#"render() { throw new Error("no theme"); }, tags"#,
    );
    edit(&workspace, FILE, ".click();", r#".click(); throw new Error("not saved");"#);
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    2 of 3 scenes could not be judged
    Blocker: candidate-capture-failed - navigation-failure: the story failed: it threw: no theme (in button--plain@desktop)
    Blocker: candidate-capture-failed - navigation-failure: the story failed: its play function threw: not saved (in button--played@desktop)
    Inspect: frontend-observer show [id]
    [exit 3]
    ");
}

#[test]
#[ignore = "needs Node; run `make test-npm`"]
fn the_stories_of_a_built_folder_come_and_go_only_by_an_approval_or_a_change() {
    let workspace = storybook("8.6.20", STORIES);
    let config = json!({
        "schemaVersion": "2.0.0",
        "viewports": { "desktop": "800x600", "phone": "375x667 mobile" },
        "storybook": { "folder": "built", "excludeTags": ["sketch"] },
    });
    workspace.write("frontend-observer.json", config.to_string());
    workspace.line("check").exits(3).says("built has no index.json");
    let build = "npx storybook build --quiet --output-dir built";
    workspace.configure(json!({ "storybook": { "folder": "built", "build": build, "excludeTags": ["sketch"] } }));
    workspace.succeeds(&["capture baseline", "approve baseline"]);
    workspace.write("frontend-observer.json", config.to_string());
    let played =
        workspace.blobs().into_values().filter(|blob| String::from_utf8_lossy(blob).contains(r#""content":"Saved""#));
    assert_eq!(played.count(), 2);

    edit(&workspace, FILE, "const Plain", "const Primary");
    workspace.tool("sh", &["-c", build]).exits(0);
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    2 of 4 scenes could not be judged
    Blocker: baseline-alias-not-found - this scene is new, and has no baseline yet; look at this capture and `approve` it (in button--primary@desktop)
    Blocker: baseline-scene-dropped - this scene has a baseline, but the Storybook no longer has the story, or a tag leaves it out; restore it, or `approve` to retire it (in button--plain@desktop)
    Inspect: frontend-observer show [id]
    [exit 3]
    ");

    let by_approval = workspace.copy();
    by_approval.succeeds(&["capture baseline --replace", "approve baseline", "check"]);
    workspace.copy().succeeds(&["approve", "check --scene button--primary"]);

    workspace.succeeds(&["change start Rename --drop-page button--plain --activate"]);
    workspace.line("change check").exits(3).says("the run has found button--primary@desktop");
    workspace.succeeds(&[
        "change amend --page button--primary@desktop",
        "change check",
        "change accept",
        "change land",
    ]);
    workspace.succeeds(&["check", "verify"]);
    assert_eq!(workspace.read("frontend-observer.json"), config.to_string());
    assert!(!workspace.read("frontend-observer.lock").contains("button--plain"));
}

#[test]
#[ignore = "needs Node; run `make test-npm`"]
fn a_story_that_pollutes_its_page_neither_spoils_nor_rescues_the_next() {
    let stories = r#"
        let language = "en";
        export default { title: "Greeting" };
        export const Polluter = {
          render() {
            language = localStorage.theme = window.theme = "de";
            document.head.insertAdjacentHTML("beforeend", "<style>p { color: red }</style>");
            return "<p>Hallo";
          },
        };
        export const Plain = { render: () => `<p>${language} ${localStorage.theme} ${window.theme}` };
        export const Other = { render: () => "<p>Hello", play() { language = "de"; } };
        export const German = { render() { language = "de"; return `<p>${language}`; } };
    "#;
    let workspace = storybook("10.6.5", stories);
    let storybook = json!({ "folder": "built", "build": "npx storybook build --quiet --output-dir built" });
    let config = json!({ "schemaVersion": "2.0.0", "viewports": { "desktop": "800x600" }, "storybook": storybook });
    workspace.write("frontend-observer.json", config.to_string());
    workspace.succeeds(&["capture baseline --jobs 4", "approve baseline"]);
    // In a Storybook that only switched stories, this one would still show `de`.
    edit(&workspace, FILE, r#"render() { language = "de"; return"#, "render() { return");
    assert_snapshot!(workspace.line("check --jobs 1"), @r#"
    Check: FAIL
    1 of 4 scenes failed
      FAIL  text "de" -> "en"  "en" (p), in greeting--german@desktop  built/iframe.html:3
    If all of this was intended, these clauses say so:
    Draft: --request "{p}.text = 'en' in greeting--german@desktop"
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);
}
