//! Bad input names its cause and the next step, and nothing is written.

use observer_tests::{Site, Workspace};
use serde_json::json;

use crate::shop;

fn closed_port() -> String {
    format!("http://{}", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap())
}

#[test]
fn a_bad_config_is_refused_with_its_place() {
    let cases = [
        (json!({ "page": {} }), "at $.page: unknown field `page`"),
        (json!({ "pages": { "a": { "path": "/", "masks": [] } } }), "at $.pages.a.masks: unknown field `masks`"),
        (
            json!({ "pages": { "a": { "path": "a" } } }),
            "at $.pages.a.path: invalid value: \"a\", expected a path that starts with `/`",
        ),
        (json!({ "pages": { "../a": { "path": "/" } } }), "expected 1 to 64 letters"),
        (
            json!({ "pages": { "a": { "path": "/", "viewports": ["tv"] } } }),
            "at $.pages.a.viewports: `tv` is not among the viewports: desktop",
        ),
        (json!({ "pages": {} }), "at $.pages: expected at least one page"),
        (
            json!({ "viewports": { "tiny": "10x10" } }),
            "at $.viewports.tiny: invalid value: 10, expected a whole number from 200 to 3840",
        ),
        (
            json!({ "targets": [{ "name": "Page", "selector": "body" }] }),
            "at $.targets[0].name: `page` stands for the whole page",
        ),
        (json!({ "steps": [{ "tap": "a" }] }), "at $.steps[0]: unknown variant `tap`"),
        (json!({ "steps": [{ "press": "Return" }] }), "at $.steps[0].press: invalid value: \"Return\""),
        (json!({ "login": { "storageState": "../auth.json" } }), "at $.login.storageState: invalid value"),
        (json!({ "baseUrl": "http://me:hunter2@localhost" }), "at $.baseUrl: invalid value: \"http://localhost\""),
        (json!({ "defaultBaseline": "current" }), "at $.defaultBaseline: `current` is reserved"),
        (json!({ "schemaVersion": "3.0.0" }), "at $.schemaVersion: expected \"2.0.0\""),
    ];
    let site = Site::with_page("");
    for (keys, expected) in cases {
        let workspace = Workspace::project(&site, keys);
        workspace
            .run(&["capture", "baseline"])
            .exits(1)
            .says("error [project-config-invalid]: frontend-observer.json: at $")
            .says(expected)
            .never_says("hunter2");
        workspace.run(&["check"]).exits(3).says("acceptance-config-invalid");
        assert_eq!(workspace.files("").len(), 1);
    }
}

#[test]
fn a_lock_file_in_conflict_blocks_the_check() {
    let (_site, workspace) = shop();
    workspace.write("frontend-observer.lock", format!("format 1\r\nproject {}\r\n<<<<<<< HEAD\r\n", "0".repeat(32)));
    workspace.run(&["check"]).exits(3).says("frontend-observer.lock, line 3: a merge conflict is unresolved");
}

#[test]
fn a_missing_server_browser_or_project_gets_one_line() {
    let (_site, workspace) = shop();
    let lost = workspace.with_variable("PATH", "/nowhere").with_variable("FRONTEND_OBSERVER_CHROME", "");
    let observed = lost.run(&["observe", "--url", &closed_port()]).exits(1).says("Chromium was not found; install it");
    assert_eq!(observed.stderr.lines().count(), 1);
    lost.run(&["doctor"]).exits(1).says("FAIL  browser").says("FAIL  driver").says("ok    server");

    let (_site, workspace) = shop();
    workspace.configure(json!({ "baseUrl": closed_port() }));
    workspace.run(&["capture", "baseline"]).exits(1).says("start the dev server").says("error [observation-failure]");
    assert_eq!(workspace.run(&["check"]).exits(3).stdout.matches("start the dev server").count(), 1);
    workspace.run(&["doctor"]).exits(1).says("ok    start").says("FAIL  server").says("ok    log");
    assert_eq!(workspace.files("").len(), 1);

    let nowhere = Workspace::default();
    nowhere.run(&["status"]).exits(1).says("error [project-not-initialized]").says("init --url");
    assert_eq!(nowhere.run(&["check", "--json"]).exits(3).json()["blockers"][0]["code"], "project-not-initialized");
}

#[test]
fn a_usage_error_of_check_cannot_be_taken_for_a_verdict() {
    let (_site, workspace) = shop();
    workspace.run(&["check", "--jsn"]).exits(3).says("error:");
    workspace.run(&["capture"]).exits(1).says("Usage:");
    workspace.run(&["capture", "../up"]).exits(1).says("error [alias-invalid]");
    workspace.run(&["capture", "current"]).exits(1).says("error [alias-reserved]");
}

#[test]
fn init_writes_nothing_invalid_and_replaces_only_on_request() {
    let (workspace, url) = (Workspace::default(), closed_port());
    for flags in [["--viewport", "1x1"], ["--target", "a b=c"], ["--default-baseline", "current"]] {
        workspace.run(&[&["init", "--url", &url], &flags[..]].concat()).exits(1).says("error [project-config-invalid]");
    }
    workspace.run(&["init", "--url", "http://outside.test/"]).exits(1).says("--allow-origin");
    assert!(workspace.files("").is_empty());

    workspace.write(".gitignore", "dist");
    workspace
        .run(&["init", "--url", &format!("{url}/Orders.html?tab=2")])
        .exits(0)
        .says("no targets were proposed")
        .says("run `init` again with `--replace`");
    assert_eq!(
        workspace.json("frontend-observer.json")["pages"],
        json!({ "orders": { "path": "/Orders.html?tab=2" } })
    );
    let lock = workspace.read("frontend-observer.lock");
    workspace.configure(json!({ "acceptance": { "comparisonConfigFile": "c.json" } }));
    workspace.run(&["init", "--url", &url]).exits(1).says("error [project-config-exists]");
    workspace
        .run(&["init", "--url", &url, "--replace", "--viewport", "phone=375x667", "--target", "nav=#a=b"])
        .exits(0);
    let config = workspace.json("frontend-observer.json");
    assert_eq!(
        [
            &config["acceptance"]["comparisonConfigFile"],
            &config["viewports"]["phone"],
            &config["targets"][0]["selector"]
        ],
        ["c.json", "375x667", "#a=b"]
    );
    assert_eq!(
        (workspace.read(".gitignore"), workspace.read("frontend-observer.lock")),
        ("dist\n.frontend-observer/\n".into(), lock)
    );
    workspace.run(&["verify"]).exits(0);
}
