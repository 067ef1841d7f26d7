//! The browser's life: warm, watched, interrupted, crashed and hung. Nothing may be left behind.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};

use observer_tests::{Outcome, Reply, Site, Workspace, eventually};
use serde_json::json;

use crate::{page, shop};

fn signal(name: &str, pid: impl ToString) {
    // The process may be gone already.
    Command::new("sh").args(["-c", "kill -s $0 $1", name, &pid.to_string()]).output().unwrap();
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

fn outcome(child: Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

#[test]
fn ctrl_c_and_a_kill_leave_nothing_behind() {
    let (workspace, child) = stuck();
    signal("INT", child.id());
    outcome(child).exits(130).says("interrupted");
    assert_eq!(std::fs::read_dir(workspace.temporary()).unwrap().count(), 0);
    nothing_is_left(&workspace);
    assert!(workspace.acts().is_empty());

    let (workspace, child) = stuck();
    signal("KILL", child.id());
    outcome(child);
    nothing_is_left(&workspace);
}

#[test]
fn a_crash_of_the_browser_or_the_page_is_named() {
    for (process, message) in
        [("--remote-debugging-port", "the browser crashed"), ("--type=renderer", "the page crashed")]
    {
        let (workspace, child) =
            if process.contains("renderer") { looping("onload = () => setTimeout(spin)", 120_000) } else { stuck() };
        let victims = workspace
            .leftovers()
            .into_iter()
            .filter(|line| line.contains(process) && line.contains("--type=") == process.contains("--type="));
        victims.for_each(|line| signal("KILL", line.split(' ').next().unwrap()));
        outcome(child).exits(1).says(message);
        nothing_is_left(&workspace);
    }
}

#[test]
fn a_browser_that_dies_as_it_starts_gets_a_second_try() {
    let (_site, workspace) = shop();
    let real = observer_tests::Programs::find().browser;
    workspace.write(
        "browser",
        format!("#!/bin/sh\n[ -e \"$0.tried\" ] && exec '{real}' \"$@\"\ntouch \"$0.tried\"; exit 1\n"),
    );
    let script = workspace.path("browser");
    std::fs::set_permissions(&script, std::fs::Permissions::from_mode(0o755)).unwrap();
    let workspace = workspace.with_variable("FRONTEND_OBSERVER_CHROME", script.to_str().unwrap());
    workspace.run(&["capture", "baseline"]).exits(0);
    assert!(workspace.path("browser.tried").exists());
}

/// A capture of a page that has gone into an endless loop.
fn looping(start: &str, timeout: u32) -> (Workspace, Child) {
    let site = Site::with_page(&format!(
        "<script>function spin() {{ const r = new XMLHttpRequest(); r.open('GET', '/spinning', false); r.send(); for (;;); }} {start}</script>"
    ));
    let workspace = Workspace::project(&site, json!({ "timeoutMs": timeout }));
    let child = workspace.spawn(&["capture", "baseline"]);
    eventually("the loop begins", || !site.requests("/spinning").is_empty());
    (workspace, child)
}

#[test]
fn a_page_that_never_stops_running_is_given_up() {
    for start in ["spin()", "onload = () => setTimeout(spin, 300)"] {
        let (workspace, child) = looping(start, 5000);
        outcome(child).exits(1).says("endless loop");
        nothing_is_left(&workspace);
    }
}

/// Stops the warm browser even if the test fails.
struct Warm<'a>(&'a Workspace);

impl<'a> Warm<'a> {
    fn start(workspace: &'a Workspace) -> Self {
        workspace.run(&["browser", "start"]).exits(0).says("Browser: running");
        Self(workspace)
    }
}

impl Drop for Warm<'_> {
    fn drop(&mut self) {
        self.0.run(&["browser", "stop"]);
    }
}

#[test]
fn a_temporary_folder_may_have_any_letters_under_any_locale() {
    let workspace = Workspace::project(&Site::with_page("<p>Hello"), json!({}));
    let folder = workspace.temporary().join("Grö ße");
    std::fs::create_dir(&folder).unwrap();
    let workspace = workspace.with_variable("TMPDIR", folder.to_str().unwrap()).with_variable("LC_ALL", "C").approved();
    // Without a driver, only the warm browser can capture.
    let workspace = workspace.with_variable("FRONTEND_OBSERVER_CHROMEDRIVER", "/nowhere");
    let _warm = Warm::start(&workspace);
    workspace.run(&["check"]).exits(0);
}

#[test]
fn a_warm_browser_gives_the_evidence_of_a_cold_one() {
    let site = Site::with_page(
        "<script src=/cached.js></script><p>First visit<script>if (document.cookie || localStorage.length) document.write('? No'); document.cookie = localStorage.a = 'a=1'</script>",
    );
    site.route("/cached.js", Reply::new("").header("Cache-Control", "max-age=3600"));
    // Without a driver, only the warm browser can capture.
    let workspace =
        Workspace::project(&site, json!({})).approved().with_variable("FRONTEND_OBSERVER_CHROMEDRIVER", "/nowhere");
    workspace.run(&["browser", "status"]).exits(1).says("not running");
    let warm = Warm::start(&workspace);
    (0..2).for_each(|_| drop(workspace.run(&["check"]).exits(0)));
    assert_eq!(site.requests("/cached.js").len(), 3);
    let acts = workspace.acts();
    for key in ["screenshot", "snapshot", "fullPage", "platform", "browser"] {
        assert_eq!(
            acts[0]["body"]["scenes"]["home@desktop"][key], acts[3]["body"]["scenes"]["home@desktop"]["capture"][key],
            "{key}"
        );
    }

    let socket = walkdir::WalkDir::new(workspace.temporary())
        .into_iter()
        .flatten()
        .find(|entry| entry.file_name() == "browser.sock")
        .unwrap();
    assert_eq!(socket.path().parent().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert!(workspace.leftovers().iter().all(|line| !line.contains("--remote-debugging-port")));
    drop(warm);
    nothing_is_left(&workspace);
    workspace.run(&["check"]).exits(3).says("FRONTEND_OBSERVER_CHROMEDRIVER");
}

#[test]
fn a_warm_browser_outlives_a_hung_page_and_ends_when_idle() {
    let (site, workspace) = shop();
    let warm = Warm::start(&workspace);
    site.page("<script>for (;;);</script>");
    workspace.run(&["observe", "--url", &site.url(), "--timeout", "2000"]).exits(1).says("[readiness-timeout]");
    site.page(&page(60));
    workspace.run(&["capture", "baseline"]).exits(0);
    drop(warm);
    workspace.run(&["browser", "start", "--idle", "1"]);
    nothing_is_left(&workspace);
}

#[test]
fn watch_checks_again_when_a_file_changes() {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    workspace.write(".gitignore", "dist/\n");
    let mut child = workspace.spawn(&["check", "--watch", "--json"]);
    let mut results = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(&line.unwrap()).unwrap());
    assert_eq!(results.next().unwrap()["status"], "PASS");
    site.page(&page(72));
    workspace.write("dist/app.css", "ignored");
    workspace.write("src/new/app.css", "header { height: 72px }");
    assert_eq!(results.next().unwrap()["status"], "FAIL");
    signal("INT", child.id());
    outcome(child).exits(130).says("src/new/app.css changed");
    assert_eq!(workspace.acts().len(), 4);
    nothing_is_left(&workspace);
}
