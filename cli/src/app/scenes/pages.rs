//! The scene source for the config's `pages`: it visits them in a browser, several at a time.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use observer_capture::{Browser, Evidence, Job, OpenPage, Secrets, Session};
use observer_engine::judge::diff::{boxes_to_hold, paint_out};
use observer_engine::model::blob::{Blobs, NewBlobs};
use observer_engine::model::capture::Capture;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::id::Digest;
use observer_engine::model::observation::Observation;
use observer_engine::model::project::{Login, SceneConfig};
use observer_engine::model::sides::Sides;
use observer_engine::model::snapshot::{SECRET, Snapshot};
use observer_engine::model::source::SourceQuery;

use super::browsers::Browsers;
use super::dev_server::{Serving, refuse_other_copy};
use super::site::Site;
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
        let is_chosen = options.overrides.base_url.is_some();
        let serving = Serving { project, origin, is_chosen, secrets: &secrets, waiter: &self.browsers.waiter };
        let served = config.server.as_ref().map(|server| serving.use_or_start(server)).transpose()?;
        if served.is_none() {
            self.browsers.expect_server(origin)?;
        }
        let site = Site { order, secrets, origin, served_at: served.as_ref().map_or(origin, |served| &served.origin) };
        // Finding out whose server it is takes a while, and nothing is recorded before this returns.
        thread::scope(|scope| {
            let ownership =
                scope.spawn(|| if served.is_some() || is_chosen { Ok(()) } else { refuse_other_copy(project, origin) });
            let visited = self.visit_all(site, deliver);
            ownership.join().unwrap_or_else(|panic| resume_unwind(panic)).and(visited)
        })
    }
}

impl Pages<'_> {
    fn visit_all(&mut self, site: Site, deliver: Deliver) -> Result<()> {
        let order = site.order;
        self.browsers.start()?;
        let login = match order.scenes.iter().find(|scene| scene.config.login) {
            Some(first) => Some(site.log_in(&first.config, self.browsers)?),
            None => None,
        };

        let first_grid_browser = if self.browsers.are_on_a_grid() { self.browsers.take_browser() } else { None };
        let visits = Visits { order, browsers: self.browsers, site, login, next: AtomicUsize::new(0), deliver };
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
    site: Site<'a>,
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
        let mut job = match self.site.job(scene) {
            Ok(job) => job,
            Err(problem) => return Ok(Err(problem)),
        };
        let earlier = wanted.compared_with.as_ref();
        job.known_picture = earlier.and_then(|earlier| earlier.full_page);
        if scene.login {
            match self.login.clone().transpose() {
                Ok(session) => job.session = session,
                Err(problem) => return Ok(Err(problem)),
            }
        }
        let (mut evidence, open) =
            match self.browsers.wait(browser.capture(job.clone(), self.order.config.sees_whole_page()))? {
                Ok(evidence) => evidence,
                Err(problem) => return Ok(Err(problem)),
            };
        self.site.name_own_origin_in(&mut evidence);
        if let Err(problem) = paint_out_hidden(&mut evidence, scene) {
            return Ok(Err(problem));
        }
        let Evidence { measurement, platform, screenshot, whole_page } = evidence;
        let observation = Observation::new(self.site.request(scene), &measurement, &stamp());
        let mut blobs = NewBlobs::default();
        let mut capture = Capture::new(&observation, scene.clone(), platform, screenshot, &mut blobs);
        if let Some(page) = whole_page {
            let snapshot =
                self.with_charts_held(browser, job, page.snapshot, earlier.and_then(|earlier| earlier.snapshot))?;
            capture.snapshot = Some(blobs.add(snapshot.into()));
            capture.unseen = page.unseen;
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
    let login = order.config.login.as_ref().filter(|_| order.scenes.iter().any(|scene| scene.config.login));
    let variables = order.scenes.iter().flat_map(|scene| scene.config.variables());
    Secrets::from_environment(variables.chain(login.into_iter().flat_map(Login::variables)))
}

/// No picture is stored that shows what a mask or a secret hides.
fn paint_out_hidden(evidence: &mut Evidence, scene: &SceneConfig) -> Result<(), Diagnostic> {
    let Some(page) = &mut evidence.whole_page else { return Ok(()) };
    if scene.mask.is_empty() && !page.snapshot.contains(SECRET) {
        return Ok(());
    }
    Snapshot::parse(page.snapshot.as_bytes())
        .and_then(|snapshot| paint_out(&snapshot, &mut evidence.screenshot, &mut page.screenshot))
        .map_err(|problem| Diagnostic::new(Code::BrowserRuntimeFailure, problem))
}

fn workers(order: &CaptureOrder) -> usize {
    let wanted = match order.options.jobs {
        Some(jobs) => jobs.get(),
        None => (thread::available_parallelism().map_or(2, NonZeroUsize::get) + 1).min(MAX_DEFAULT_WORKERS),
    };
    wanted.min(order.scenes.len())
}
