//! What a scene is checked against.

use super::{Blocker, BlockerCode};
use crate::blob::{self, Blobs};
use crate::history::{Approval, Captured, State};
use crate::observation::Observation;
use crate::project::{Alias, Config, LOCK_FILE, Lock, SceneName};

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
        let alias: Result<Alias, _> = typed.map_or(Ok(config.default_baseline.clone()), str::parse);
        match alias.map_err(|invalid| BlockerCode::BaselineAliasNotFound.because(invalid))? {
            alias if alias.is_current() => Err(BlockerCode::BaselineAliasReserved.because(
                "`current` is the last check itself, so a regression would pass the second time; name a baseline",
            )),
            alias => Ok(alias),
        }
    }

    /// The default alias means what the lock file names, and only without that what was last captured under it.
    pub fn resolve(
        state: State,
        config: &Config,
        lock: &Lock,
        alias: &Alias,
        scene: &SceneName,
    ) -> Result<Self, Blocker> {
        let locked = lock.baselines.get(scene).map(|&act| state.approval(act, scene).ok_or(act));
        match locked {
            Some(Ok(approval)) if *alias == config.default_baseline => {
                Ok(Self { captured: approval.captured.clone(), approval: Some(approval) })
            }
            Some(Err(act)) if *alias == config.default_baseline => {
                Err(BlockerCode::BaselineApprovalUnknown.because(format!(
                    "{LOCK_FILE} names approval {}, which is not in this clone's log; run `sync --pull`, after \
                     whoever approved it has run `sync`",
                    act.short()
                )))
            }
            _ => {
                let next = if config.sees_whole_page() && *alias == config.default_baseline {
                    "look at this capture and `approve` it".into()
                } else {
                    format!("run `capture {alias}`")
                };
                let unknown = || {
                    BlockerCode::BaselineAliasNotFound
                        .because(format!("there is no capture named `{alias}` to check against; {next}"))
                };
                let captured = state.alias(alias).remove(scene).ok_or_else(unknown)?;
                Ok(Self {
                    approval: locked.and_then(Result::ok).filter(|approval| approval.captured == captured),
                    captured,
                })
            }
        }
    }

    /// Reads its manifest.
    pub fn observation(&self, blobs: &dyn Blobs) -> Result<Observation, Blocker> {
        blob::manifest(blobs, &self.captured.capture.manifest).map_err(Self::unreadable)
    }

    pub(super) fn unreadable(problem: String) -> Blocker {
        BlockerCode::BaselineArtifactInvalid.because(format!("the baseline cannot be read: {problem}; run `verify`"))
    }
}
