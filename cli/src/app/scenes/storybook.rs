//! Finding the stories of a Storybook, and serving one that is built.

use std::collections::HashSet;
use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;

use axum::http::{StatusCode, Uri, header};
use indexmap::IndexMap;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::Origin;
use observer_engine::model::project::{SceneConfig, Source, Story, Storybook};
use serde::Deserialize;
use tokio::net::TcpListener;
use tokio::task::AbortHandle;

use super::browsers::Browsers;
use super::shell::ShellCommand;
use super::site::Site;
use super::source::WantedScene;
use super::waiter::Waiter;
use crate::app::project::{Error, Result};

const INDEX: &str = "index.json";

#[derive(Deserialize)]
struct Index {
    entries: IndexMap<String, Entry>,
}

#[derive(Deserialize)]
struct Entry {
    /// The others are pages of documentation.
    r#type: String,
    #[serde(flatten)]
    story: Story,
}

/// The scenes of the stories that this run selects, in the Storybook's own order.
pub(super) fn stories(site: &Site, browsers: &mut Browsers) -> Result<Vec<WantedScene>> {
    let order = site.order;
    let mut scenes = Vec::new();
    let mut names = HashSet::new();
    for entry in read_index(site, browsers)?.entries.values().filter(|entry| entry.r#type == "story") {
        for (name, config) in order.config.scenes_of_story(&entry.story).map_err(failure)? {
            let is_a_page = order.config.scenes.get(&name).is_some_and(|listed| listed.source.is_page());
            if is_a_page || !names.insert(name.clone()) {
                return Err(failure(format!("two scenes would be called {name}; rename the story")));
            }
            if order.selects(&name, Source::Story) {
                scenes.push(order.wanted(name, config));
            }
        }
    }
    Ok(scenes)
}

fn read_index(site: &Site, browsers: &mut Browsers) -> Result<Index> {
    let file = site.order.config.storybook_file(INDEX);
    let job = site.job(&SceneConfig { expected_status: None, ..file })?;
    browsers.start()?;
    let text = browsers.wait(browsers.browser().read_source(job))?;
    let text =
        text.map_err(|problem| failure(format!("the Storybook's stories cannot be listed: {}", problem.message)))?;
    serde_json::from_str(&text).map_err(|_| {
        failure(format!("{INDEX} at {} is not that of a Storybook 8 or later; check `baseUrl`", site.origin))
    })
}

fn failure(message: String) -> Error {
    Diagnostic::new(Code::NavigationFailure, message).into()
}

/// A folder that is served on loopback until this is dropped.
pub(super) struct BuiltStorybook {
    pub origin: Origin,
    server: AbortHandle,
}

impl Drop for BuiltStorybook {
    fn drop(&mut self) {
        self.server.abort();
    }
}

impl BuiltStorybook {
    /// Nothing, if the config names no folder, or `--base-url` names another Storybook.
    pub fn serve(storybook: &Storybook, site: &Site, waiter: &Waiter) -> Result<Option<Self>> {
        let project = site.order.project;
        let Some(folder) = storybook.folder.as_ref().filter(|_| site.order.options.overrides.base_url.is_none()) else {
            return Ok(None);
        };
        if let Some(build) = &storybook.build {
            let mut command = ShellCommand::start("storybook.build", build, project, |_, _| Ok(()))?;
            let status = command.wait(waiter)?;
            if !status.success() {
                let last = command.last_line(&site.secrets);
                return Err(failure(format!("`storybook.build` ended with {status}. It last printed: {last}")));
            }
        }
        let root = project.path(folder).canonicalize().ok().filter(|root| root.join(INDEX).is_file());
        let root = root.ok_or_else(|| {
            failure(format!("{folder} has no {INDEX}; build the Storybook, or set `storybook.build` to do that"))
        })?;
        let started = waiter.wait(Self::start(root))?;
        started.map(Some).map_err(|error| failure(format!("{folder} cannot be served: {error}")))
    }

    async fn start(root: PathBuf) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let origin =
            Origin { secure: false, host: Ipv4Addr::LOCALHOST.to_string(), port: listener.local_addr()?.port() };
        let file = async move |uri: Uri| {
            let name = percent_encoding::percent_decode_str(uri.path()).decode_utf8_lossy();
            let path = root.join(name.trim_start_matches('/')).canonicalize().ok().filter(|it| it.starts_with(&root));
            let content = path.as_ref().and_then(|path| std::fs::read(path).ok()).ok_or(StatusCode::NOT_FOUND)?;
            let media_type = mime_guess::from_path(&*name).first_or_octet_stream().to_string();
            Ok::<_, StatusCode>(([(header::CONTENT_TYPE, media_type)], content))
        };
        let serving = axum::serve(listener, axum::Router::new().fallback(file));
        Ok(Self { origin, server: tokio::spawn(serving.into_future()).abort_handle() })
    }
}
