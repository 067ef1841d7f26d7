//! A recorded check, laid out for a person to look at. All of it comes from the log and the blobs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use observer_engine::history::{Refusal, StoredScene};
use observer_engine::judge::report::{Report, SceneReport, target_box};
use observer_engine::model::blob::{self, Blobs};
use observer_engine::model::bounded::px;
use observer_engine::model::capture::Capture;
use observer_engine::model::clause::TypedClause;
use observer_engine::model::geometry::Rect;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::SceneName;
use observer_engine::model::observation::Observation;
use observer_engine::model::picture::Picture;
use observer_engine::model::status::Status;
use observer_engine::model::target::TargetName;
use serde::Serialize;

use super::records::Records;
use crate::app::log::Recorded;
use crate::app::project::{Error, Project, Result};
use crate::render::lines::lines;

const EVIDENCE_GONE: &str =
    "Some of its evidence is not here. That of plain checks is not shared, and `gc` drops it when it is old.";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    pub status: Status,
    pub change: Option<ActId>,
    /// Whether it is this clone's last check on this branch, which is the one that can be approved.
    pub is_last: bool,
    pub flags: Vec<String>,
    pub draft: Vec<TypedClause>,
    /// The worst first.
    pub scenes: Vec<(SceneName, Status)>,
    /// Those that have a capture to approve.
    pub captured: Vec<SceneName>,
    pub scene: SceneName,
    /// Whether that scene's capture is its baseline now.
    pub is_baseline: bool,
    pub before: Option<Side>,
    pub after: Option<Side>,
    pub diff: Option<Digest>,
    pub findings: Vec<Remark>,
    /// What could not be read.
    pub missing: Option<String>,
}

/// A picture, with its size and its targets in CSS pixels.
#[derive(Serialize)]
pub struct Side {
    pub image: Digest,
    pub width: f64,
    pub height: f64,
    pub targets: BTreeMap<String, Rect>,
}

/// One line of the explanation, with what to point at in the pictures.
#[derive(Serialize)]
pub struct Remark {
    pub tone: String,
    pub label: &'static str,
    pub text: String,
    pub targets: Vec<String>,
    /// The element's own box, where it is known.
    pub area: Option<Rect>,
}

impl Side {
    fn of(capture: &Capture, blobs: &dyn Blobs) -> Option<Self> {
        let image = capture.picture();
        let page = blob::manifest::<Observation>(blobs, &capture.manifest).ok()?;
        let [width, height] =
            Picture::size(&blobs.get(&image).ok()?)?.map(|side| px(side as f64 / capture.config.scale()));
        let placed =
            |name: &TargetName| Some((name.to_string(), target_box(&page, name, capture.full_page.is_some())?));
        Some(Self { image, width, height, targets: page.request_config.targets.names().filter_map(placed).collect() })
    }
}

impl Records {
    /// One scene of a check or an attempt: the worst, unless `scene` names another.
    pub fn inspect(&self, recorded: &Recorded, scene: Option<&str>) -> Result<Inspection> {
        let unknown = |what: &str| Error::project("not-found", format!("act {} {what}", recorded.id.short()));
        let check = recorded.act.body.check().ok_or_else(|| unknown("is not a check"))?;
        let check = self.read(|state| state.check_in_full(check))?;
        let mut scenes: Vec<_> = check.scenes.iter().map(|(name, scene)| (name.clone(), scene.status)).collect();
        scenes.sort_by_key(|(_, status)| Reverse(*status));
        let name = scenes.iter().map(|(name, _)| name).find(|name| scene.is_none_or(|wanted| name.as_str() == wanted));
        let name = name.ok_or_else(|| unknown("has no such scene"))?.clone();
        let checked = &check.scenes[&name];
        let project = self.project();
        let branch = self.branch();
        let clone = project.map(Project::clone_id).transpose()?.flatten();
        let lock = project.map(Project::lock).transpose()?.flatten();
        let baseline = self.read(|state| state.kept(checked.baseline?, &name))?.map(|captured| captured.capture);
        let last_check = self.read(|state| state.last_check(clone.as_ref()?, &branch))?;
        let approved = self.read(|state| state.approval(*lock.as_ref()?.baselines.get(&name)?, &name))?;
        let report = Report::read(&check.report, self).map_err(Refusal::Evidence);
        let stored = StoredScene::read(checked, baseline.as_ref(), self);
        let before = baseline.as_ref().and_then(|capture| Side::of(capture, self));
        let after = checked.capture.as_ref().and_then(|capture| Side::of(capture, self));
        let lacks_before = baseline.is_some() && before.is_none();
        let lacks_after = checked.capture.is_some() && (after.is_none() || stored.is_err());
        let gone = report.is_err() || lacks_before || lacks_after;
        let explained = report.as_ref().ok().and_then(|report| report.scene(&name));
        Ok(Inspection {
            status: check.status,
            change: check.change,
            is_last: last_check.is_some_and(|last| last.act == recorded.id),
            flags: check.overrides.flags(),
            is_baseline: approved.is_some_and(|approval| approval.captured.act == recorded.id),
            before,
            after,
            captured: check.captures().map(|(name, _)| name.clone()).collect(),
            diff: checked.artifacts.iter().find_map(|artifact| artifact.file("diff.png")),
            findings: explained.map(|report| findings(report, stored.ok().as_ref())).unwrap_or_default(),
            missing: if gone { Some(EVIDENCE_GONE.into()) } else { None },
            draft: report.map(|report| report.draft).unwrap_or_default(),
            scenes,
            scene: name,
        })
    }
}

fn findings(report: &SceneReport, stored: Option<&StoredScene>) -> Vec<Remark> {
    let mut subjects = BTreeMap::<String, Vec<&TargetName>>::new();
    if let Some(stored) = stored {
        for clause in stored.baseline_contract.iter().flat_map(|contract| &contract.clauses) {
            subjects.insert(clause.clause_id.to_string(), clause.primitive.targets());
        }
        for clause in stored.change_contract.iter().flat_map(|contract| &contract.clauses) {
            subjects.insert(clause.clause_id.to_string(), clause.primitive.targets());
        }
        for result in stored.fidelity.iter().flat_map(|fidelity| &fidelity.requirement_results) {
            subjects.insert(result.requirement_id.to_string(), result.bound_runtime_targets.iter().collect());
        }
    }
    let explained = lines(report).into_iter().map(|line| Remark {
        tone: line.tone.to_string(),
        label: line.label,
        text: line.text,
        targets: match subjects.get(&line.subject) {
            Some(names) => names.iter().map(ToString::to_string).collect(),
            None if line.subject.is_empty() => Vec::new(),
            None => vec![line.subject],
        },
        area: line.area,
    });
    let regions = report.pixels.iter().filter(|pixels| pixels.unexplained).flat_map(|pixels| &pixels.regions);
    let painted = regions.map(|region| Remark {
        tone: "unsure".into(),
        label: "Pixels",
        text: format!("{} differ on {}", region.pixels, region.selector),
        targets: Vec::new(),
        area: Some(region.r#box),
    });
    explained.chain(painted).collect()
}
