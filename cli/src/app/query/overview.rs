//! The scenes of a project at a glance.

use std::collections::BTreeMap;

use observer_engine::history::Unsettled;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::SceneName;
use observer_engine::model::path::EVIDENCE_DIR;
use observer_engine::model::status::Status;
use serde::Serialize;

use super::paging::{Page, Paging};
use super::records::Records;
use super::status::{BaselineState, ProjectStatus, SceneStatus, status_now};
use crate::app::artifacts::{Family, handle};
use crate::app::project::Result;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Without its scenes and aliases.
    pub status: ProjectStatus,
    /// Those of the last check.
    pub flags: Vec<String>,
    /// Whether a check captures a scene that has no baseline.
    pub checks_new_scenes: bool,
    pub counts: BTreeMap<SceneState, usize>,
    /// The check in which a scene most needs a look.
    pub to_review: Option<ActId>,
    pub tiles: Page<Tile>,
}

/// Where a scene stands: by its latest check if the baseline has not moved since, and else by its baseline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SceneState {
    Failed,
    NeedsALook,
    Blocked,
    PassedWithFlags,
    NeedsASync,
    ConfigChanged,
    NotApproved,
    NotCaptured,
    Passed,
    Approved,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tile {
    pub scene: SceneName,
    pub state: SceneState,
    /// The check that the state comes from.
    pub check: Option<ActId>,
    pub is_approved: bool,
    /// The last check's screenshot, or else the baseline's.
    pub image: Option<Digest>,
    /// The handle of the baseline's observation.
    pub handle: Option<String>,
}

/// A scene's state, and the check that it comes from.
fn state_of(scene: &SceneStatus, status: &ProjectStatus, unsettled: Option<&Unsettled>) -> (SceneState, Option<ActId>) {
    let approval = scene.approval.as_ref().map(|approval| (approval.act, approval.time));
    if let Some(result) = unsettled.filter(|result| result.stands_under(approval)) {
        let state = match result.status {
            Status::Fail => SceneState::Failed,
            Status::ReviewRequired => SceneState::NeedsALook,
            Status::Blocked if scene.approval.is_none() && scene.baseline != BaselineState::Unknown => {
                SceneState::NotApproved
            }
            Status::Blocked => SceneState::Blocked,
            Status::Pass => SceneState::PassedWithFlags,
        };
        return (state, Some(result.check));
    }
    let passed = status.last_check.as_ref().filter(|check| {
        scene.last_check == Some(Status::Pass) && approval.is_none_or(|(_, approved)| approved < check.time)
    });
    let state = match scene.baseline {
        BaselineState::Approved if passed.is_some() => SceneState::Passed,
        BaselineState::Approved => SceneState::Approved,
        BaselineState::Drifted => SceneState::ConfigChanged,
        BaselineState::Unknown => SceneState::NeedsASync,
        BaselineState::Unapproved => SceneState::NotApproved,
        BaselineState::None => SceneState::NotCaptured,
    };
    (state, passed.map(|check| check.act))
}

impl Records {
    /// Of the scenes whose names have `text`, the worst come first.
    pub fn overview(&self, text: &str, paging: Paging) -> Result<Overview> {
        let project = self.ledger()?.project.clone();
        let config = project.config()?;
        let mut status = status_now(&mut *self.ledger()?, &config)?;
        let clone = project.clone_id()?;
        let unsettled = self.read(|state| Some(state.unsettled(clone.as_ref()?, &status.branch)))?.unwrap_or_default();

        let mut scenes = Vec::new();
        let mut counts = BTreeMap::new();
        for scene in std::mem::take(&mut status.scenes) {
            let (state, check) = state_of(&scene, &status, unsettled.get(&scene.scene));
            *counts.entry(state).or_default() += 1;
            scenes.push((state, check, scene));
        }
        scenes.sort_by_key(|(state, ..)| *state);
        let to_review =
            scenes.iter().filter(|(state, ..)| *state < SceneState::Passed).find_map(|(_, check, _)| *check);
        scenes.retain(|(.., scene)| scene.scene.as_str().to_lowercase().contains(&text.to_lowercase()));
        let scenes = paging.of(scenes);

        let alias = &config.default_baseline;
        let tiles = self.read(|state| {
            let last = clone.as_ref().and_then(|clone| state.last_check_as_logged(clone, &status.branch));
            scenes.clone().map(|(scene_state, check, SceneStatus { scene, approval, .. })| {
                let approved = approval.and_then(|summary| state.approval(summary.act, &scene));
                let is_approved = approved.is_some();
                let baseline = approved.map(|it| it.captured).or_else(|| state.alias_for(alias, &scene));
                let baseline = baseline.map(|captured| captured.capture);
                let checked = last.as_ref().filter(|last| Some(last.act) == check);
                let checked = checked.and_then(|last| last.body.scenes.get(&scene)?.capture.as_ref());
                let image = checked.or(baseline.as_ref()).map(|capture| capture.screenshot);
                let view = baseline.map(|capture| capture.view(alias));
                let folder = view.as_ref().and_then(|view| view.path.below(EVIDENCE_DIR));
                let handle = folder.map(|folder| handle(Family::Observation, folder));
                Tile { scene, state: scene_state, check, is_approved, image, handle }
            })
        })?;
        let flags = status.last_check.as_ref().map(|check| check.overrides.flags()).unwrap_or_default();
        Ok(Overview { status, flags, checks_new_scenes: config.sees_whole_page(), counts, to_review, tiles })
    }
}
