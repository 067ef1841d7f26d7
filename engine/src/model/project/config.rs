//! A project's config, whichever version it was written in.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::finders::{Playwright, Shared, Storybook};
use super::{Acceptance, Input, Overrides, PagePath, SceneConfig, Step, Variable};
use crate::model::bounded::{Int, NonEmpty, counted};
use crate::model::name::{Alias, Glob, SceneName};
use crate::model::observation::{NetworkPolicy, Origin, Timeout};
use crate::model::path::RelativePath;

/// The config's name. The folder that holds it is the project's root.
pub const CONFIG_FILE: &str = "frontend-observer.json";

/// Which version a config was written in, as far as that changes the rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Generation {
    /// 1.x: one address, kept as it was typed. Only the targets are compared.
    Original { url: NonEmpty },
    /// 2.0.0: pages and viewports. The whole page is compared.
    Scenes,
}

/// A valid config, with its pages and viewports multiplied into scenes.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub generation: Generation,
    pub origin: Origin,
    /// The pages in the order of the file, and then the [found scenes](Self::with_found) that have been added.
    pub scenes: IndexMap<SceneName, SceneConfig>,
    pub default_baseline: Alias,
    pub acceptance: Option<Acceptance>,
    pub timeout_ms: Timeout,
    pub accept_insecure_certs: bool,
    pub login: Option<Login>,
    pub server: Option<DevServer>,
    pub storybook: Option<Storybook>,
    pub playwright: Option<Playwright>,
    pub(super) shared: Shared,
    /// What it was read from.
    pub(super) document: Arc<serde_json::Value>,
}

/// How scenes come to start signed in.
#[derive(Clone, Debug, PartialEq)]
pub enum Login {
    /// Run once for each command. The cookies and storage that result start every scene.
    Steps { path: PagePath, steps: Vec<Step> },
    /// A file that Playwright's `storageState` wrote.
    StorageState(RelativePath),
}

impl Login {
    /// All that signing in types.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        let steps = if let Self::Steps { steps, .. } = self { &steps[..] } else { &[] };
        steps.iter().filter_map(Step::input)
    }

    /// The variables that signing in needs.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.inputs().filter_map(Input::variable)
    }
}

/// How to start the app.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object with `command`")]
pub struct DevServer {
    /// A shell command, run in the project's folder and stopped afterwards. `PORT` holds the port to listen on.
    pub command: NonEmpty,
    /// How long the app may take to answer.
    #[schemars(extend("default" = DevServer::DEFAULT_TIMEOUT_MS))]
    pub timeout_ms: Option<Int<1000, 600_000>>,
}

impl DevServer {
    /// For a config without `timeoutMs`.
    pub const DEFAULT_TIMEOUT_MS: i32 = 60_000;
}

impl Config {
    /// Whether captures have element snapshots and pixels are compared, as in a 2.0.0 project.
    pub fn sees_whole_page(&self) -> bool {
        self.generation == Generation::Scenes
    }

    /// The scenes that `globs` select, or why one of them selects nothing.
    pub fn select(&self, globs: &[Glob]) -> Result<Vec<(&SceneName, &SceneConfig)>, String> {
        Glob::each_matches(globs, &Vec::from_iter(self.scenes.keys()))?;
        Ok(self.scenes.iter().filter(|(name, _)| Glob::select(globs, name)).collect())
    }

    /// The same before a run, which may still find a scene for a glob that selects none so far.
    pub fn select_before_run(&self, globs: &[Glob]) -> Result<Vec<(&SceneName, &SceneConfig)>, String> {
        if !self.finds_scenes() {
            return self.select(globs);
        }
        Ok(self.scenes.iter().filter(|(name, _)| Glob::select(globs, name)).collect())
    }

    /// Whether a run may find scenes that the config does not list.
    pub fn finds_scenes(&self) -> bool {
        self.storybook.is_some() || self.playwright.is_some()
    }

    /// Such as `4 scenes and the stories of a Storybook`.
    pub fn scenes_in_words(&self) -> String {
        let pages = (!self.scenes.is_empty()).then(|| counted(self.scenes.len(), "scene"));
        let stories = self.storybook.as_ref().map(|_| "the stories of a Storybook".into());
        let tests = self.playwright.as_ref().map(|_| "the scenes of Playwright tests".into());
        [pages, stories, tests].into_iter().flatten().collect::<Vec<String>>().join(" and ")
    }

    /// A page's address in this run.
    pub fn url(&self, path: &PagePath, overrides: &Overrides) -> NonEmpty {
        match (&overrides.base_url, &self.generation) {
            (None, Generation::Original { url }) => url.clone(),
            (origin, _) => path.at(origin.as_ref().unwrap_or(&self.origin)),
        }
    }

    /// Real pages link fonts and analytics, so a 2.0.0 project blocks those requests and goes on.
    pub fn network_policy(&self, scene: &SceneConfig, overrides: &Overrides) -> NetworkPolicy {
        NetworkPolicy {
            allow_origins: [scene.allow_origins.as_slice(), &overrides.allow_origins].concat(),
            block_external: self.sees_whole_page() || overrides.block_external,
        }
    }
}
