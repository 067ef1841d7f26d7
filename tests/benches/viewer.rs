//! The viewer's first screen with 100,000 acts and 200 scenes, beside that of a small project.

use std::time::{Duration, Instant};

use observer_engine::model::json;
use observer_store::{Log, NewEntry, Position};
use observer_tests::bench::{is_selected, medians, print_ratio};
use observer_tests::{Site, Tab, Viewer, Workspace};
use serde_json::{Map, Value, json};

const ACTS: usize = 100_000;
const FRAME: usize = 1000;

fn main() {
    if !is_selected("first-screen") {
        return;
    }
    let site = Site::with_page("<header style='height:60px;background:#dde'>Shop</header><main>Tea</main>");
    let [large, small] = [200, 3].map(|scenes| {
        let pages: Map<_, _> = (0..scenes).map(|page| (format!("page-{page}"), json!({ "path": "/" }))).collect();
        Workspace::project(&site, json!({ "pages": pages, "targets": [{ "name": "header", "selector": "header" }] }))
            .approved()
    });
    large.line("check --scene page-0").exits(0);
    repeat_last_check(&large);
    [&large, &small].iter().for_each(|project| drop(project.line("check").exits(0)));

    let tab = Tab::open("about:blank");
    print_ratio(
        "first-screen",
        "small",
        medians(11, [&|| first_screen(&tab, &large), &|| first_screen(&tab, &small)]),
        2.0,
    );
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

/// From starting `view` until the overview stands, with its pictures.
fn first_screen(tab: &Tab, project: &Workspace) -> Duration {
    let started = Instant::now();
    let viewer = Viewer::start(project, "");
    tab.load(&viewer.origin).run(
        "return new Promise(function wait(done) {
            const pictures = [...document.querySelectorAll('.tile img')];
            pictures.length && pictures.every((it) => it.naturalWidth) ? done() : setTimeout(() => wait(done), 2);
        })",
    );
    let elapsed = started.elapsed();
    tab.load("about:blank");
    elapsed
}
