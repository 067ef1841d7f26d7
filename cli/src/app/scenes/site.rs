//! The app as one run visits it: what to ask of the browser for a scene, signing in, and keeping the evidence.

use std::time::SystemTime;

use observer_capture::{Evidence, Job, Mocks, Retake, Secrets, Session};
use observer_engine::judge::diff::paint_out;
use observer_engine::model::blob::NewBlobs;
use observer_engine::model::bounded::Int;
use observer_engine::model::capture::Capture;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::{Observation, Origin, Request};
use observer_engine::model::project::{Login, Overrides, SceneConfig};
use observer_engine::model::snapshot::{SECRET, Snapshot};

use super::browsers::Browsers;
use super::source::{CaptureOrder, WantedScene};
use crate::app::log::StoredBlobs;
use crate::app::project::{Result, stamp};

#[derive(Clone)]
pub(super) struct Site<'a> {
    pub order: &'a CaptureOrder<'a>,
    pub secrets: Secrets,
    /// The origin that the evidence names.
    pub origin: &'a Origin,
    /// It has another port if this run's server found its own taken.
    pub served_at: &'a Origin,
}

impl Site<'_> {
    /// What the evidence says was asked for.
    pub fn request(&self, scene: &SceneConfig) -> Request {
        self.request_with(scene, &self.order.options.overrides)
    }

    fn request_with(&self, scene: &SceneConfig, overrides: &Overrides) -> Request {
        let config = self.order.config;
        let url = config.url(&scene.path, overrides);
        let mut request = scene.request(url, config.timeout_ms, (&self.order.alias.folder()).into());
        if config.sees_whole_page() {
            // A dev server may compile a page when it is first asked for.
            request.readiness.timeout_ms = Int::clamped(config.timeout_ms.get());
        }
        request
    }

    pub fn job(&self, scene: &SceneConfig) -> Result<Job, Diagnostic> {
        let config = self.order.config;
        let mut overrides = self.order.options.overrides.clone();
        if self.served_at != self.origin {
            overrides.base_url = Some(self.served_at.clone());
        }
        let mut secrets = self.secrets.clone();
        secrets
            .hide_literals(scene.inputs().chain(config.login.iter().filter(|_| scene.login).flat_map(Login::inputs)));
        Ok(Job {
            request: self.request_with(scene, &overrides),
            scene: scene.clone(),
            policy: config.network_policy(scene, &overrides),
            accept_insecure_certs: config.accept_insecure_certs || overrides.accept_insecure_certs,
            secrets,
            session: None,
            held_boxes: None,
            is_fontless: false,
            mocks: Mocks::load(&scene.mocks, |file| self.order.project.read_inside(file))?,
            known_picture: None,
            wants_inputs: false,
            run: None,
            retake: Retake::default(),
        })
    }

    /// Stores the evidence. The outer error ends the run, and the inner one is this scene's alone.
    pub fn keep(&self, mut evidence: Evidence, wanted: &WantedScene) -> Result<Result<Capture, Diagnostic>> {
        let scene = &wanted.config;
        self.name_own_origin_in(&mut evidence);
        if let Err(problem) = paint_out_hidden(&mut evidence, scene) {
            return Ok(Err(problem));
        }
        let Evidence { measurement, platform, screenshot, whole_page, .. } = evidence;
        let observation = Observation::new(self.request(scene), &measurement, &stamp());
        let mut blobs = NewBlobs::default();
        let mut capture = Capture::new(&observation, scene.clone(), platform, screenshot, &mut blobs);
        if let Some(page) = whole_page {
            capture.snapshot = Some(blobs.add(page.snapshot.into()));
            capture.unseen = page.unseen;
            capture.full_page = Some(blobs.add(page.screenshot));
        }
        let store = StoredBlobs::of(self.order.project);
        if let Some(earlier) = wanted.compared_with.as_ref().filter(|_| wanted.may_be_untouched)
            && capture.repeats(&observation, earlier, &store)
        {
            return Ok(Ok(earlier.clone()));
        }
        store.store(&blobs)?;
        Ok(Ok(capture))
    }

    /// The port that a server happened to get is no part of the evidence.
    fn name_own_origin_in(&self, evidence: &mut Evidence) {
        let measurement = &mut evidence.measurement;
        let readings = std::iter::once(&mut measurement.settled).chain(&mut measurement.before_scroll);
        let messages = measurement.diagnostics.iter_mut().map(|diagnostic| &mut diagnostic.message);
        let unseen = evidence.whole_page.iter_mut().flat_map(|page| &mut page.unseen);
        for text in readings.map(|reading| &mut reading.page.url).chain(messages).chain(unseen) {
            *text = text.replace(&self.served_at.to_string(), &self.origin.to_string());
        }
    }

    /// Logs in once, in a tab that is set up like that of the `first` scene that needs it.
    pub fn log_in(&self, first: &SceneConfig, browsers: &Browsers) -> Result<Result<Session, Diagnostic>> {
        let session = match &self.order.config.login {
            Some(Login::Steps { path, steps }) => {
                let scene = SceneConfig {
                    path: path.clone(),
                    steps: steps.clone(),
                    targets: Default::default(),
                    added: Default::default(),
                    mask: Vec::new(),
                    scroll_scenario: None,
                    expected_status: None,
                    ..first.clone()
                };
                match self.job(&scene) {
                    Ok(job) => browsers.wait(browsers.browser().log_in(job))?,
                    Err(problem) => Err(problem),
                }
            }
            Some(Login::StorageState(file)) => {
                let fit = |bytes: Vec<u8>| {
                    let stored = Session::parse(&bytes).map_err(|error| error.to_string());
                    let fitting = stored.and_then(|session| session.fit_for(self.origin, SystemTime::now()));
                    fitting.map_err(|problem| format!("{file}: {problem}"))
                };
                let session = self.order.project.read_inside(file).and_then(fit).map_err(Diagnostic::invalid);
                session.map(|session| session.moved(self.origin, self.served_at))
            }
            None => Err(Diagnostic::new(Code::UnsupportedConfiguration, "the config has no `login`")),
        };
        Ok(session
            .map_err(|problem| Diagnostic { message: format!("the login failed: {}", problem.message), ..problem }))
    }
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
