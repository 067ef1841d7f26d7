//! What a scene is checked against.

use crate::history::state::{Approval, Captured, State};
use crate::judge::contracts::BaselinePage;
use crate::judge::{ApprovedWith, BaselineCapture, unreadable_baseline};
use crate::model::blob;
use crate::model::blob::Blobs;
use crate::model::id::ActId;
use crate::model::name::{Alias, SceneName};
use crate::model::observation::Observation;
use crate::model::project::{Config, LOCK_FILE, Lock};
use crate::model::status::{Blocker, BlockerCode};

/// The capture that a scene is checked against.
#[derive(Clone, Debug)]
pub struct Baseline {
    pub captured: Captured,
    /// Present when the lock file names this very capture.
    pub approval: Option<Approval>,
}

impl Baseline {
    /// The alias to check against: the one that was typed, or else the default.
    pub fn alias(config: &Config, typed: Option<&str>) -> Result<Alias, Blocker> {
        let alias: Alias = match typed {
            Some(typed) => typed.parse().map_err(|invalid| BlockerCode::BaselineAliasNotFound.because(invalid))?,
            None => config.default_baseline.clone(),
        };
        if alias.is_current() {
            return Err(BlockerCode::BaselineAliasReserved.because(
                "`current` is the last check itself, so a regression would pass the second time; name a baseline",
            ));
        }
        Ok(alias)
    }

    /// The default alias means what the lock file names, and only without that what was last captured under it.
    pub fn resolve(
        state: State,
        config: &Config,
        lock: &Lock,
        alias: &Alias,
        scene: &SceneName,
    ) -> Result<Self, Blocker> {
        let is_default = *alias == config.default_baseline;
        let locked = lock.baselines.get(scene).copied();
        let approval = locked.and_then(|act| state.approval(act, scene));
        if is_default && let Some(act) = locked {
            let Some(approval) = approval else {
                return Err(BlockerCode::BaselineApprovalUnknown.because(format!(
                    "{LOCK_FILE} names approval {}, which is not in this clone's log; run `sync --pull`, after \
                     whoever approved it has run `sync`",
                    act.short()
                )));
            };
            if state.has_withdrawn(&approval.captured.capture) {
                let message = "the evidence of the baseline was withdrawn; look at this capture and `approve` it";
                return Err(BlockerCode::BaselineArtifactInvalid.because(message));
            }
            return Ok(Self { captured: approval.captured.clone(), approval: Some(approval) });
        }

        let Some(captured) = state.alias_for(alias, scene) else {
            let next = if is_default && config.sees_whole_page() {
                "look at this capture and `approve` it".into()
            } else {
                format!("run `capture {alias}`")
            };
            let message = format!("there is no capture named `{alias}` to check against; {next}");
            return Err(BlockerCode::BaselineAliasNotFound.because(message));
        };
        Ok(Self { approval: approval.filter(|approval| approval.captured == captured), captured })
    }

    /// Why a page that a change adds has none, whatever has been captured under its name.
    pub fn of_new_page() -> Blocker {
        BlockerCode::BaselineAliasNotFound.because("the page is new, and has no baseline yet")
    }

    /// Why a story or a test's scene has none when a run finds it for the first time.
    pub fn of_new_scene() -> Blocker {
        BlockerCode::BaselineAliasNotFound
            .because("this scene is new, and has no baseline yet; look at this capture and `approve` it")
    }

    /// What the default alias means.
    pub(crate) fn resolve_default(
        state: State,
        config: &Config,
        lock: &Lock,
        scene: &SceneName,
    ) -> Result<Self, Blocker> {
        Self::resolve(state, config, lock, &config.default_baseline, scene)
    }

    pub(crate) fn approval_act(&self) -> Option<ActId> {
        self.approval.as_ref().map(|approval| approval.act)
    }

    /// Reads its manifest.
    pub fn observation(&self, blobs: &dyn Blobs) -> Result<Observation, Blocker> {
        blob::manifest(blobs, &self.captured.capture.manifest).map_err(unreadable_baseline)
    }

    /// What decides which clauses its scene gets.
    pub fn page(&self, scene: &SceneName, observation: Observation) -> BaselinePage {
        BaselinePage { scene: scene.clone(), observation, snapshot: self.captured.capture.snapshot }
    }

    /// What the judge needs to know of it.
    pub fn to_judge(&self) -> BaselineCapture<'_> {
        let approval = self.approval.as_ref();
        BaselineCapture {
            act: self.captured.act,
            capture: &self.captured.capture,
            approval: approval.map(|approval| ApprovedWith { act: approval.act, contract: &approval.contract }),
        }
    }
}
