//! The viewer's screens with 100,000 acts and 1,000 scenes, beside those of a small project.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use observer_engine::model::json;
use observer_store::{Log, NewEntry, Position};
use observer_tests::bench::{is_selected, medians, print_ratio};
use observer_tests::{Reply, Site, Tab, Viewer, Workspace};
use serde_json::{Map, Value, json};

const ACTS: usize = 100_000;
const FRAME: usize = 1000;

fn page(height: u32, colour: &str) -> String {
    format!("<header style='height:{height}px;background:{colour}'>Shop</header><main>Tea</main>")
}

fn main() {
    if !is_selected("viewer-screens") {
        return;
    }
    let [large, small] = [1000, 3].map(project_of);
    let tab = Tab::open("about:blank");
    let [of_large, of_small] = [&large, &small].map(screens);
    for (name, address) in &of_large {
        let times = medians(7, [&|| open(&tab, &large, address), &|| open(&tab, &small, &of_small[name])]);
        print_ratio(&format!("viewer-screens {name}"), "small", times, 2.0);
    }
}

/// It has a design and a landed change. Its last check has found one edit in every scene.
fn project_of(scenes: usize) -> Workspace {
    let site = Site::with_page(&page(60, "#ddddee"));
    site.route("/first", Reply::new(page(60, "#ddddee")));
    let mut pages: Map<_, _> = (1..scenes).map(|page| (format!("page-{page}"), json!({ "path": "/" }))).collect();
    pages.insert("first".into(), json!({ "path": "/first" }));
    let keys = json!({ "pages": pages, "targets": [{ "name": "header", "selector": "header" }] });
    let project = Workspace::project(&site, keys).approved();
    site.route("/first", Reply::new(page(70, "#ddddee")));
    let start = "change start Taller --activate --request 'header.height +10 in first' --allow 'page reflow'";
    project.succeeds(&[start, "change check", "change accept", "change land"]);
    let result = project.line("check --scene first --json").exits(0).json();
    if scenes > 3 {
        repeat_last_check(&project);
    }
    let picture = format!("{}/screenshot.png", result["baseline"]["artifactPath"].as_str().unwrap());
    project.line(&format!("import-reference {picture} --region top=0,0,100,70")).exits(0);
    site.page(&page(60, "#eedddd")).route("/first", Reply::new(page(70, "#eedddd")));
    project.line("check").exits(1);
    project
}

/// The address of each screen.
fn screens(project: &Workspace) -> BTreeMap<&'static str, String> {
    let viewer = Viewer::start(project, "");
    let text = |route: &str, pointer: &str| {
        viewer.get(route).is(200).pointer(pointer).and_then(Value::as_str).unwrap().replace('%', "%25")
    };
    let newest = |kind: &str| text(&format!("acts?kind={kind}"), "/acts/0/id");
    let lists = ["changes", "designs", "history", "evidence", "context"].map(|name| (name, name.to_owned()));
    let others = [
        ("overview", String::new()),
        ("check", format!("checks/{}", newest("check"))),
        ("attempt", format!("checks/{}", newest("attempt"))),
        ("change", format!("changes/{}", newest("start"))),
        ("act", format!("history/{}", newest("import-reference"))),
        ("scene", "scenes/first@desktop".into()),
        ("capture", format!("evidence/{}", text("overview", "/tiles/items/0/handle"))),
        ("design", format!("evidence/{}", text("designs", "/items/0/0/handle"))),
    ];
    lists.into_iter().chain(others).collect()
}

/// Fills the log with checks of one scene, each an act of its own.
fn repeat_last_check(project: &Workspace) {
    let log = Log::at(project.path(".frontend-observer/log"));
    let mut reader = log.read(Position::START).unwrap();
    let mut act: Value = serde_json::from_slice(&reader.by_ref().last().unwrap().unwrap()[0].act).unwrap();
    let mut end = reader.position();
    for frame in 0..ACTS / FRAME {
        let entries = (0..FRAME).map(|index| {
            let stream = format!("act/{:032x}", frame * FRAME + index);
            act["stream"] = stream.as_str().into();
            NewEntry { stream, act: json::canonical(&act), signature: Vec::new() }
        });
        end = log.lock().unwrap().append(end, entries.collect()).unwrap();
    }
}

/// From starting `view` until the screen stands, with its pictures.
fn open(tab: &Tab, project: &Workspace, address: &str) -> Duration {
    let started = Instant::now();
    let mut viewer = Viewer::opening(project, "--no-open");
    // The query keeps the overview from giving way to the screen that was open last.
    let title = tab.load(&viewer.invitation().replace("/#", &format!("/{address}?page=0#"))).run(
        "return new Promise(function wait(done) {
            const isDrawn = document.querySelector('h1') && !document.querySelector('.stage .panes:empty');
            const isLoaded = [...document.images].every((it) => it.complete || it.getBoundingClientRect().top > innerHeight);
            isDrawn && isLoaded ? done(document.title) : setTimeout(() => wait(done), 2);
        })",
    );
    let elapsed = started.elapsed();
    assert!(!title.to_string().contains("Not "), "{address}: {}", tab.text());
    tab.load("about:blank");
    elapsed
}
