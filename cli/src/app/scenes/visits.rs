//! Visiting pages and stories in a browser, several at a time.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use observer_capture::{Browser, OpenPage, Session};
use observer_engine::model::capture::Capture;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::id::Digest;
use observer_engine::model::source::SourceQuery;
use rayon::prelude::*;

use super::browsers::Browsers;
use super::charts::Charts;
use super::memory::Memory;
use super::site::Site;
use super::source::{Deliver, WantedScene};
use crate::app::project::{Result, random_bytes};

const MAX_DEFAULT_WORKERS: usize = 8;

/// Delivers each of these scenes. Those that the order's memory can recall need no visit.
pub(super) fn visit_all(site: &Site, scenes: &[WantedScene], browsers: &mut Browsers, deliver: Deliver) -> Result<()> {
    let Some(memory) = site.order.memory else { return visit_each(site, scenes, browsers, deliver) };
    let known = scenes.iter().filter_map(|scene| Some((&scene.name, conditions(memory, site, scene)?)));
    let recalled = memory.recall(&known.collect(), site.served_at, &browsers.waiter)?;
    let others: Vec<_> = scenes.iter().filter(|scene| !recalled.contains_key(&scene.name)).cloned().collect();
    let judge_again = |(scene, capture)| deliver(&scene, Ok(capture), &|_| Vec::new());
    thread::scope(|scope| {
        let judging = scope.spawn(|| recalled.into_par_iter().try_for_each(judge_again));
        let visited = visit_each(site, &others, browsers, deliver);
        judging.join().unwrap_or_else(|panic| resume_unwind(panic)).and(visited)
    })
}

fn conditions(memory: &Memory, site: &Site, scene: &WantedScene) -> Option<Digest> {
    memory.conditions(&site.job(&scene.config).ok()?, site.origin, scene.compared_with.as_ref())
}

fn visit_each(site: &Site, scenes: &[WantedScene], browsers: &mut Browsers, deliver: Deliver) -> Result<()> {
    if scenes.is_empty() {
        return Ok(());
    }
    browsers.start()?;
    let login = match scenes.iter().find(|scene| scene.config.login) {
        Some(first) => Some(site.log_in(&first.config, browsers)?),
        None => None,
    };
    let workers = match site.order.options.jobs {
        Some(jobs) => jobs.get(),
        None => (thread::available_parallelism().map_or(2, NonZeroUsize::get) + 1).min(MAX_DEFAULT_WORKERS),
    };

    let run = (scenes.len() > workers).then(|| u64::from_le_bytes(random_bytes()));
    let first_grid_browser = if browsers.are_on_a_grid() { browsers.take_browser() } else { None };
    let visits = Visits { scenes, browsers, site, login, run, next: AtomicUsize::new(0), deliver };
    thread::scope(|scope| {
        let others: Vec<_> = (1..workers.min(scenes.len())).map(|_| scope.spawn(|| visits.work(None))).collect();
        let mut outcome = visits.work(first_grid_browser);
        for other in others {
            outcome = outcome.and(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        outcome
    })
}

/// What the workers of one run share.
struct Visits<'a> {
    scenes: &'a [WantedScene],
    browsers: &'a Browsers,
    site: &'a Site<'a>,
    /// How the login went, if any scene needs it.
    login: Option<Result<Session, Diagnostic>>,
    /// Its number, if there are enough scenes for one to follow another in a tab.
    run: Option<u64>,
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
        while let Some(scene) = self.scenes.get(self.next.fetch_add(1, Ordering::Relaxed)) {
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
        let order = self.site.order;
        let mut job = match self.site.job(&wanted.config) {
            Ok(job) => job,
            Err(problem) => return Ok(Err(problem)),
        };
        let earlier = wanted.compared_with.as_ref();
        job.known_picture = earlier.and_then(|earlier| earlier.full_page);
        let memory =
            order.memory.and_then(|memory| Some((memory, memory.conditions(&job, self.site.origin, earlier)?)));
        job.wants_inputs = memory.is_some();
        job.run = self.run;
        if wanted.config.login {
            match self.login.clone().transpose() {
                Ok(session) => job.session = session,
                Err(problem) => return Ok(Err(problem)),
            }
        }
        let (mut evidence, open) =
            match self.browsers.wait(browser.capture(job.clone(), order.config.sees_whole_page()))? {
                Ok(evidence) => evidence,
                Err(problem) => return Ok(Err(problem)),
            };
        if let Some(page) = &mut evidence.whole_page {
            let charts = Charts { project: order.project, browsers: self.browsers, browser, job };
            charts.look_again(page, earlier.and_then(|earlier| earlier.snapshot))?;
        }
        let inputs = evidence.inputs.take();
        let captured = self.site.keep(evidence, wanted)?;
        if let (Some((memory, conditions)), Some(inputs), Ok(capture)) = (memory, inputs, &captured) {
            memory.remember(&wanted.name, conditions, inputs, capture.clone());
        }
        Ok(captured.map(|capture| (capture, open)))
    }
}
