//! What a source of scenes is asked for, and what it yields.
//!
//! A source knows how to get captures. It knows nothing of baselines, clauses or acts, and those who use it know
//! nothing of browsers.

use std::num::NonZeroUsize;

use observer_capture::Lead;
use observer_engine::model::capture::Capture;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::name::{Alias, Glob, SceneName};
use observer_engine::model::project::{Config, Overrides, SceneConfig, Source};
use observer_engine::model::source::SourceQuery;

use super::memory::Memory;
use super::shard::Shard;
use crate::app::project::{Project, Result};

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
    /// How many scenes the run has, without the stories and the scenes of tests that it finds for the first time.
    pub total: usize,
}

/// The captures that a command needs.
pub(crate) struct CaptureOrder<'a> {
    pub project: &'a Project,
    pub config: &'a Config,
    pub options: &'a RunOptions,
    /// The alias that they will be kept under.
    pub alias: &'a Alias,
    /// Those that are known beforehand. A run may find more, and may find that some are gone.
    pub scenes: &'a [WantedScene],
    /// If given, only this part of the scenes is captured.
    pub shard: Option<Shard>,
    /// If given, a scene whose inputs are those of its last capture is not captured again.
    pub memory: Option<&'a Memory>,
}

impl CaptureOrder<'_> {
    pub fn of(&self, source: Source) -> impl Iterator<Item = &WantedScene> {
        self.scenes.iter().filter(move |scene| scene.config.source == source && self.is_in_shard(&scene.name, source))
    }

    /// Whether this run is to capture a scene that it has found.
    pub fn selects(&self, scene: &SceneName, source: Source) -> bool {
        Glob::select(&self.options.overrides.scenes, scene) && self.is_in_shard(scene, source)
    }

    /// The tests are one command, which the first shard runs.
    pub fn runs_tests(&self) -> bool {
        self.shard.is_none_or(|shard| shard.number == 1)
    }

    fn is_in_shard(&self, scene: &SceneName, source: Source) -> bool {
        if source == Source::Test { self.runs_tests() } else { self.shard.is_none_or(|shard| shard.has(scene)) }
    }

    /// How to capture a scene that a run has found: as it was ordered, but at the address and the size that it has now.
    pub fn wanted(&self, name: SceneName, found: SceneConfig) -> WantedScene {
        match self.scenes.iter().find(|known| known.name == name && known.config.source == found.source) {
            Some(known) => {
                let config = SceneConfig { path: found.path, viewport: found.viewport, ..known.config.clone() };
                WantedScene { config, ..known.clone() }
            }
            None => WantedScene { name, config: found, compared_with: None, may_be_untouched: false },
        }
    }
}

/// Tests that a run has had a scene for each glob, and at least one.
pub(crate) fn some_were_found(globs: &[Glob], scenes: &[&SceneName]) -> Result<(), String> {
    Glob::each_matches(globs, scenes)?;
    if scenes.is_empty() {
        return Err("no scene was found; add a story, or call `observe(page, \"name\")` in a test".into());
    }
    Ok(())
}

/// One scene, and how to capture it. That may differ from the config, so that the capture matches its baseline.
#[derive(Clone)]
pub(crate) struct WantedScene {
    pub name: SceneName,
    pub config: SceneConfig,
    /// The capture that it will be compared with. A chart of another size is drawn once more at the size it has there.
    pub compared_with: Option<Capture>,
    /// Whether that capture is delivered in place of a new one with the same evidence, so that nothing is stored.
    pub may_be_untouched: bool,
}

/// Is handed one scene's capture, whose blobs are stored, or the reason that it has none. The page is still open.
pub(crate) type Deliver<'a> = &'a (dyn Fn(&SceneName, Result<Capture, Diagnostic>, AskPage) -> Result<()> + Sync);

/// Asks a captured page where some of it comes from. It answers once, and with nothing if it cannot tell.
pub(crate) type AskPage<'a> = &'a dyn Fn(&[SourceQuery]) -> Vec<Vec<Lead>>;

/// A way of getting captures.
pub(crate) trait SceneSource {
    /// Calls `deliver` for each scene that there is, in any sequence and from any thread. A later call for a scene
    /// replaces an earlier one. It gives the scenes of the order that no longer exist.
    ///
    /// A scene that fails is delivered with its reason. An error means that the run as a whole cannot go on.
    fn capture(&mut self, order: &CaptureOrder, deliver: Deliver) -> Result<Vec<SceneName>>;
}
