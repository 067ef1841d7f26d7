//! The first step of a plan: which scenes are checked, and against which captures.

use std::collections::BTreeMap;

use observer_engine::history::Baseline;
use observer_engine::history::change::StartBody;
use observer_engine::judge::contracts::BaselinePage;
use observer_engine::model::blob::Blobs;
use observer_engine::model::name::{Alias, SceneName};
use observer_engine::model::project::{Config, LOCK_FILE, Lock};
use observer_engine::model::status::{Blocker, BlockerCode};

use super::options::CheckOptions;
use super::stop::{Stop, or_block};
use crate::app::log::Ledger;
use crate::app::project::{Result, nonce};

pub(super) struct Baselines {
    pub alias: Alias,
    pub lock: Lock,
    /// The scenes that this run checks, in the order of the config.
    pub selected: Vec<SceneName>,
    /// Of every scene, whether or not this run checks it: `--scene` must not change what a clause means.
    by_scene: BTreeMap<SceneName, Result<Baseline, Blocker>>,
    of_new_scene: Blocker,
}

impl Baselines {
    /// Looks the baselines up in the log. The pages that `request` adds have none.
    pub fn resolve(
        ledger: &mut Ledger,
        config: &Config,
        request: Option<&StartBody>,
        options: &CheckOptions,
    ) -> Result<Self, Stop> {
        let alias = Baseline::alias(config, options.alias.as_deref())?;
        let selected = config
            .select_before_run(&options.run.overrides.scenes)
            .map_err(|problem| BlockerCode::AcceptanceConfigInvalid.because(problem))?;
        let selected: Vec<SceneName> = selected.into_iter().map(|(name, _)| name.clone()).collect();
        let lock = or_block(ledger.project.lock(), BlockerCode::BaselineArtifactInvalid)?.unwrap_or_else(|| {
            if ledger.position().head.seq > 0 {
                tracing::warn!(
                    "{LOCK_FILE} is missing, so nothing counts as approved; restore it from git, or run `replay`"
                );
            }
            Lock::new(nonce())
        });
        let by_scene = ledger.read(|state| {
            let of_scene = |name: &SceneName| match request {
                Some(request) if request.new_scenes.contains_key(name) => (name.clone(), Err(Baseline::of_new_page())),
                _ => (name.clone(), Baseline::resolve(state, config, &lock, &alias, name)),
            };
            config.scenes.keys().map(of_scene).collect()
        });
        let by_scene = or_block(by_scene, BlockerCode::BaselineArtifactInvalid)?;
        let baselines = Self { alias, lock, selected, by_scene, of_new_scene: Baseline::of_new_scene() };
        // A 1.x project has one scene, and nothing is captured unless its baseline can be read.
        if !config.sees_whole_page() {
            baselines.of_first_scene().map_err(Blocker::clone)?.observation(&ledger.blobs)?;
        }
        Ok(baselines)
    }

    /// The baseline of a scene, or why it has none.
    pub fn of(&self, scene: &SceneName) -> Result<&Baseline, &Blocker> {
        self.by_scene.get(scene).map_or(Err(&self.of_new_scene), Result::as_ref)
    }

    pub fn of_first_scene(&self) -> Result<&Baseline, &Blocker> {
        self.of(&self.selected[0])
    }

    /// The page of each baseline that can be read.
    pub fn pages(&self, blobs: &dyn Blobs) -> Vec<BaselinePage> {
        let page = |(scene, baseline): (&SceneName, &Result<Baseline, Blocker>)| {
            let baseline = baseline.as_ref().ok()?;
            Some(baseline.page(scene, baseline.observation(blobs).ok()?))
        };
        self.by_scene.iter().filter_map(page).collect()
    }
}
