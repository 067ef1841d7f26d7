//! Bad input names its cause and the next step, and nothing is written.

use insta::assert_snapshot;
use observer_capture::ReservedPort;
use observer_tests::{Site, Workspace, table};
use serde_json::json;

use crate::common::shop::shop;
use crate::common::{LOCK, blocker, project};

#[test]
fn a_bad_config_is_refused_with_its_place() {
    let configs = [
        json!({ "page": {} }),
        json!({ "pages": { "a": { "path": "/", "masks": [] } } }),
        json!({ "pages": { "a": { "path": "a" } } }),
        json!({ "pages": { "../a": { "path": "/" } } }),
        json!({ "pages": { "a": { "path": "/", "viewports": ["tv"] } } }),
        json!({ "pages": {} }),
        json!({ "viewports": { "tiny": "10x10" } }),
        json!({ "targets": [{ "name": "Page", "selector": "body" }] }),
        json!({ "steps": [{ "tap": "a" }] }),
        json!({ "steps": [{ "press": "Return" }] }),
        json!({ "login": { "storageState": "../auth.json" } }),
        json!({ "baseUrl": "http://me:hunter2@localhost" }),
        json!({ "defaultBaseline": "current" }),
        json!({ "schemaVersion": "3.0.0" }),
    ];
    let site = Site::with_page("");
    let refusals = configs.map(|keys| {
        let workspace = project(&site, keys.clone());
        let refusal = workspace.line("capture baseline").never_says("hunter2");
        assert_eq!(blocker(&workspace, "check"), "acceptance-config-invalid", "{keys}");
        assert_eq!(workspace.files("").len(), 1, "{keys}");
        (keys, refusal)
    });
    assert_snapshot!(table(refusals), @r#"
    {"page":{}}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.page: unknown field `page`, expected one of `$schema`, `schemaVersion`, `baseUrl`, `viewports`, `pages`, `storybook`, `playwright`, `defaultBaseline`, `acceptance`, `timeoutMs`, `acceptInsecureCerts`, `login`, `server`, `targets`, `steps`, `mask`, `cookies`, `headers`, `mocks`, `allowOrigins`, `scrollScenario`, `explicitState`, `colorScheme`, `locale`, `timeZone`, `deviceScale`, `clock`, `expectedStatus`, `geometryTolerancePx`
        [exit 1]
    {"pages":{"a":{"path":"/","masks":[]}}}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.pages.a.masks: unknown field `masks`, expected one of `path`, `viewports`, `login`, `targets`, `steps`, `mask`, `cookies`, `headers`, `mocks`, `allowOrigins`, `scrollScenario`, `explicitState`, `colorScheme`, `locale`, `timeZone`, `deviceScale`, `clock`, `expectedStatus`, `geometryTolerancePx`
        [exit 1]
    {"pages":{"a":{"path":"a"}}}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.pages.a.path: invalid value: "a", expected a path that starts with `/`
        [exit 1]
    {"pages":{"../a":{"path":"/"}}}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.pages.../a: invalid value: "../a", expected 1 to 160 letters, digits, `.`, `_` or `-`
        [exit 1]
    {"pages":{"a":{"path":"/","viewports":["tv"]}}}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.pages.a.viewports: `tv` is not among the viewports: desktop
        [exit 1]
    {"pages":{}}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.pages: expected at least one page, like {"home": {"path": "/"}}
        [exit 1]
    {"viewports":{"tiny":"10x10"}}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.viewports.tiny: invalid value: 10, expected a whole number from 200 to 3840
        [exit 1]
    {"targets":[{"name":"Page","selector":"body"}]}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.targets[0].name: `page` stands for the whole page; expected another name
        [exit 1]
    {"steps":[{"tap":"a"}]}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.steps[0]: unknown variant `tap`, expected one of `click`, `hover`, `focus`, `type`, `press`, `select`, `scroll`, `waitFor`
        [exit 1]
    {"steps":[{"press":"Return"}]}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.steps[0].press: invalid value: "Return", expected one character or a key such as `Enter`, `Tab`, `Escape` or `ArrowDown`, after any of `Control+`, `Shift+`, `Alt+` and `Meta+`
        [exit 1]
    {"login":{"storageState":"../auth.json"}}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.login.storageState: invalid value: "../auth.json", expected a `/`-separated relative path without `\`, `:`, or empty, `.` or `..` segments
        [exit 1]
    {"baseUrl":"http://me:hunter2@localhost"}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.baseUrl: invalid value: "http://localhost", expected an address like http://localhost:3000, without a password or query
        [exit 1]
    {"defaultBaseline":"current"}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.defaultBaseline: `current` is reserved for the last check; expected another alias
        [exit 1]
    {"schemaVersion":"3.0.0"}
        [stderr] error [project-config-invalid]: frontend-observer.json: at $.schemaVersion: expected "2.0.0", "1.1.0" or "1.0.0", found "3.0.0"
        [exit 1]
    "#);
}

#[test]
fn a_lock_file_in_conflict_blocks_the_check() {
    let (_site, workspace) = shop();
    workspace.write(LOCK, format!("format 1\r\nproject {}\r\n<<<<<<< HEAD\r\n", "0".repeat(32)));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    Blocker: baseline-artifact-invalid - frontend-observer.lock, line 3: a merge conflict is unresolved; take the whole file from the branch that landed first. Then run `change rebase ID --activate` for your own change, and have it checked, accepted and landed again
    [exit 3]
    ");
}

#[test]
fn a_missing_browser_is_named_with_how_to_install_it() {
    let (site, workspace) = shop();
    let lost = workspace
        .with_variable("PATH", "/nowhere")
        .with_variable("FRONTEND_OBSERVER_CHROME", "")
        .with_variable("FRONTEND_OBSERVER_CHROMEDRIVER", "");
    assert_snapshot!(lost.transcript(&[&format!("observe --url {}", site.url()), "doctor"]), @"
    $ observe --url http://127.0.0.1:[port]
        [stderr] [browser-runtime-failure] no Chrome, Edge or Chromium was found, and Ubuntu's snap cannot be used; install one, for example with `npx playwright install --only-shell chromium`, or set FRONTEND_OBSERVER_CHROME to its path
        [exit 1]
    $ doctor
        FAIL  browser   no Chrome, Edge or Chromium was found, and Ubuntu's snap cannot be used; install one, for example with `npx playwright install --only-shell chromium`, or set FRONTEND_OBSERVER_CHROME to its path
        ok    config    1 scene
        ok    server    http://127.0.0.1:[port] answers
        ok    log       0 acts, intact, in [tmp]/project/.frontend-observer/log
        [exit 1]
    ");
}

#[test]
fn a_server_that_is_down_is_named_once() {
    let closed = ReservedPort::any().unwrap();
    let keys = json!({ "baseUrl": format!("http://127.0.0.1:{}", closed.number) });
    let workspace = Workspace::project(&Site::with_page(""), keys);
    assert_snapshot!(workspace.transcript(&["capture baseline", "check", "doctor"]), @"
    $ capture baseline
        [stderr] [navigation-failure] nothing is listening at http://127.0.0.1:[port]; start the dev server, or correct the address
        [stderr] error [observation-failure]: nothing was captured
        [exit 1]
    $ check
        Check: BLOCKED
        Blocker: candidate-capture-failed - navigation-failure: nothing is listening at http://127.0.0.1:[port]; start the dev server, or correct the address
        [exit 3]
    $ doctor
        ok    browser   [version] at [program]
        ok    start     a browser starts and answers, through chromedriver
        ok    config    1 scene
        FAIL  server    nothing is listening at http://127.0.0.1:[port]; start the dev server, or set `server.command`
        ok    log       0 acts, intact, in [tmp]/project/.frontend-observer/log
        [exit 1]
    ");
    assert_eq!(workspace.files("").len(), 1);
}

#[test]
fn a_folder_without_a_project_points_to_init() {
    let nowhere = Workspace::default();
    assert_snapshot!(nowhere.line("status"), @"
    [stderr] error [project-not-initialized]: there is no frontend-observer.json here or above; run `frontend-observer init --url <url>`
    [exit 1]
    ");
    assert_eq!(blocker(&nowhere, "check"), "project-not-initialized");
}

#[test]
fn a_usage_error_of_check_cannot_be_taken_for_a_verdict() {
    let (_site, workspace) = shop();
    assert_snapshot!(workspace.transcript(&["check --jsn", "capture", "capture ../up", "capture current"]), @r#"
    $ check --jsn
        [stderr] error: unexpected argument '--jsn' found
        [stderr]
        [stderr]   tip: a similar argument exists: '--json'
        [stderr]
        [stderr] Usage: frontend-observer check --json [ALIAS]
        [stderr]
        [stderr] For more information, try '--help'.
        [exit 3]
    $ capture
        [stderr] error: the following required arguments were not provided:
        [stderr]   <ALIAS>
        [stderr]
        [stderr] Usage: frontend-observer capture <ALIAS>
        [stderr]
        [stderr] For more information, try '--help'.
        [exit 1]
    $ capture ../up
        [stderr] error [alias-invalid]: invalid value: "../up", expected 1 to 64 lower-case letters, digits, `.`, `_` or `-`, starting with a letter or digit and without `..`
        [exit 1]
    $ capture current
        [stderr] error [alias-reserved]: `current` is reserved for the last check; choose another alias
        [exit 1]
    "#);
}
