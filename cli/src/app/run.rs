//! Capturing many scenes side by side.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use observer_capture::{Browser, Evidence, Job, Secrets, Session};
use observer_engine::blob::NewBlobs;
use observer_engine::bounded::Int;
use observer_engine::diagnostic::{Code, Diagnostic};
use observer_engine::history::Capture;
use observer_engine::observation::Observation;
use observer_engine::project::{Alias, Config, Login, Overrides, SceneConfig, SceneName};

use super::environment::stamp;
use super::ledger::Blobs;
use super::{Error, Project, Result, Rig};

/// How one run of captures differs from what the config says.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    pub overrides: Overrides,
    /// How many scenes are captured at once.
    pub jobs: Option<NonZeroUsize>,
}

/// One more scene has finished.
pub struct Progress<'a> {
    pub scene: &'a SceneName,
    /// Its status in a check. In a capture, how complete it is, or `failed`.
    pub outcome: &'a str,
    /// How many scenes the run has.
    pub total: usize,
}

/// A scene's capture, whose blobs are stored, or why it has none.
pub(super) type Taken = Result<(Capture, Observation), Diagnostic>;

pub(super) struct Run<'a> {
    pub project: &'a Project,
    pub config: &'a Config,
    pub options: &'a RunOptions,
    pub alias: Alias,
    pub scenes: Vec<(&'a SceneName, SceneConfig)>,
}

impl Run<'_> {
    /// Hands each scene to `finish` on the thread that captured it, and gives the results in the scenes' order.
    /// It fails as a whole only if no scene could be captured.
    pub fn each<T: Send>(
        &self,
        rig: &mut Rig,
        finish: impl Fn(&SceneName, Taken) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let scenes = &self.scenes;
        let needs_login = scenes.iter().any(|(_, scene)| scene.login);
        let secrets = self.start(rig, needs_login)?;
        let session = needs_login.then(|| self.log_in(rig, &secrets)).transpose()?.transpose();

        let (next, own_session) = (AtomicUsize::new(0), rig.webdriver.is_some().then(|| rig.take_browser()).flatten());
        let rig = &*rig;
        let work = |browser: &Browser| -> Result<Vec<(usize, T)>> {
            let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|index| *index < scenes.len());
            let capture = |index: usize| {
                let (name, scene) = &scenes[index];
                let taken = match if scene.login { session.clone() } else { Ok(None) } {
                    Ok(session) => self.take(rig, browser, Job { session, ..self.job(scene, &secrets) })?,
                    Err(problem) => Err(problem),
                };
                Ok((index, finish(name, taken)?))
            };
            std::iter::from_fn(claim).map(capture).collect()
        };
        // On a Grid each worker has a session, and returns it as soon as no scene is left. One that waits
        // for a slot therefore gets it in the end, and one that is refused leaves its share to the others.
        let worker = |session: Option<Browser>| {
            if rig.webdriver.is_none() {
                return work(rig.browser());
            }
            let Ok(browser) = session.map_or_else(|| rig.wait(rig.open()), |browser| Ok(Ok(browser)))? else {
                return Ok(Vec::new());
            };
            let done = work(&browser);
            rig.close(browser);
            done
        };

        let shares = thread::scope(|scope| {
            let others: Vec<_> = (1..self.workers()).map(|_| scope.spawn(|| worker(None))).collect();
            let joined =
                others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(worker(own_session)).chain(joined).collect::<Result<Vec<_>>>()
        })?;
        let mut done: Vec<_> = shares.into_iter().flatten().collect();
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    /// Reads the secrets, and makes sure of a server and a browser.
    fn start(&self, rig: &mut Rig, needs_login: bool) -> Result<Secrets> {
        let Self { project, config, options, scenes, .. } = self;
        let of_login = config.login.iter().filter(|_| needs_login).flat_map(Login::variables);
        let secrets =
            Secrets::from_environment(scenes.iter().flat_map(|(_, scene)| scene.variables()).chain(of_login))?;
        let origin = options.overrides.base_url.as_ref().unwrap_or(&config.origin);
        config.network_policy(&scenes[0].1, &options.overrides).page_url(&origin.to_string())?;
        rig.serve(project, config.server.as_ref(), origin, &secrets)?;
        rig.start().map(|()| secrets)
    }

    fn workers(&self) -> usize {
        let usual = || (thread::available_parallelism().map_or(2, NonZeroUsize::get) + 1).min(8);
        self.options.jobs.map_or_else(usual, NonZeroUsize::get).min(self.scenes.len())
    }

    fn job(&self, scene: &SceneConfig, secrets: &Secrets) -> Job {
        let (config, overrides) = (self.config, &self.options.overrides);
        let mut request =
            scene.request(config.url(&scene.path, overrides), config.timeout_ms, (&self.alias.folder()).into());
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
        }
    }

    fn log_in(&self, rig: &Rig, secrets: &Secrets) -> Result<Result<Session, Diagnostic>> {
        let session = match (&self.config.login, self.scenes.iter().find(|(_, scene)| scene.login)) {
            (Some(Login::Steps { path, steps }), Some((_, first))) => {
                let SceneConfig { viewport, cookies, headers, allow_origins, locale, time_zone, clock, .. } =
                    first.clone();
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
                rig.wait(rig.browser().log_in(self.job(&scene, secrets)))?
            }
            (Some(Login::StorageState(file)), _) => {
                let parsed = self
                    .project
                    .read_inside(file)
                    .and_then(|bytes| Session::parse(&bytes).map_err(|error| format!("{file}: {error}")));
                parsed.map_err(Diagnostic::invalid)
            }
            _ => Err(Diagnostic::new(Code::UnsupportedConfiguration, "the config has no `login`")),
        };
        Ok(session
            .map_err(|problem| Diagnostic { message: format!("the login failed: {}", problem.message), ..problem }))
    }

    fn take(&self, rig: &Rig, browser: &Browser, job: Job) -> Result<Taken, Error> {
        let (request, scene) = (job.request.clone(), job.scene.clone());
        let Evidence { measurement, platform, screenshot, whole_page } =
            match rig.wait(browser.capture(job, self.config.sees_whole_page()))? {
                Ok(evidence) => evidence,
                Err(problem) => return Ok(Err(problem)),
            };
        let (observation, mut blobs) = (Observation::new(request, &measurement, &stamp()), NewBlobs::default());
        let (snapshot, full_page) =
            whole_page.map(|page| (blobs.add(page.snapshot.into()), blobs.add(page.screenshot))).unzip();
        let capture =
            Capture { snapshot, full_page, ..Capture::new(&observation, scene, platform, screenshot, &mut blobs) };
        Blobs(self.project.blobs()).store(&blobs)?;
        Ok(Ok((capture, observation)))
    }
}
