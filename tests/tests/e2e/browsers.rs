//! The browser's life: started, warm, watched, interrupted, crashed and hung. Nothing may be left behind.

use std::io::{BufRead, BufReader, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};

use insta::assert_snapshot;
use observer_capture::{Programs, ReservedPort, find_driver};
use observer_tests::{Outcome, Reply, Site, Workspace, eventually};
use serde_json::{Value, json};

use crate::common::shop::page;
use crate::common::side_by_side;

/// The site of `page(60)`, and a project that shares no browser with other tests.
fn lone_project() -> (Site, Workspace) {
    let site = Site::with_page(&page(60));
    let workspace = Workspace::project(&site, json!({}));
    (site, workspace)
}

fn signal(name: &str, process: impl ToString) {
    // The process may be gone already.
    Outcome::of(Command::new("sh").args(["-c", "kill -s $0 $1", name, &process.to_string()]));
}

/// Kills those of the workspace's processes whose command line `is_chosen`.
fn kill(workspace: &Workspace, is_chosen: impl Fn(&str) -> bool) {
    for process in workspace.leftovers().iter().filter(|process| is_chosen(process)) {
        signal("KILL", process.split(' ').next().unwrap());
    }
}

#[track_caller]
fn nothing_is_left(workspace: &Workspace) {
    eventually("every process and folder is gone", || workspace.leftovers().is_empty());
}

/// A capture that is waiting for a page which never arrives.
fn stuck() -> (Workspace, Child) {
    let site = Site::with_page("");
    site.route("/", Reply::new("").after_ms(600_000));
    let workspace = Workspace::project(&site, json!({ "timeoutMs": 120_000 }));
    let child = workspace.spawn(&["capture", "baseline"]);
    eventually("the page is requested", || !site.requests("/").is_empty());
    (workspace, child)
}

/// A capture of a page whose `start` script has gone into the endless loop `spin`.
fn looping(start: &str, timeout_ms: u32) -> (Workspace, Child) {
    let spin =
        "function spin() { const r = new XMLHttpRequest(); r.open('GET', '/spinning', false); r.send(); for (;;); }";
    let site = Site::with_page(&format!("<script>{spin} {start}</script>"));
    let workspace = Workspace::project(&site, json!({ "timeoutMs": timeout_ms }));
    let child = workspace.spawn(&["capture", "baseline"]);
    eventually("the loop begins", || !site.requests("/spinning").is_empty());
    (workspace, child)
}

/// chromedriver listens on both loopback addresses, and exits unless its port is free on each.
#[test]
fn a_reserved_port_is_free_on_both_loopback_addresses_of_a_crowded_machine() {
    let _crowd: Vec<_> = (0..100).map(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap()).collect();
    for _ in 0..2000 {
        let port = ReservedPort::any().unwrap();
        TcpListener::bind((Ipv4Addr::LOCALHOST, port.number)).unwrap();
        // A machine may lack IPv6, and chromedriver then does without it.
        if let Err(error) = TcpListener::bind((Ipv6Addr::LOCALHOST, port.number)) {
            assert_ne!(error.kind(), ErrorKind::AddrInUse);
        }
    }
}

#[test]
fn chromedriver_is_given_a_port_that_no_one_else_can_take_meanwhile() {
    let (_site, workspace) = lone_project();
    let script = format!(
        r#"#!/usr/bin/env python3
import os, socket, sys
try:
    socket.socket().bind(("127.0.0.1", int(sys.argv[1].removeprefix("--port="))))
except OSError:
    os.execv({:?}, sys.argv)
sys.exit("another program could have taken the port")
"#,
        find_driver().unwrap().expect("the tests need chromedriver")
    );
    let driver = workspace.write_script("driver", &script);
    workspace.with_variable("FRONTEND_OBSERVER_CHROMEDRIVER", &driver).line("capture baseline").exits(0);
}

#[test]
fn a_chromedriver_that_ends_at_its_start_is_quoted_from_both_streams() {
    let (site, workspace) = lone_project();
    let script = format!(
        "#!/bin/sh\nexec {:?} --port={}\n",
        find_driver().unwrap().expect("the tests need chromedriver"),
        site.port
    );
    let driver = workspace.write_script("driver", &script);
    let refused = workspace.with_variable("FRONTEND_OBSERVER_CHROMEDRIVER", &driver).line("capture baseline");
    // These are chromedriver's words, and it stamps them with a time of its own.
    refused.exits(1).says("driver did not start: ").says("bind() failed").says("IPv4 port not available");
    nothing_is_left(&workspace);
}

#[test]
fn a_browser_that_dies_as_it_starts_gets_a_second_try() {
    let (_site, workspace) = lone_project();
    let real = Programs::find().unwrap().browser;
    let script = format!("#!/bin/sh\n[ -e \"$0.tried\" ] && exec {real:?} \"$@\"\ntouch \"$0.tried\"; exit 1\n");
    let browser = workspace.write_script("browser", &script);
    workspace.with_variable("FRONTEND_OBSERVER_CHROME", &browser).line("capture baseline").exits(0);
    assert!(workspace.path("browser.tried").exists());
}

/// The same folder, on a machine whose `PATH` has only these scripts.
fn with_only(workspace: &Workspace, scripts: &[(&str, &str)]) -> Workspace {
    for (name, script) in scripts {
        workspace.write_script(&format!("bin/{name}"), script);
    }
    workspace
        .with_variable("PATH", workspace.path("bin").to_str().unwrap())
        .with_variable("FRONTEND_OBSERVER_CHROME", "")
}

fn script_that_runs_chromium() -> String {
    let path = std::env::var("PATH").unwrap();
    format!("#!/bin/sh\nPATH={path:?} exec {:?} \"$@\"\n", Programs::find().unwrap().browser)
}

#[test]
fn a_browser_that_the_chromedriver_cannot_drive_is_driven_over_its_pipe() {
    let (_site, workspace) = lone_project();
    let scripts = [("microsoft-edge", &*script_that_runs_chromium()), ("chromedriver", "#!/bin/sh\nexit 1\n")];
    let workspace = with_only(&workspace.approved(), &scripts);
    workspace.line("check").exits(0);
    workspace.line("doctor").exits(0).says("over its pipe, since");
    nothing_is_left(&workspace);
}

#[test]
fn playwrights_newest_browser_is_found_and_a_snap_is_passed_over() {
    let (_site, workspace) = lone_project();
    let cache = workspace.path("cache");
    let workspace = workspace.with_variable("PLAYWRIGHT_BROWSERS_PATH", cache.to_str().unwrap());
    workspace.write_script("cache/chromium-999/chrome-linux/chrome", "#!/bin/sh\nexit 1\n");
    workspace.write_script("cache/chromium-1200/chrome-linux64/chrome", &script_that_runs_chromium());
    let workspace = with_only(&workspace, &[("chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n")]);
    workspace.line("capture baseline").exits(0);
}

#[test]
fn ctrl_c_leaves_nothing_behind() {
    let (workspace, child) = stuck();
    signal("INT", child.id());
    assert_snapshot!(Outcome::of_child(child), @"
    [stderr] error: interrupted; nothing more was recorded
    [exit 130]
    ");
    assert_eq!(std::fs::read_dir(workspace.temporary()).unwrap().count(), 0);
    nothing_is_left(&workspace);
    assert_eq!(workspace.kinds(), "");
}

#[test]
fn a_kill_leaves_nothing_behind() {
    let (workspace, child) = stuck();
    signal("KILL", child.id());
    assert_snapshot!(Outcome::of_child(child), @"[killed]");
    nothing_is_left(&workspace);
}

#[test]
fn a_crash_of_the_browser_is_named() {
    let (workspace, child) = stuck();
    kill(&workspace, |process| process.contains("--remote-debugging-port") && !process.contains("--type="));
    assert_snapshot!(Outcome::of_child(child), @"
    [stderr] [browser-runtime-failure] the browser crashed or was closed; run the command again
    [stderr] error [observation-failure]: nothing was captured
    [exit 1]
    ");
    nothing_is_left(&workspace);
}

#[test]
fn a_crash_of_the_page_is_named() {
    let (workspace, child) = looping("onload = () => setTimeout(spin)", 120_000);
    kill(&workspace, |process| process.contains("--type=renderer"));
    assert_snapshot!(Outcome::of_child(child), @"
    [stderr] [browser-runtime-failure] the page crashed, perhaps for lack of memory; try again with fewer `--jobs`
    [stderr] error [observation-failure]: nothing was captured
    [exit 1]
    ");
    nothing_is_left(&workspace);
}

#[test]
fn a_page_that_never_stops_running_is_given_up() {
    side_by_side(["spin()", "onload = () => setTimeout(spin, 300)"], |start| {
        let (workspace, child) = looping(start, 5000);
        // The rest of the message depends on how far the capture had come when its time ran out.
        Outcome::of_child(child).exits(1).says("endless loop");
        nothing_is_left(&workspace);
    });
}

/// Stops the workspace's own warm browser, even if the test fails.
struct Warm<'a>(&'a Workspace);

impl<'a> Warm<'a> {
    fn start(workspace: &'a Workspace) -> Self {
        assert_eq!(workspace.line("browser start").exits(0).label("Browser"), "running");
        Self(workspace)
    }
}

impl Drop for Warm<'_> {
    fn drop(&mut self) {
        self.0.line("browser stop");
    }
}

/// The same folder, in which only a warm browser can capture.
fn without_a_driver(workspace: &Workspace) -> Workspace {
    workspace.with_variable("FRONTEND_OBSERVER_CHROMEDRIVER", "/nowhere")
}

#[test]
fn full_chromium_starts_under_a_temporary_folder_with_a_long_path() {
    let (_site, workspace) = lone_project();
    let folder = workspace.temporary().join("long".repeat(30));
    std::fs::create_dir(&folder).unwrap();
    let workspace = workspace.with_variable("TMPDIR", folder.to_str().unwrap());
    workspace.with_variable("FRONTEND_OBSERVER_CHROME", "chromium").line("capture baseline").exits(0);
}

#[test]
fn a_temporary_folder_may_have_any_letters_under_any_locale() {
    let (_site, workspace) = lone_project();
    let folder = workspace.temporary().join("Grö ße");
    std::fs::create_dir(&folder).unwrap();
    let workspace = workspace.with_variable("TMPDIR", folder.to_str().unwrap()).with_variable("LC_ALL", "C").approved();
    let workspace = without_a_driver(&workspace);
    let _warm = Warm::start(&workspace);
    workspace.line("check").exits(0);
}

#[test]
fn a_warm_browser_gives_the_evidence_of_a_cold_one() {
    let site = Site::with_page(
        "<script src=/cached.js></script><p>First visit<script>
         if (document.cookie || localStorage.length) document.write('? No');
         document.cookie = localStorage.a = 'a=1'</script>",
    );
    site.route("/cached.js", Reply::new("").header("Cache-Control", "max-age=3600"));
    let workspace = without_a_driver(&Workspace::project(&site, json!({})).approved());
    assert_snapshot!(workspace.line("browser status"), @"
    Browser: not running
    [exit 1]
    ");
    let warm = Warm::start(&workspace);
    assert_snapshot!(workspace.line("browser status"), @"
    Browser: running
    Chromium: [version] at [program]
    Process: [pid]
    Idle limit: 1800 s
    [exit 0]
    ");
    workspace.succeeds(&["check", "check"]);
    assert_eq!(site.requests("/cached.js").len(), 3);
    assert!(workspace.acts()[3]["body"]["untouched"].to_string().contains("home@desktop"));

    // No other user of the machine can reach it.
    let mut files = walkdir::WalkDir::new(workspace.temporary()).into_iter().flatten();
    let socket = files.find(|entry| entry.file_name() == "browser.sock").unwrap();
    assert_eq!(socket.path().parent().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert!(workspace.leftovers().iter().all(|process| !process.contains("--remote-debugging-port")));

    drop(warm);
    nothing_is_left(&workspace);
    assert_snapshot!(workspace.line("check"), @r#"
    Check: BLOCKED
    Blocker: candidate-capture-failed - browser-runtime-failure: FRONTEND_OBSERVER_CHROMEDRIVER is "/nowhere", which is not a program; point it at chromedriver, or unset it
    [exit 3]
    "#);
}

#[test]
fn a_warm_browser_outlives_a_hung_page_and_ends_when_idle() {
    let (site, workspace) = lone_project();
    let warm = Warm::start(&workspace);
    site.page("<script>for (;;);</script>");
    workspace.line(&format!("observe --url {} --timeout 2000", site.url())).exits(1).says("[readiness-timeout]");
    site.page(&page(60));
    workspace.line("capture baseline").exits(0);
    drop(warm);
    workspace.line("browser start --idle 1");
    nothing_is_left(&workspace);
}

#[test]
fn watch_checks_again_when_a_file_changes() {
    let (site, workspace) = lone_project();
    let workspace = workspace.approved();
    workspace.write(".gitignore", "dist/\n");
    let mut child = workspace.spawn(&["check", "--watch", "--json"]);
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut statuses = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()["status"].clone());
    assert_eq!(statuses.next().unwrap(), "PASS");
    site.page(&page(72));
    workspace.write("dist/app.css", "ignored");
    workspace.write("src/new/app.css", "header { height: 72px }");
    assert_eq!(statuses.next().unwrap(), "FAIL");
    signal("INT", child.id());
    assert_snapshot!(Outcome::of_child(child), @"
    [stderr] Watching for changes. Ctrl-C stops.
    [stderr]
    [stderr] src/new/app.css changed
    [stderr] Watching for changes. Ctrl-C stops.
    [stderr] error: interrupted; nothing more was recorded
    [exit 130]
    ");
    assert_eq!(workspace.kinds(), "capture approve check check");
    nothing_is_left(&workspace);
}
