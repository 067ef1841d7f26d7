//! The scenes of a project at a glance, and how each came to look as it does.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use observer_engine::check::Status;
use observer_engine::id::Digest;
use observer_engine::path::EVIDENCE_DIR;
use observer_engine::project::{Glob, SceneName};
use serde::Serialize;

use super::shelf::{Family, handle};
use super::status::status_now;
use super::{Blamed, Point, ProjectStatus, Records, Result, SceneStatus};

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
pub struct Frame {
    #[serde(flatten)]
    pub blamed: Blamed,
    pub image: Option<Digest>,
}

impl Records {
    /// Failures first. Of the scenes whose names have `text`, it shows `most` after the first `skip`.
    pub fn overview(&self, at: Option<&Point>, text: &str, skip: usize, most: usize) -> Result<Overview> {
        let project = self.ledger()?.project.clone();
        let config = project.config()?;
        let mut status =
            if at.is_some() { super::status(&project, at)? } else { status_now(&mut *self.ledger()?, &config)? };
        let (mut scenes, mut counts) = (std::mem::take(&mut status.scenes), BTreeMap::new());
        status.aliases.clear();
        scenes.iter().filter_map(|scene| scene.last_check).for_each(|status| *counts.entry(status).or_default() += 1);
        scenes.retain(|scene| scene.scene.as_str().to_lowercase().contains(&text.to_lowercase()));
        scenes.sort_by_key(|scene| Reverse((scene.last_check == Some(Status::Fail), scene.last_check)));
        let (alias, clone) = (&config.default_baseline, project.clone_id()?.filter(|_| at.is_none()));
        let tiles = self.read(|state| {
            let last = clone.as_ref().and_then(|clone| state.last_check(clone, &status.branch));
            let captured = std::cell::LazyCell::new(|| if at.is_some() { BTreeMap::new() } else { state.alias(alias) });
            let tile = |scene: &SceneStatus| {
                let approved =
                    scene.approval.as_ref().and_then(|it| state.approval(it.act, &scene.scene)).map(|it| it.captured);
                let baseline = approved.or_else(|| captured.get(&scene.scene).cloned()).map(|it| it.capture);
                let checked = last.as_ref().and_then(|last| last.body.scenes.get(&scene.scene)?.capture.as_ref());
                Tile {
                    status: scene.clone(),
                    image: checked.or(baseline.as_ref()).map(|capture| capture.screenshot),
                    handle: baseline
                        .and_then(|it| Some(handle(Family::Observation, it.view(alias).path.below(EVIDENCE_DIR)?))),
                }
            };
            scenes.iter().skip(skip).take(most).map(tile).collect()
        })?;
        Ok(Overview { status, counts, total: scenes.len(), tiles })
    }

    /// A scene's baselines, newest first.
    pub fn filmstrip(&self, scene: &SceneName) -> Result<Vec<Frame>> {
        let mut ledger = self.ledger()?;
        let all = super::blame::blame_in(&mut ledger, &Glob::only(scene), None)?;
        ledger.read(|state| {
            let image =
                |blamed: &Blamed| state.approval(blamed.approval, scene).map(|it| it.captured.capture.screenshot);
            all.iter().map(|blamed| Frame { image: image(blamed), blamed: blamed.clone() }).collect()
        })
    }
}
