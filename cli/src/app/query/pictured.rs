//! Findings and pictures, as the viewer lays them side by side.

use std::collections::BTreeMap;

use observer_engine::judge::explain::ElementBoxes;
use observer_engine::judge::report::{Finding, Mark};
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::px;
use observer_engine::model::capture::Capture;
use observer_engine::model::id::Digest;
use observer_engine::model::name::SceneName;
use observer_engine::model::picture::Picture;
use serde::Serialize;

use crate::render::labels::label_of;

/// One cause, with all the scenes that show it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub mark: Mark,
    pub kind: String,
    pub label: &'static str,
    pub text: String,
    pub whereabouts: String,
    pub source: Option<String>,
    pub scenes: Vec<SceneName>,
}

impl Row {
    pub(super) fn of(finding: &Finding, scene_count: usize) -> Self {
        Self {
            mark: finding.mark,
            kind: finding.kind.clone(),
            label: label_of(finding.mark, &finding.kind),
            text: finding.text.clone(),
            whereabouts: finding.whereabouts(scene_count),
            source: finding.place.source.as_ref().map(ToString::to_string),
            scenes: finding.scenes.clone(),
        }
    }
}

/// One scene, before and after.
#[derive(Serialize)]
pub struct Pictured {
    pub before: Option<Shot>,
    pub after: Option<Shot>,
    /// It has the size of `after`.
    pub diff: Option<Digest>,
    pub design: Option<Shot>,
    /// The elements of each row that this scene shows, by the row's number.
    pub boxes: BTreeMap<usize, Vec<ElementBoxes>>,
    /// Why a picture is not here.
    pub missing: Option<&'static str>,
}

impl Pictured {
    pub(super) fn boxes_of(findings: &[Finding], scene: &SceneName) -> BTreeMap<usize, Vec<ElementBoxes>> {
        let in_scene = |finding: &Finding| {
            finding.scenes.iter().position(|name| name == scene).map(|place| finding.boxes_by_scene[place].clone())
        };
        findings.iter().enumerate().filter_map(|(row, finding)| Some((row, in_scene(finding)?))).collect()
    }
}

/// A picture, with its size in CSS pixels.
#[derive(Serialize)]
pub struct Shot {
    pub image: Digest,
    pub width: f64,
    pub height: f64,
}

impl Shot {
    pub(super) fn of(capture: &Capture, blobs: &dyn Blobs) -> Option<Self> {
        Self::at_scale(capture.picture(), capture.config.scale(), blobs)
    }

    pub(super) fn at_scale(image: Digest, scale: f64, blobs: &dyn Blobs) -> Option<Self> {
        let [width, height] = Picture::size(&blobs.get(&image).ok()?)?.map(|side| px(side as f64 / scale));
        Some(Self { image, width, height })
    }
}
