//! The scene source for the config's `pages`: it visits them in a browser, several at a time.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use observer_capture::{Browser, Evidence, Job, OpenPage, Secrets, Session};
use observer_engine::judge::diff::boxes_to_hold;
use observer_engine::model::blob::{Blobs, NewBlobs};
use observer_engine::model::bounded::Int;
use observer_engine::model::capture::Capture;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::id::Digest;
use observer_engine::model::observation::Observation;
use observer_engine::model::project::{Login, SceneConfig};
use observer_engine::model::sides::Sides;
use observer_engine::model::snapshot::Snapshot;
use observer_engine::model::source::SourceQuery;

use super::browsers::Browsers;
use super::source::{CaptureOrder, Deliver, SceneSource, WantedScene};
use crate::app::log::StoredBlobs;
use crate::app::project::{Result, stamp};

const MAX_DEFAULT_WORKERS: usize = 8;

pub(crate) struct Pages<'a> {
    pub browsers: &'a mut Browsers,
}

impl SceneSource for Pages<'_> {
    fn capture(&mut self, order: &CaptureOrder, deliver: Deliver) -> Result<()> {
        let CaptureOrder { project, config, options, scenes, .. } = order;
        let secrets = read_secrets(order)?;
        let origin = options.overrides.base_url.as_ref().unwrap_or(&config.origin);
        // An origin that the policy refuses is reported before anything starts.
        config.network_policy(&scenes[0].config, &options.overrides).page_url(&origin.to_string())?;
        self.browsers.serve(project, config.server.as_ref(), origin, &secrets)?;
        self.browsers.start()?;
        let login = match scenes.iter().find(|scene| scene.config.login) {
            Some(first) => Some(log_in(order, &first.config, self.browsers, &secrets)?),
            None => None,
        };

        let first_grid_browser = if self.browsers.are_on_a_grid() { self.browsers.take_browser() } else { None };
        let visits = Visits { order, browsers: self.browsers, secrets, login, next: AtomicUsize::new(0), deliver };
        thread::scope(|scope| {
            let others: Vec<_> = (1..workers(order)).map(|_| scope.spawn(|| visits.work(None))).collect();
            let mut outcome = visits.work(first_grid_browser);
            for other in others {
                outcome = outcome.and(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
            outcome
        })
    }
}

/// What the workers of one run share.
struct Visits<'a> {
    order: &'a CaptureOrder<'a>,
    browsers: &'a Browsers,
    secrets: Secrets,
    /// How the login went, if any scene needs it.
    login: Option<Result<Session, Diagnostic>>,
    /// The index of the first scene that no worker has taken.
    next: AtomicUsize,
    deliver: Deliver<'a>,
}

impl Visits<'_> {
    /// One worker. All workers share a local browser.
    ///
    /// On a Grid each has a browser of its own, and returns it as soon as no scene is left. One that waits for a slot
    /// therefore gets it in the end, and one that is refused leaves its share to the others.
    fn work(&self, grid_browser: Option<Browser>) -> Result<()> {
        if !self.browsers.are_on_a_grid() {
            return self.visit_remaining(self.browsers.browser());
        }
        let browser = match grid_browser {
            Some(browser) => browser,
            None => match self.browsers.wait(self.browsers.open())? {
                Ok(browser) => browser,
                Err(_refused) => return Ok(()),
            },
        };
        let outcome = self.visit_remaining(&browser);
        self.browsers.close(browser);
        outcome
    }

    fn visit_remaining(&self, browser: &Browser) -> Result<()> {
        while let Some(scene) = self.order.scenes.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let (captured, page) = match self.visit(browser, scene)? {
                Ok((capture, page)) => (Ok(capture), Cell::new(Some(page))),
                Err(problem) => (Err(problem), Cell::new(None)),
            };
            let ask = |queries: &[SourceQuery]| {
                page.take().and_then(|page| self.browsers.wait(page.leads(queries)).ok()).unwrap_or_default()
            };
            (self.deliver)(&scene.name, captured, &ask)?;
        }
        Ok(())
    }

    /// The outer error ends the run. The inner one is this scene's alone.
    fn visit(&self, browser: &Browser, wanted: &WantedScene) -> Result<Result<(Capture, OpenPage), Diagnostic>> {
        let scene = &wanted.config;
        let mut job = job(self.order, scene, &self.secrets);
        if scene.login {
            match self.login.clone().transpose() {
                Ok(session) => job.session = session,
                Err(problem) => return Ok(Err(problem)),
            }
        }
        let (Evidence { measurement, platform, screenshot, whole_page }, open) =
            match self.browsers.wait(browser.capture(job.clone(), self.order.config.sees_whole_page()))? {
                Ok(evidence) => evidence,
                Err(problem) => return Ok(Err(problem)),
            };
        let observation = Observation::new(job.request.clone(), &measurement, &stamp());
        let mut blobs = NewBlobs::default();
        let mut capture = Capture::new(&observation, scene.clone(), platform, screenshot, &mut blobs);
        if let Some(page) = whole_page {
            let snapshot = self.with_charts_held(browser, job, page.snapshot, wanted.compared_with)?;
            capture.snapshot = Some(blobs.add(snapshot.into()));
            capture.full_page = Some(blobs.add(page.screenshot));
        }
        StoredBlobs::of(self.order.project).store(&blobs)?;
        Ok(Ok((capture, open)))
    }

    /// Adds to a snapshot what its resized charts show at their earlier size, for which the page is loaded again.
    /// If that cannot be done, the judge says that it could not compare them.
    fn with_charts_held(&self, browser: &Browser, job: Job, json: String, earlier: Option<Digest>) -> Result<String> {
        let Some(earlier) = earlier.filter(|earlier| *earlier != Digest::of(json.as_bytes())) else { return Ok(json) };
        let Ok(mut snapshot) = Snapshot::parse(json.as_bytes()) else { return Ok(json) };
        if !snapshot.has_drawings() {
            return Ok(json);
        }
        let earlier = StoredBlobs::of(self.order.project).get(&earlier).and_then(|bytes| Snapshot::parse(&bytes));
        let Some(css) = earlier.ok().and_then(|earlier| boxes_to_hold(Sides::new(&earlier, &snapshot))) else {
            return Ok(json);
        };
        let again = self.browsers.wait(browser.capture(Job { held_boxes: Some(css), ..job }, true))?;
        let page = again.ok().and_then(|(evidence, _)| evidence.whole_page);
        if let Some(held) = page.and_then(|page| Snapshot::parse(page.snapshot.as_bytes()).ok()) {
            snapshot.note_held_drawings(&held);
        }
        Ok(snapshot.to_json())
    }
}

/// The values of the variables that these scenes use, with those of the login if they need it.
fn read_secrets(order: &CaptureOrder) -> Result<Secrets, Diagnostic> {
    let mut variables: Vec<_> = order.scenes.iter().flat_map(|scene| scene.config.variables()).collect();
    if let Some(login) = &order.config.login
        && order.scenes.iter().any(|scene| scene.config.login)
    {
        variables.extend(login.variables());
    }
    Secrets::from_environment(variables)
}

fn workers(order: &CaptureOrder) -> usize {
    let wanted = match order.options.jobs {
        Some(jobs) => jobs.get(),
        None => (thread::available_parallelism().map_or(2, NonZeroUsize::get) + 1).min(MAX_DEFAULT_WORKERS),
    };
    wanted.min(order.scenes.len())
}

fn job(order: &CaptureOrder, scene: &SceneConfig, secrets: &Secrets) -> Job {
    let config = order.config;
    let overrides = &order.options.overrides;
    let url = config.url(&scene.path, overrides);
    let mut request = scene.request(url, config.timeout_ms, (&order.alias.folder()).into());
    if config.sees_whole_page() {
        // A dev server may compile a page when it is first asked for.
        request.readiness.timeout_ms = Int::clamped(config.timeout_ms.get());
    }
    Job {
        request,
        scene: scene.clone(),
        policy: config.network_policy(scene, overrides),
        accept_insecure_certs: config.accept_insecure_certs || overrides.accept_insecure_certs,
        secrets: secrets.clone(),
        session: None,
        held_boxes: None,
    }
}

/// Logs in once, in a tab that is set up like that of the `first` scene that needs it.
fn log_in(
    order: &CaptureOrder,
    first: &SceneConfig,
    browsers: &Browsers,
    secrets: &Secrets,
) -> Result<Result<Session, Diagnostic>> {
    let session = match &order.config.login {
        Some(Login::Steps { path, steps }) => {
            let SceneConfig { viewport, cookies, headers, allow_origins, locale, time_zone, clock, .. } = first.clone();
            let scene = SceneConfig {
                path: path.clone(),
                steps: steps.clone(),
                viewport,
                cookies,
                headers,
                allow_origins,
                locale,
                time_zone,
                clock,
                ..SceneConfig::default()
            };
            browsers.wait(browsers.browser().log_in(job(order, &scene, secrets)))?
        }
        Some(Login::StorageState(file)) => {
            let stored = order.project.read_inside(file);
            let parsed = stored.and_then(|bytes| Session::parse(&bytes).map_err(|error| format!("{file}: {error}")));
            parsed.map_err(Diagnostic::invalid)
        }
        None => Err(Diagnostic::new(Code::UnsupportedConfiguration, "the config has no `login`")),
    };
    Ok(session.map_err(|problem| Diagnostic { message: format!("the login failed: {}", problem.message), ..problem }))
}
