//! The scene source that commands use. It gets the app served, and hands each scene to the source that it comes from.

use std::panic::resume_unwind;
use std::thread;

use observer_capture::Secrets;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::name::SceneName;
use observer_engine::model::project::{Login, Source};

use super::browsers::Browsers;
use super::dev_server::{Serving, refuse_other_copy};
use super::site::Site;
use super::source::{CaptureOrder, Deliver, SceneSource};
use super::storybook::{BuiltStorybook, stories};
use super::visits::visit_all;
use crate::app::project::Result;

pub(crate) struct AllSources<'a> {
    pub browsers: &'a mut Browsers,
}

impl SceneSource for AllSources<'_> {
    fn capture(&mut self, order: &CaptureOrder, deliver: Deliver) -> Result<Vec<SceneName>> {
        let CaptureOrder { project, config, options, .. } = order;
        let secrets = read_secrets(order)?;
        let origin = options.overrides.base_url.as_ref().unwrap_or(&config.origin);
        let is_chosen = options.overrides.base_url.is_some();
        let visits_base_url = order.of(Source::Page).next().is_some()
            || config.storybook.as_ref().is_some_and(|storybook| storybook.folder.is_none() || is_chosen);
        if visits_base_url {
            // An origin that the policy refuses is reported before anything starts.
            let any_scene = order.of(Source::Page).next().map_or(config.storybook_file(""), |it| it.config.clone());
            config.network_policy(&any_scene, &options.overrides).page_url(&origin.to_string())?;
        }
        let serving = Serving { project, origin, is_chosen, secrets: &secrets, waiter: &self.browsers.waiter };
        let served = config.server.as_ref().map(|server| serving.use_or_start(server)).transpose()?;
        if served.is_none() && visits_base_url {
            self.browsers.expect_server(origin)?;
        }
        let site = Site { order, secrets, origin, served_at: served.as_ref().map_or(origin, |served| &served.origin) };
        let may_be_another_copys = visits_base_url && served.is_none() && !is_chosen;
        // Finding out whose server it is takes a while, and nothing is recorded before this returns.
        thread::scope(|scope| {
            let ownership =
                scope.spawn(|| if may_be_another_copys { refuse_other_copy(project, origin) } else { Ok(()) });
            let gone = self.capture_each_source(&site, deliver);
            ownership.join().unwrap_or_else(|panic| resume_unwind(panic)).and(gone)
        })
    }
}

impl AllSources<'_> {
    fn capture_each_source(&mut self, site: &Site, deliver: Deliver) -> Result<Vec<SceneName>> {
        let order = site.order;
        let pages: Vec<_> = order.of(Source::Page).cloned().collect();
        visit_all(site, &pages, self.browsers, deliver)?;

        let mut gone = Vec::new();
        if let Some(storybook) = &order.config.storybook {
            let built = BuiltStorybook::serve(storybook, site, &self.browsers.waiter)?;
            let served_at = built.as_ref().map_or(site.served_at, |built| &built.origin);
            let site = Site { served_at, ..site.clone() };
            let found = stories(&site, self.browsers)?;
            let is_found = |name: &SceneName| found.iter().any(|story| story.name == *name);
            gone.extend(order.of(Source::Story).map(|known| known.name.clone()).filter(|name| !is_found(name)));
            visit_all(&site, &found, self.browsers, deliver)?;
        }
        #[cfg(unix)]
        if let Some(playwright) = order.config.playwright.as_ref().filter(|_| order.runs_tests()) {
            gone.extend(super::playwright::run_tests(playwright, site, &self.browsers.waiter, deliver)?);
        }
        Ok(gone)
    }
}

/// The values of the variables that these scenes use, with those of the login if they need it.
fn read_secrets(order: &CaptureOrder) -> Result<Secrets, Diagnostic> {
    let any_story = order.config.storybook.as_ref().map(|_| order.config.storybook_file(""));
    let scenes = || order.scenes.iter().map(|scene| &scene.config).chain(&any_story);
    let login = order.config.login.as_ref().filter(|_| scenes().any(|scene| scene.login));
    let variables = scenes().flat_map(|scene| scene.variables());
    Secrets::from_environment(variables.chain(login.into_iter().flat_map(Login::variables)))
}
