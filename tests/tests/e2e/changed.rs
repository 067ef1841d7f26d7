//! `check --changed` captures only the scenes whose inputs differ.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace};
use serde_json::{Map, Value, json};

use crate::common::project;

const FONTS: [&str; 2] = ["dejavu/DejaVuSerif.ttf", "liberation/LiberationMono-Regular.ttf"];

/// Each page takes its look from a file of another kind. A file has two versions.
fn files(version: usize) -> [(&'static str, &'static str, Reply); 6] {
    let font = std::fs::read(format!("/usr/share/fonts/truetype/{}", FONTS[version])).unwrap();
    let image =
        format!("<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><circle r='{}0'/></svg>", 2 + version);
    let shows = "<script type=module>const answer = await fetch('/FILE'); document.body.append(SHOWN)</script>";
    let of_body = shows.replace("SHOWN", "await answer.text()").leak();
    let of_header = shows.replace("SHOWN", "await answer.text() + answer.headers.get('X-Total')").leak();
    [
        ("app.js", "<script src=/FILE></script>", Reply::new(format!("document.write({version})"))),
        ("app.css", "<style>@import '/FILE'</style>Text", Reply::new(format!("body {{ margin: {version}em }}"))),
        ("logo.svg", "<img src=/FILE>", Reply::new(image)),
        (
            "face.ttf",
            "<style>@font-face { font-family: F; src: url(/FILE) } * { font-family: F }</style>Text",
            Reply::new(font),
        ),
        ("orders", of_body, Reply::new(format!("{version} orders"))),
        ("count", of_header, Reply::new("[]").header("X-Total", &version.to_string())),
    ]
}

fn captured(result: &Value) -> Vec<&str> {
    let skipped = result["skipped"].as_array().cloned().unwrap_or_default();
    let scenes = result["scenes"].as_array().unwrap().iter().map(|scene| &scene["scene"]);
    scenes.filter(|scene| !skipped.contains(scene)).map(|scene| scene.as_str().unwrap()).collect()
}

fn statuses(result: &Value) -> Vec<&Value> {
    result["scenes"].as_array().unwrap().iter().map(|scene| &scene["status"]).collect()
}

#[test]
fn it_gives_the_statuses_of_a_full_check_and_captures_only_what_was_edited() {
    let site = Site::with_page("");
    let mut pages = Map::new();
    for (file, page, reply) in files(0) {
        site.route(&format!("/{file}"), reply)
            .route(&format!("/of-{file}.html"), Reply::new(page.replace("FILE", file)));
        pages.insert(file.into(), json!({ "path": format!("/of-{file}.html") }));
    }
    let workspace = project(&site, json!({ "pages": pages })).approved();
    assert_eq!(captured(&workspace.line("check --changed --json").exits(0).json()).len(), 6);
    assert_snapshot!(workspace.line("check --changed"), @"
    Check: PASS
    6 scenes passed
    Note: 6 scenes were not captured again, since what they load has not changed: app.css@desktop, app.js@desktop, count@desktop, face.ttf@desktop, logo.svg@desktop, orders@desktop
    Inspect: frontend-observer show [id]
    [exit 0]
    ");

    let mut order: Vec<usize> = (0..6).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    let mut failed_last = Vec::new();
    for edited in order.chunks(2) {
        let mut expected = Vec::new();
        for index in 0..6 {
            let (file, _, reply) = files(usize::from(edited.contains(&index))).into_iter().nth(index).unwrap();
            site.route(&format!("/{file}"), reply);
            if edited.contains(&index) || failed_last.contains(&index) {
                expected.push(format!("{file}@desktop"));
            }
        }
        let changed = workspace.line("check --changed --json").json();
        assert_eq!(captured(&changed), expected);
        assert_eq!(statuses(&changed), statuses(&workspace.line("check --json").json()));
        assert_eq!(statuses(&changed).iter().filter(|status| **status != "PASS").count(), edited.len());
        failed_last = edited.to_vec();
    }
}

#[test]
fn a_scene_whose_inputs_cannot_be_asked_for_again_is_always_captured() {
    let site = Site::with_page("Plain");
    site.route("/api", Reply::new("")).route("/worker.js", Reply::new("")).route("/moved", Reply::redirect("/"));
    let scripts = [
        ("posts", "fetch('/api', { method: 'POST' })"),
        ("sends-a-token", "fetch('/api', { headers: { Authorization: 'Bearer s3cr3t' } })"),
        ("sends-a-cookie", "document.cookie = 'id=s3cr3t'; fetch('/api')"),
        ("has-a-worker", "new Worker('/worker.js')"),
    ];
    let mut pages =
        Map::from_iter([("plain".into(), json!({ "path": "/" })), ("moved".into(), json!({ "path": "/moved" }))]);
    for (name, script) in scripts {
        site.route(&format!("/{name}"), Reply::new(format!("Text<script>{script}</script>")));
        pages.insert(name.into(), json!({ "path": format!("/{name}") }));
    }
    let workspace: Workspace = project(&site, json!({ "pages": pages })).approved();
    workspace.line("check --changed").exits(0);
    assert_eq!(workspace.line("check --changed --json").exits(0).json()["skipped"], json!(["plain@desktop"]));
    assert!(!workspace.read(".frontend-observer/inputs.json").contains("s3cr3t"));
}

#[test]
fn a_skipped_scene_is_judged_again_and_an_attempt_skips_nothing() {
    let site = Site::with_page("<h1>Orders</h1>");
    let workspace = project(&site, json!({})).approved();
    site.page("<h1>Sales</h1>");
    workspace.line("check --changed --allow 'page content'").exits(0);
    workspace.line("check --changed").exits(1).says("was not captured again");

    workspace.succeeds(&["change start Rename --request \"{h1}.text = 'Sales'\" --activate", "check --changed"]);
    workspace.line("change check").exits(0).never_says("captured again");
    workspace.succeeds(&["change accept", "change land", "check --changed", "check --changed", "approve", "verify"]);
}
