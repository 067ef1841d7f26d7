//! The time of `check` with its default settings, beside Playwright and BackstopJS on the same pages and Chromium.
//!
//! `BENCH_PLAYWRIGHT_SCRIPT` names a script to run instead of `playwright-capture.cjs`, with the same arguments.

use std::fs;
use std::io::Cursor;
use std::thread::sleep;
use std::time::Duration;

use observer_capture::Programs;
use observer_tests::bench::{Warm, is_selected, medians, npm_install, print_limit, print_ratio, timed};
use observer_tests::{Reply, Site, Workspace, repository};
use serde_json::{Map, json};

const PLAYWRIGHT: &str = "playwright-core@1.66.1";
const BACKSTOP: &str = "backstopjs@6.3.25";

const PAGES: usize = 10;
const MANY_PAGES: usize = 100;
const VIEWPORTS: [(&str, u32, u32); 2] = [("desktop", 1280, 720), ("phone", 375, 667)];

fn main() {
    let (site, chromium) = (shop(), Programs::find().unwrap().browser.display().to_string());
    println!("Browser: {chromium}");
    if is_selected("cold-page") {
        let (project, playwright) = (approved(&site, 1, 1), playwright(&site, &chromium));
        print_ratio("cold-page", "Playwright", medians(11, [&|| check(&project), &playwright]), 0.65);
    }
    if is_selected("warm-page") {
        let (project, playwright) = (Warm::start(approved(&site, 1, 1)), playwright(&site, &chromium));
        let times = medians(11, [&|| after_a_pause(|| check(&project.0)), &|| after_a_pause(&playwright)]);
        project.0.run(&["browser", "status"]).exits(0);
        print_ratio("warm-page", "Playwright", times, 0.33);
    }
    if is_selected("cold-suite") {
        let (project, backstop) = (approved(&site, PAGES, VIEWPORTS.len()), backstop(&site, &chromium));
        print_ratio("cold-suite", "BackstopJS", medians(5, [&|| check(&project), &backstop]), 0.33);
    }
    if is_selected("changed-page") {
        changed_page(&site);
    }
    if is_selected("suite-growth") {
        let project = approved(&site, PAGES, VIEWPORTS.len());
        let [first, second] = [(); 2].map(|()| {
            check(&project);
            stored(&project)
        });
        print_limit("suite-growth", "KB in log and blobs", (second - first).div_ceil(1000) as u64, 200);
    }
}

/// With a warm browser, after an edit to one page that changes none of its pixels.
fn changed_page(site: &Site) {
    let project = Warm::start(approved(site, MANY_PAGES, 1));
    let after_an_edit = || {
        site.route(&path(0), Reply::new(format!("{}<!-- {} -->", dashboard(0), fastrand::u64(..))));
        timed(&mut project.0.command(&["check", "--changed"]))
    };
    print_ratio("changed-page", "all pages", medians(3, [&after_an_edit, &|| check(&project.0)]), 0.05);
}

/// A project with the first pages and viewports of the site as its baseline.
fn approved(site: &Site, pages: usize, viewports: usize) -> Workspace {
    let pages: Map<_, _> = (0..pages).map(|page| (format!("week-{page}"), json!({ "path": path(page) }))).collect();
    let viewports: Map<_, _> = VIEWPORTS[..viewports]
        .iter()
        .map(|(name, width, height)| (name.to_string(), format!("{width}x{height}").into()))
        .collect();
    let targets = ["nav", "header", "main"].map(|tag| json!({ "name": tag, "selector": tag }));
    let project = Workspace::project(site, json!({ "pages": pages, "viewports": viewports, "targets": targets }));
    audited(project).approved()
}

/// In a git repository, with a signing key and every policy.
fn audited(project: Workspace) -> Workspace {
    let key = project.temporary().join("key").display().to_string();
    timed(&mut project.program("ssh-keygen", &["-q", "-t", "ed25519", "-N", "", "-f", &key]));
    let project = project.with_variable("FRONTEND_OBSERVER_SIGNING_KEY", &key);
    project.write(".gitignore", ".frontend-observer/\n");
    project.git(&["init", "--quiet"]);
    project.git(&["add", "."]);
    project.git(&["commit", "--quiet", "--message=Start"]);
    project.run(&["trust", "add", "tester@example.test", "--key", &format!("{key}.pub"), "--role", "admin"]).exits(0);
    project.line("trust policy --require-signed --separate-reviewer --require-change").exits(0);
    project
}

/// The bytes in the log and the blobs.
fn stored(project: &Workspace) -> usize {
    let files = ["log", "blobs"].into_iter().flat_map(|part| project.files(&project.stored(part)));
    files.map(|(_, content)| content.len()).sum()
}

fn check(project: &Workspace) -> Duration {
    timed(&mut project.command(&["check"]))
}

/// An edit loop leaves time between checks. The rival waits too, so that it never competes with the warm browser.
fn after_a_pause(run: impl Fn() -> Duration) -> Duration {
    sleep(Duration::from_secs(1));
    run()
}

/// A run that captures the first page.
fn playwright(site: &Site, chromium: &str) -> impl Fn() -> Duration {
    let script = std::env::var("BENCH_PLAYWRIGHT_SCRIPT").unwrap_or("tests/benches/playwright-capture.cjs".into());
    let (script, modules) = (repository().join(script), npm_install(PLAYWRIGHT));
    let (workspace, url) = (Workspace::default(), site.url() + &path(0));
    move || {
        fs::create_dir(workspace.path("pictures")).unwrap();
        let arguments = [script.to_str().unwrap(), chromium, "pictures", &url];
        let time = timed(workspace.program("node", &arguments).env("NODE_PATH", &modules));
        assert_eq!(take_pictures(&workspace, "pictures"), [(1280, 720)]);
        time
    }
}

/// A run that tests every page in every viewport against references that are made here.
fn backstop(site: &Site, chromium: &str) -> impl Fn() -> Duration {
    let (program, workspace) = (npm_install(BACKSTOP).join("backstopjs/cli/index.js"), Workspace::default());
    let scenario = |page| json!({ "label": format!("week-{page}"), "url": site.url() + &path(page) });
    let config = json!({
        "id": "speed",
        "viewports": VIEWPORTS.map(|(label, width, height)| json!({ "label": label, "width": width, "height": height })),
        "scenarios": (0..PAGES).map(scenario).collect::<Vec<_>>(),
        "paths": { "bitmaps_reference": "references", "bitmaps_test": "pictures" },
        "engine": "puppeteer",
        "engineOptions": { "executablePath": chromium, "args": ["--no-sandbox", "--disable-gpu"] },
        "asyncCaptureLimit": 2,
        "openReport": false,
    });
    workspace.write("backstop.json", config.to_string());
    let run = move |workspace: &Workspace, command| {
        timed(&mut workspace.program("node", &[program.to_str().unwrap(), command]))
    };
    run(&workspace, "reference");
    move || {
        let time = run(&workspace, "test");
        // It stores a small stock picture for a capture that fails, and passes if the reference failed too.
        let sizes = take_pictures(&workspace, "pictures");
        for (name, width, height) in VIEWPORTS {
            let whole_pages = sizes.iter().filter(|size| size.0 == width && size.1 > height);
            assert_eq!(whole_pages.count(), PAGES, "pictures for {name} among {sizes:?}");
        }
        time
    }
}

/// The sizes of the PNG files in a folder, which is removed so that they cannot count for the next run.
fn take_pictures(workspace: &Workspace, folder: &str) -> Vec<(u32, u32)> {
    let files = workspace.files(folder).into_iter().filter(|(path, _)| path.extension() == Some("png".as_ref()));
    let sizes = files.map(|(_, bytes)| png::Decoder::new(Cursor::new(bytes)).read_header_info().unwrap().size());
    let sizes = sizes.collect();
    fs::remove_dir_all(workspace.path(folder)).unwrap();
    sizes
}

/// Dashboards in the style of the demo.
fn shop() -> Site {
    let site = Site::of_folder(&repository().join("cli/demo"));
    for week in 0..MANY_PAGES {
        site.route(&path(week), Reply::new(dashboard(week)));
    }
    site
}

fn path(week: usize) -> String {
    format!("/week-{week}.html")
}

/// About 300 elements, and three desktop viewports tall. No two weeks have the same pixels.
fn dashboard(week: usize) -> String {
    let random = &mut fastrand::Rng::with_seed(week as u64);
    let links = (0..PAGES).map(|other| format!("<a href={}>Week {other}</a>", path(other))).collect::<String>();
    let cards = ["Revenue", "Orders", "Subscribers", "Returns", "Visits", "Reviews"].map(|title| {
        let (figure, growth) = (random.u32(100..9000), random.u32(1..30));
        format!("<section class=card><h2>{title}</h2><p class=figure>{figure}</p><p class=up>+{growth}%</p></section>")
    });
    let bars = [(); 24].map(|()| format!("<i style='height: {}%'></i>", random.u32(20..=100)));
    let orders = [(); 36].map(|()| {
        let tea = random.choice(["Assam", "Sencha", "Oolong", "Rooibos", "Jasmine"]).unwrap();
        let state = random.choice(["open", "sent"]).unwrap();
        let (number, total) = (random.u32(1000..9999), random.u32(5..200));
        format!("<tr><td>{number}<td>{tea}<td>€{total}<td><span class='tag {state}'>{state}</span>")
    });
    let (cards, bars, orders) = (cards.concat(), bars.concat(), orders.concat());
    format!(
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>
        <title>Week {week}</title><link rel=stylesheet href=/style.css>
        <nav class=sidebar><p class=brand>Harbour Tea</p>{links}</nav>
        <div class=workspace>
          <header class=topbar><h1>Week {week}</h1><button class=button>New order</button></header>
          <main>
            <div class=cards>{cards}</div>
            <section class=card><h2>Orders by hour</h2><div class=bars>{bars}</div></section>
            <section class=card><table><tr><th>Order<th>Tea<th>Total<th>State{orders}</table></section>
          </main>
        </div>"
    )
}
