//! A recorded check, laid out for a person to review by cause. All of it comes from the log and the blobs.

use std::cmp::Reverse;

use observer_engine::history::CheckBody;
use observer_engine::history::context::AgentContext;
use observer_engine::judge::CheckedScene;
use observer_engine::model::capture::Capture;
use observer_engine::model::clause::TypedClause;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::{Glob, SceneName};
use observer_engine::model::status::Status;
use observer_store::StoreError;
use serde::Serialize;

use super::pictured::{Pictured, Row, Shot};
use super::records::Records;
use crate::app::check::context_of;
use crate::app::log::{Recorded, StoredBlobs};
use crate::app::project::{Error, Project, Result};

const MAX_ROWS: usize = 500;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub status: Status,
    pub change: Option<ActId>,
    /// This working copy's last check on this branch, which is the only one that can be approved.
    pub latest: Option<ActId>,
    pub flags: Vec<String>,
    pub remarks: Vec<String>,
    pub draft: Vec<TypedClause>,
    /// The worst first, and the untouched last.
    pub scenes: Vec<(SceneName, Status)>,
    /// Those that have something new to approve.
    pub approvable: Vec<SceneName>,
    /// Those whose capture has since become the baseline.
    pub approved: Vec<SceneName>,
    pub rows: Vec<Row>,
    pub omitted_rows: usize,
    /// Why its result cannot be read.
    pub missing: Option<&'static str>,
}

fn check_of(recorded: &Recorded) -> Result<&CheckBody> {
    let problem = || Error::project("not-found", format!("act {} is not a check", recorded.id.short()));
    recorded.act.body.check().ok_or_else(problem)
}

impl Records {
    pub fn review(&self, recorded: &Recorded) -> Result<Review> {
        let check = check_of(recorded)?;
        let mut scenes: Vec<_> = check.statuses().into_iter().map(|(name, status)| (name.clone(), status)).collect();
        scenes.sort_by_key(|(name, status)| Reverse((*status, check.scenes.contains_key(name))));
        let explained = self.explained(check.report);
        let report = explained.as_ref().map(|explained| &explained.report);
        let findings = explained.as_ref().map_or(&[][..], |explained| &explained.findings);

        let has_news = |name: &SceneName, scene: &CheckedScene| {
            let has_edits = report.and_then(|report| report.scene(name)).is_some_and(|it| !it.excused.is_empty());
            let is_new = scene.status != Status::Pass || scene.approval.is_none() || has_edits;
            scene.capture.is_some() && (is_new || !check.overrides.clauses.is_empty())
        };
        let lock = self.project().map(Project::lock).transpose()?.flatten();
        let (approved, approvable) = self.read(|state| {
            let is_approved = |name: &SceneName| {
                let locked = lock.as_ref().and_then(|lock| lock.baselines.get(name));
                let has_moved = locked.filter(|act| check.scenes[name].approval != Some(**act));
                has_moved.and_then(|act| state.approval(*act, name)).is_some_and(|it| it.captured.act == recorded.id)
            };
            let news = check.scenes.iter().filter(|(name, scene)| has_news(name, scene));
            news.map(|(name, _)| name.clone()).partition(is_approved)
        })?;
        Ok(Review {
            status: check.status,
            change: check.change,
            latest: self.last_check_as_logged()?.map(|last| last.act),
            flags: check.overrides.flags(),
            remarks: report.map(|report| report.all_remarks()).unwrap_or_default(),
            draft: report.map(|report| report.draft.clone()).unwrap_or_default(),
            rows: findings.iter().take(MAX_ROWS).map(|finding| Row::of(finding, scenes.len())).collect(),
            omitted_rows: findings.len().saturating_sub(MAX_ROWS),
            missing: if report.is_none() { self.why_missing([check.report], recorded.act.body.pins())? } else { None },
            scenes,
            approvable,
            approved,
        })
    }

    /// One scene of a check or an attempt.
    pub fn reviewed_scene(&self, recorded: &Recorded, name: &SceneName) -> Result<Pictured> {
        let check = check_of(recorded)?;
        let checked = match (check.scenes.get(name), check.untouched.approval_of(name)) {
            (Some(checked), _) => checked.clone(),
            (None, Some(approval)) => self.read(|state| state.untouched_scene(name, approval))?,
            (None, None) => return Err(Error::project("not-found", format!("this check has no scene {name}"))),
        };
        let baseline = self.read(|state| state.kept(checked.baseline?, name))?.map(|captured| captured.capture);
        let explained = self.explained(check.report);
        let result = explained.as_ref().and_then(|explained| explained.report.scene(name));
        let design = result.and_then(|scene| scene.result.reference.evaluated.as_ref());
        let design = self.read(|state| state.reference(&design?.reference_id))?;

        let before = baseline.as_ref().and_then(|capture| Shot::of(capture, self));
        let after = checked.capture.as_ref().and_then(|capture| Shot::of(capture, self));
        let lacking = |capture: &Option<Capture>, shot: &Option<Shot>| {
            capture.as_ref().filter(|_| shot.is_none()).map(Capture::picture)
        };
        let missing = self.why_missing(lacking(&baseline, &before), true)?;
        Ok(Pictured {
            missing: missing.or(self.why_missing(lacking(&checked.capture, &after), recorded.act.body.pins())?),
            before,
            after,
            diff: checked.artifacts.iter().find_map(|artifact| artifact.file("diff.png")),
            design: design.and_then(|design| Shot::at_scale(design.body.image, 1.0, self)),
            boxes: explained.map(|explained| Pictured::boxes_of(&explained.findings, name)).unwrap_or_default(),
        })
    }

    /// The bounded context of one scene of a check.
    pub fn context(&self, check: &CheckBody, scene: Option<&Glob>) -> Result<AgentContext> {
        let Some(explained) = self.explained(check.report) else {
            let reason = self.why_missing([check.report], check.change.is_some())?.unwrap_or_default();
            return Err(Error::project("evidence-unavailable", reason));
        };
        let in_full = self.read(|state| state.check_in_full(check))?;
        context_of(&mut *self.ledger()?, &in_full, &explained.report, scene)
    }

    /// What has become of the first of these blobs, which could not be read. The log may have `pinned` it.
    pub(super) fn why_missing(
        &self,
        blobs: impl IntoIterator<Item = Digest>,
        pinned: bool,
    ) -> Result<Option<&'static str>> {
        let Some(blob) = blobs.into_iter().next() else { return Ok(None) };
        let stored = self.project().map(|project| StoredBlobs::of(project).read(&blob));
        Ok(Some(match stored {
            _ if self.read(|state| state.withdrawn().contains(&blob))? => "An admin has withdrawn this evidence.",
            None => "This bundle leaves out that evidence.",
            Some(Err(StoreError::MissingBlob(_))) if pinned => {
                "Evidence that the log must keep is missing. `sync --pull` fetches it, and `verify` lists what is lost."
            }
            Some(Err(StoreError::MissingBlob(_))) => {
                "Its evidence is not here. That of a plain check is not shared, and `gc` drops it when it is old."
            }
            Some(Err(StoreError::DamagedBlob(_))) => {
                "This evidence has been altered since it was recorded, so it is not shown. Run `verify`."
            }
            Some(Ok(_) | Err(_)) => "This evidence cannot be read. Run `verify`.",
        }))
    }
}
