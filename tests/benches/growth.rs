//! How time, memory and storage grow with the number of scenes and of landed changes.

use std::time::Duration;

use observer_tests::bench::{Cost, Warm, is_selected, medians, print_limit, print_ratio, timed};
use observer_tests::{Recording, Reply, Site, Workspace};
use serde_json::{Map, json};

fn main() {
    if is_selected("many-scenes") {
        many_scenes();
    }
    if is_selected("untouched-scenes") {
        untouched_scenes();
    }
    if is_selected("gate-history") {
        gate_history();
    }
}

fn page(number: usize, height: u32) -> Reply {
    let rows: String = (0..20).map(|row| format!("<li>Order {number}-{row} <b>€{}</b>", number * row % 90)).collect();
    Reply::new(format!(
        "<!doctype html><header style='height:{height}px'>Page {number}</header><main><ul>{rows}</ul></main>"
    ))
}

/// A project of approved pages, no two of which are alike.
fn approved(scenes: usize) -> (Site, Workspace) {
    let site = Site::with_page("");
    let mut pages = Map::new();
    for number in 0..scenes {
        site.route(&format!("/{number}"), page(number, 60));
        pages.insert(format!("page-{number}"), json!({ "path": format!("/{number}") }));
    }
    let targets = ["header", "main"].map(|tag| json!({ "name": tag, "selector": tag }));
    let project = Workspace::project(&site, json!({ "pages": pages, "targets": targets })).approved();
    (site, project)
}

/// Lands a change to the first page, and gives its id.
fn land(site: &Site, project: &Workspace, height: u32) -> String {
    let request = format!("--request 'header.height = {height} in page-0@*' --allow 'page reflow'");
    project.line(&format!("change start Taller {request} --activate")).exits(0);
    site.route("/0", page(0, height));
    project.succeeds(&["change check", "change accept", "change land"]);
    project.line("change show --json").json()["id"].as_str().unwrap().into()
}

fn many_scenes() {
    let [large, small] = [1000, 100].map(|scenes| {
        let (site, project) = approved(scenes);
        land(&site, &project, 70);
        (scenes as u32, project)
    });
    for (command, rounds) in [("verify", 5), ("check", 1)] {
        let peak = std::cell::Cell::new(0);
        let for_each_scene = |(scenes, project): &(u32, Workspace)| -> Duration {
            let cost = Cost::of(project, command);
            peak.set(peak.get().max(cost.peak_bytes));
            cost.wall / *scenes
        };
        // A browser that is warm is no child of the command, so its memory is not counted.
        let _warm = [&large, &small].map(|(_, project)| Warm::start(project.clone()));
        let times = medians(rounds, [&|| for_each_scene(&large), &|| for_each_scene(&small)]);
        let row = format!("many-scenes {command}");
        print_ratio(&row, "of 100", times, 1.2);
        print_limit(&row, "MB of memory", peak.get().div_ceil(1_000_000), 500);
    }
}

/// What a landed change adds with 102 scenes, less what it adds with 2. The index grows and shrinks, so it is a mean.
fn untouched_scenes() {
    const CHANGES: usize = 20;
    let [many, few] = [102, 2].map(|scenes| {
        let (site, project) = approved(scenes);
        let sizes = || {
            project.line("bundle --output all.zip").exits(0);
            let disk = project.tool("du", &["--summarize", "--block-size=1", ".frontend-observer"]).stdout;
            let disk: usize = disk.split('\t').next().unwrap().parse().unwrap();
            [project.bytes(".frontend-observer/log/events.log").len(), disk, project.bytes("all.zip").len()]
        };
        let before = sizes();
        let changes: Vec<_> = (70..).take(CHANGES).map(|height| land(&site, &project, height)).collect();
        let after = sizes();
        project.line(&format!("bundle {} --output one.zip", changes[0])).exits(0);
        let [log, disk, bundle] = [0, 1, 2].map(|what| (after[what] - before[what]) / CHANGES);
        [log, disk, bundle, project.bytes("one.zip").len()]
    });
    for (index, what) in ["the log", "the disk", "the project's bundle", "the change's bundle"].iter().enumerate() {
        let each = many[index].saturating_sub(few[index]).div_ceil(100);
        print_limit("untouched-scenes", &format!("bytes each in {what}"), each as u64, 1000);
    }
}

fn gate_history() {
    let recording = Recording::default();
    let [long, short] = [1000, 10].map(|changes| {
        let (project, remote) = (recording.with_changes(changes, 0), Workspace::default());
        remote.git(&["init", "--quiet", "--bare", "--initial-branch=main"]);
        project.write(".gitignore", ".frontend-observer/\n");
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project.git(&["add", "."]);
        project.git(&["commit", "--quiet", "--message=Start"]);
        project.git(&["remote", "add", "origin", remote.path("").to_str().unwrap()]);
        project.git(&["push", "--quiet", "origin", "main"]);
        project.line("sync").exits(0);
        recording.land_on_a_branch(&project);
        project.git(&["commit", "--quiet", "--all", "--message=Taller"]);
        project.git(&["push", "--quiet", "origin", "HEAD:refs/heads/work"]);
        project.line("sync").exits(0);
        remote
    });
    let gate = |remote: &Workspace| {
        let (clone, address) = (Workspace::default(), format!("file://{}", remote.path("").display()));
        clone.git(&["clone", "--quiet", "--branch=work", &address, "."]);
        timed(&mut clone.command_line("gate --bundle evidence.zip"))
    };
    print_ratio("gate-history", "after 10", medians(5, [&|| gate(&long), &|| gate(&short)]), 2.0);
}
