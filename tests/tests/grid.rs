//! `--webdriver` against a real Selenium Grid on loopback. `SELENIUM_SERVER_JAR` names the server.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use insta::assert_snapshot;
use observer_capture::{Programs, ReservedPort, find_driver};
use observer_tests::{Outcome, Reply, Site, Workspace, eventually};
use serde_json::{Value, json};

const SLOTS: usize = 2;
const PAGES: [&str; 5] = ["a", "b", "c", "d", "e"];

/// Its input closes even if the test is killed, and it then ends its group: the Grid, the drivers and the browsers.
const SUPERVISOR: &str = r#"java -jar "$0" standalone --config grid.toml >grid.log 2>&1 & read _; kill -s KILL 0"#;

struct Grid {
    port: u16,
    supervisor: Child,
    folder: Workspace,
}

impl Grid {
    fn start() -> Self {
        let jar = std::env::var("SELENIUM_SERVER_JAR").expect("SELENIUM_SERVER_JAR is not set; run `make test-grid`");
        let browser = Programs::find().unwrap().browser;
        let driver = find_driver().unwrap().expect("the tests need chromedriver").display().to_string();
        let folder = Workspace::default();
        let reserved = ReservedPort::any().unwrap();
        let port = reserved.number;
        let stereotype = json!({ "browserName": "chrome", "goog:chromeOptions": { "binary": browser } });
        let config = format!(
            "[server]
            host = '127.0.0.1'
            port = {port}
            [node]
            detect-drivers = false
            selenium-manager = false
            max-sessions = {SLOTS}
            override-max-sessions = true
            [[node.driver-configuration]]
            display-name = 'Chromium'
            webdriver-executable = '{driver}'
            max-sessions = {SLOTS}
            stereotype = '{stereotype}'"
        );
        folder.write("grid.toml", config);
        folder.write("grid.log", "");
        let supervisor =
            folder.program("sh", &["-c", SUPERVISOR, &jar]).stdin(Stdio::piped()).process_group(0).spawn().unwrap();
        let grid = Self { port, supervisor, folder };
        eventually("the Grid is ready", || free_slots(port) == Some(SLOTS));
        grid
    }

    /// Runs a command on the Grid, and asserts that it gives every slot back.
    #[track_caller]
    fn run(&self, project: &Workspace, arguments: &[&str]) -> Outcome {
        let url = format!("http://127.0.0.1:{}", self.port);
        let outcome = project.run(&[arguments, &["--webdriver", &url]].concat());
        // The Grid ends an abandoned session by itself, but only after longer than this waits.
        eventually("every slot is free", || free_slots(self.port) == Some(SLOTS));
        outcome
    }

    fn sessions_so_far(&self) -> usize {
        self.folder.read("grid.log").matches("Session created by the Node").count()
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.supervisor.wait();
        if std::thread::panicking() {
            eprintln!("{}", self.folder.read("grid.log"));
        }
    }
}

/// `None` until the Grid answers and has its node.
fn free_slots(port: u16) -> Option<usize> {
    let (mut stream, mut response) = (TcpStream::connect(("127.0.0.1", port)).ok()?, String::new());
    write!(stream, "GET /status HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\n\r\n").ok()?;
    stream.read_to_string(&mut response).ok()?;
    let status: Value = serde_json::from_str(response.split_once("\r\n\r\n")?.1).ok()?;
    Some(status["value"]["nodes"][0]["slots"].as_array()?.iter().filter(|slot| slot["session"].is_null()).count())
}

fn page(title: &str, width: u32) -> Reply {
    Reply::new(format!("<!doctype html><main style='width: {width}px; height: 50px; background: teal'>{title}</main>"))
}

/// It has no browser of its own, so whatever it captures comes from the Grid.
fn project(site: &Site, pages: &[&str]) -> Workspace {
    let pages: Value = pages.iter().map(|name| (*name, json!({ "path": format!("/{name}") }))).collect();
    let keys = json!({ "pages": pages, "targets": [{ "name": "main", "selector": "main" }], "timeoutMs": 60_000 });
    Workspace::project(site, keys).with_variable("FRONTEND_OBSERVER_CHROME", "no-such-browser")
}

fn site_of_pages() -> Site {
    let site = Site::with_page("");
    for name in PAGES {
        site.route(&format!("/{name}"), page(name, 400));
    }
    site
}

#[test]
#[ignore = "needs Java; run `make test-grid`"]
fn scenes_are_shared_between_sessions_and_a_regression_fails() {
    let (grid, site) = (Grid::start(), site_of_pages());
    let project = project(&site, &PAGES);
    // A session takes one scene at a time, so only a second session can release the first scene.
    let seen = site.clone();
    site.handle("/a", move |_| {
        eventually("another scene is being captured", || !seen.requests("/b").is_empty());
        page("a", 400)
    });

    grid.run(&project, &["capture", "baseline", "--jobs", "2"]).exits(0);
    assert_eq!(grid.sessions_so_far(), 2);
    project.run(&["approve", "baseline"]).exits(0);
    assert_eq!(grid.run(&project, &["check", "--jobs", "2"]).exits(0).label("Check"), "PASS");

    site.route("/d", page("d", 300));
    assert_snapshot!(grid.run(&project, &["check", "--jobs", "2"]), @"");
}

#[test]
#[ignore = "needs Java; run `make test-grid`"]
fn more_jobs_than_slots_still_capture_every_scene() {
    let (grid, site) = (Grid::start(), site_of_pages());
    let project = project(&site, &PAGES);

    grid.run(&project, &["capture", "baseline", "--jobs", "4"]).exits(0);
    project.run(&["approve", "baseline"]).exits(0);
    assert_eq!(grid.run(&project, &["check", "--jobs", "4"]).exits(0).label("Check"), "PASS");
    assert!(PAGES.iter().all(|name| site.requests(&format!("/{name}")).len() >= 2));
}

#[test]
#[ignore = "needs Java; run `make test-grid`"]
fn an_outside_origin_is_reached_only_when_it_is_allowed() {
    let (grid, site, outside) = (Grid::start(), Site::with_page(""), Site::with_page(""));
    let origin = format!("http://outside.test:{}", outside.port);
    let html = format!(
        "<!doctype html><link rel=preconnect href={origin}><main><img src={origin}/logo.png></main>
        <script>fetch('{origin}/data'); new WebSocket('ws://outside.test:{}/live')</script>",
        outside.port
    );
    site.route("/a", Reply::new(html));
    let project = project(&site, &["a"])
        .with_variable("FRONTEND_OBSERVER_CHROME_ARGS", "'--host-resolver-rules=MAP outside.test 127.0.0.1'");

    assert_snapshot!(grid.run(&project, &["capture", "refused"]), @"");
    assert_eq!(outside.connections(), 0);

    grid.run(&project, &["capture", "allowed", "--allow-origin", &origin]).exits(0);
    assert!(!outside.requests("/logo.png").is_empty() && !outside.requests("/data").is_empty());
}

/// Debian starts Chromium through a script, and chromedriver ends only that script.
#[test]
#[ignore = "needs Java; run `make test-grid`"]
fn no_browser_is_left_running_on_the_grid() {
    let (grid, site) = (Grid::start(), site_of_pages());

    grid.run(&project(&site, &["a"]), &["capture", "baseline"]).exits(0);
    let is_browser = |process: &String| process.contains("--remote-debugging-port");
    eventually("the Grid's browsers have ended", || !grid.folder.leftovers().iter().any(is_browser));
}

#[test]
fn an_unreachable_grid_blocks_the_check() {
    let site = Site::with_page("<main>Tea</main>");
    let project = Workspace::project(&site, json!({ "targets": [{ "name": "main", "selector": "main" }] })).approved();
    let closed = ReservedPort::any().unwrap();
    let url = format!("http://127.0.0.1:{}", closed.number);
    assert_snapshot!(project.run(&["check", "--webdriver", &url]).naming(&url, "the Grid"), @"
    Check: BLOCKED
    Blocker: candidate-capture-failed - browser-runtime-failure: [the Grid]/ gave no browser: Connection refused (os error 111); check `--webdriver`
    [exit 3]
    ");
}
