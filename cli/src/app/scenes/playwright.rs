//! Running the team's Playwright tests, and capturing each page that they `observe`.
//!
//! A page is captured and delivered while its test waits. Whether that test passes is known only in the end, so a scene
//! may be delivered again, with the failure.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::net::{UnixListener, UnixStream};
use std::panic::resume_unwind;
use std::process::ExitStatus;
use std::sync::{Mutex, PoisonError};
use std::thread;

use observer_capture::{Greeting, TestPage};
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::name::{Name, SceneName};
use observer_engine::model::observation::{Origin, Viewport};
use observer_engine::model::project::{Playwright, Source};
use observer_engine::model::source::SourceQuery;

use super::dev_server::refuse_other_copy;
use super::shell::ShellCommand;
use super::site::Site;
use super::source::{Deliver, WantedScene};
use super::waiter::Waiter;
use crate::app::project::Result;

/// Names a private folder, which has these two files.
const FOLDER_VARIABLE: &str = "FRONTEND_OBSERVER_TESTS";
const SOCKET: &str = "socket";
/// A line for each try of a test that has observed something and then passed.
const PASSED: &str = "passed";

/// The try of a test that has last observed a scene.
struct Observer {
    test: String,
    attempt: String,
}

struct Tests<'a> {
    site: &'a Site<'a>,
    waiter: &'a Waiter,
    deliver: Deliver<'a>,
    observers: Mutex<BTreeMap<SceneName, Observer>>,
    /// Those that are known not to be another working copy's.
    own_origins: Mutex<BTreeSet<Origin>>,
}

/// Gives the known scenes that no test reached, although none failed.
pub(super) fn run_tests(config: &Playwright, site: &Site, waiter: &Waiter, deliver: Deliver) -> Result<Vec<SceneName>> {
    let mut listener = None;
    let mut command =
        ShellCommand::start("playwright.command", &config.command, site.order.project, |command, folder| {
            listener.insert(UnixListener::bind(folder.join(SOCKET))?).set_nonblocking(true)?;
            command.env(FOLDER_VARIABLE, folder).env("PLAYWRIGHT_HTML_OPEN", "never");
            if site.order.config.server.is_some() || site.order.options.overrides.base_url.is_some() {
                command.env("FRONTEND_OBSERVER_BASE_URL", site.served_at.to_string());
            }
            Ok(())
        })?;
    let listener = listener.expect("the command was set up");
    let tests = Tests { site, waiter, deliver, observers: Mutex::default(), own_origins: Mutex::default() };
    let status = tests.serve(&listener, &mut command)?;

    let passed = fs::read_to_string(command.process.folder().join(PASSED)).unwrap_or_default();
    let observers = tests.observers.into_inner().unwrap_or_else(PoisonError::into_inner);
    let advice = format!("run `{}` to see why", config.command);
    let has_passed = |it: &Observer| {
        if it.test.is_empty() { status.success() } else { passed.lines().any(|line| line == it.attempt) }
    };
    let mut failures = BTreeMap::new();
    for (scene, observer) in observers.iter().filter(|(_, observer)| !has_passed(observer)) {
        failures.insert(scene.clone(), format!("its test did not pass ({}); {advice}", observer.test));
    }
    let unreached = site.order.of(Source::Test).map(|scene| scene.name.clone());
    let mut unreached: Vec<SceneName> = unreached.filter(|scene| !observers.contains_key(scene)).collect();
    if !status.success() {
        let ended = format!("`playwright.command` ended with {status}");
        failures.extend(unreached.drain(..).map(|scene| (scene, format!("it was not reached, and {ended}; {advice}"))));
        // The test that failed has no scene that could show it.
        if failures.is_empty() {
            return Err(
                failure(format!("{ended}; {advice}. It last printed: {}", command.last_line(&site.secrets))).into()
            );
        }
    }
    for (scene, problem) in failures {
        deliver(&scene, Err(failure(problem)), &|_| Vec::new())?;
    }
    Ok(unreached)
}

impl Tests<'_> {
    /// Answers each call of `observe`, until the command ends.
    fn serve(&self, listener: &UnixListener, command: &mut ShellCommand) -> Result<ExitStatus> {
        thread::scope(|scope| {
            let mut calls = Vec::new();
            let status = loop {
                match (listener.accept(), command.status()) {
                    (Ok((stream, _)), _) => calls.push(scope.spawn(|| self.answer(stream))),
                    (Err(_), Some(status)) => break status,
                    (Err(_), None) => self.waiter.pause()?,
                }
            };
            for call in calls {
                call.join().unwrap_or_else(|panic| resume_unwind(panic))?;
            }
            Ok(status)
        })
    }

    fn answer(&self, stream: UnixStream) -> Result<()> {
        let (greeting, mut page) = self.waiter.wait(TestPage::accept(stream))??;
        let outcome = match self.scene_of(&greeting) {
            Ok(Some(scene)) => self.capture(&scene, &greeting, &mut page).map(|()| None),
            Ok(None) => Ok(None),
            Err(mistake) => Ok(Some(mistake)),
        };
        let mistake = outcome.as_ref().map_or_else(|error| Some(error.to_string()), Clone::clone);
        self.waiter.wait(page.give_back(mistake))?;
        outcome.map(drop)
    }

    /// Nothing, if the run does not select it. The error is a mistake of the test.
    fn scene_of(&self, greeting: &Greeting) -> Result<Option<WantedScene>, String> {
        let order = self.site.order;
        let name: Name = greeting.name.parse().map_err(|invalid| format!("the scene's name: {invalid}"))?;
        let viewport: Viewport = greeting.viewport.parse().map_err(|invalid| format!("the viewport: {invalid}"))?;
        let (name, config) = order.config.scene_of_test(&name, viewport);
        if order.config.scenes.get(&name).is_some_and(|known| known.source != Source::Test) {
            return Err(format!("{name} is a page or a story already; give this scene another name"));
        }
        if !order.selects(&name, Source::Test) {
            return Ok(None);
        }
        let mut observers = self.observers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(other) =
            observers.get(&name).filter(|it| it.test != greeting.test || it.attempt == greeting.attempt)
        {
            return Err(format!(
                "{name} has been observed already ({}); give each scene a name of its own",
                other.test
            ));
        }
        observers.insert(name.clone(), Observer { test: greeting.test.clone(), attempt: greeting.attempt.clone() });
        Ok(Some(order.wanted(name, config)))
    }

    fn capture(&self, scene: &WantedScene, greeting: &Greeting, page: &mut TestPage) -> Result<()> {
        let mut job = self.site.job(&scene.config)?;
        job.request.target_url = greeting.url.parse().map_err(Diagnostic::invalid)?;
        self.refuse_other_copy(&greeting.url)?;
        let captured = match self.waiter.wait(page.capture(job))? {
            Ok(mut evidence) => {
                // A test's addresses often hold an id that it has made up, or a token.
                evidence.measurement.settled.page.url = self.site.request(&scene.config).target_url.to_string();
                self.site.keep(evidence, scene)?
            }
            Err(problem) => Err(problem),
        };
        let ask = |queries: &[SourceQuery]| self.waiter.wait(page.leads(queries)).unwrap_or_default();
        (self.deliver)(&scene.name, captured, &ask)
    }

    /// With `reuseExistingServer`, Playwright takes whatever answers on its port.
    fn refuse_other_copy(&self, url: &str) -> Result<()> {
        let Some(origin) = url.parse().ok().as_ref().and_then(Origin::of) else { return Ok(()) };
        let mut own = self.own_origins.lock().unwrap_or_else(PoisonError::into_inner);
        if self.site.order.options.overrides.base_url.is_none() && !own.contains(&origin) {
            refuse_other_copy(self.site.order.project, &origin)?;
            own.insert(origin);
        }
        Ok(())
    }
}

fn failure(message: String) -> Diagnostic {
    Diagnostic::new(Code::NavigationFailure, message)
}
