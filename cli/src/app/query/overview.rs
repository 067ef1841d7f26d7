//! The scenes of a project at a glance, and how each came to look as it does.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use observer_engine::model::id::Digest;
use observer_engine::model::name::{Glob, SceneName};
use observer_engine::model::path::EVIDENCE_DIR;
use observer_engine::model::status::Status;
use serde::Serialize;

use super::blame::{Blamed, blame_in};
use super::records::Records;
use super::status::{ProjectStatus, SceneStatus, status, status_now};
use crate::app::artifacts::{Family, handle};
use crate::app::log::Point;
use crate::app::project::Result;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Without its scenes and aliases.
    pub status: ProjectStatus,
    /// How many scenes had each status in the last check.
    pub counts: BTreeMap<Status, usize>,
    pub total: usize,
    pub tiles: Vec<Tile>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tile {
    #[serde(flatten)]
    pub status: SceneStatus,
    /// The last check's screenshot, or else the baseline's.
    pub image: Option<Digest>,
    /// The handle of the baseline's observation.
    pub handle: Option<String>,
}

#[derive(Serialize)]
pub struct FilmstripFrame {
    #[serde(flatten)]
    pub blamed: Blamed,
    pub image: Option<Digest>,
}

impl Records {
    /// Failures first. Of the scenes whose names have `text`, it shows `most` after the first `skip`.
    pub fn overview(&self, at: Option<&Point>, text: &str, skip: usize, most: usize) -> Result<Overview> {
        let project = self.ledger()?.project.clone();
        let config = project.config()?;
        let mut status = match at {
            Some(_) => status(&project, at)?,
            None => status_now(&mut *self.ledger()?, &config)?,
        };
        status.aliases.clear();
        let mut scenes = std::mem::take(&mut status.scenes);
        let mut counts = BTreeMap::new();
        for checked in scenes.iter().filter_map(|scene| scene.last_check) {
            *counts.entry(checked).or_default() += 1;
        }
        scenes.retain(|scene| scene.scene.as_str().to_lowercase().contains(&text.to_lowercase()));
        scenes.sort_by_key(|scene| Reverse((scene.last_check == Some(Status::Fail), scene.last_check)));

        let alias = &config.default_baseline;
        let clone = project.clone_id()?;
        let tiles = self.read(|state| {
            // The last check and the alias are those of the present, so the past shows only what was approved.
            let last = match (&clone, at) {
                (Some(clone), None) => state.last_check(clone, &status.branch),
                _ => None,
            };
            let unapproved = LazyCell::new(|| if at.is_some() { BTreeMap::new() } else { state.alias(alias) });
            let tile = |scene: &SceneStatus| {
                let approval = scene.approval.as_ref().and_then(|summary| state.approval(summary.act, &scene.scene));
                let baseline = match approval {
                    Some(approval) => Some(approval.captured.capture),
                    None => unapproved.get(&scene.scene).map(|captured| captured.capture.clone()),
                };
                let checked = last.as_ref().and_then(|last| last.body.scenes.get(&scene.scene)?.capture.as_ref());
                let image = checked.or(baseline.as_ref()).map(|capture| capture.screenshot);
                let view = baseline.map(|capture| capture.view(alias));
                let folder = view.as_ref().and_then(|view| view.path.below(EVIDENCE_DIR));
                Tile { status: scene.clone(), image, handle: folder.map(|folder| handle(Family::Observation, folder)) }
            };
            scenes.iter().skip(skip).take(most).map(tile).collect()
        })?;
        Ok(Overview { status, counts, total: scenes.len(), tiles })
    }

    /// A scene's baselines, newest first.
    pub fn filmstrip(&self, scene: &SceneName) -> Result<Vec<FilmstripFrame>> {
        let mut ledger = self.ledger()?;
        let all = blame_in(&mut ledger, &Glob::only(scene), None)?;
        ledger.read(|state| {
            let image = |blamed: &Blamed| {
                state.approval(blamed.approval, scene).map(|approval| approval.captured.capture.screenshot)
            };
            all.iter().map(|blamed| FilmstripFrame { image: image(blamed), blamed: blamed.clone() }).collect()
        })
    }
}
