//! The result of a whole check.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::result::Side;
use super::{Baseline, Blocker, BlockerCode, CheckResult, ClauseLine, Pixels, RequirementLine, SectionState, Status};
use crate::blob::Blobs;
use crate::change::Title;
use crate::contract::{ClauseStatus, TypedClause};
use crate::id::{ActId, Digest};
use crate::json;
use crate::page::ChangeLine;
use crate::project::{Alias, Config, Glob, LOCK_FILE, Lock, Overrides, SceneName};
use crate::reference::RequirementStatus;

/// One scene's result, with its explanation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SceneReport {
    pub scene: SceneName,
    #[serde(flatten)]
    pub result: CheckResult,
    /// The act that approved the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ActId>,
    /// The change's clauses, and those of the baseline that do not hold.
    pub clauses: Vec<ClauseLine>,
    /// Those of the design, if there is one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<RequirementLine>,
    /// The first of the changes that no clause accounts for, causes first.
    pub changes: Vec<ChangeLine>,
    /// How many there are in all.
    pub change_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixels: Option<Pixels>,
    /// Why a person has to look, when the status is `REVIEW_REQUIRED`.
    pub review: Vec<String>,
    pub warnings: Vec<String>,
}

impl SceneReport {
    /// `configured` says whether there is a contract, and whether there is a design.
    pub(super) fn new(scene: &SceneName, configured: [bool; 2]) -> Self {
        Self {
            scene: scene.clone(),
            result: CheckResult::new(configured),
            approval: None,
            requirements: Vec::new(),
            clauses: Vec::new(),
            changes: Vec::new(),
            change_count: 0,
            pixels: None,
            review: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn blocked(scene: &SceneName, configured: [bool; 2], blocker: Blocker) -> Self {
        let mut report = Self::new(scene, configured);
        if blocker.code == BlockerCode::ReferenceNotApproved {
            report.result.reference.state = SectionState::Blocked;
        }
        report.result.blockers.push(blocker);
        report
    }

    /// Why it is not `PASS`, one reason a line.
    pub fn problems(&self) -> Vec<String> {
        let blockers = self.result.blockers.iter().map(|blocker| format!("{}: {}", blocker.code, blocker.message));
        let clauses = self.clauses.iter().filter(|line| line.status != ClauseStatus::Pass);
        let requirements = self.requirements.iter().filter(|line| line.status != RequirementStatus::Pass);
        let label = if self.result.contract.persisted.is_some() { "unexpected" } else { "changed" };
        let more = self.change_count.saturating_sub(self.changes.len());
        let all = blockers
            .chain(clauses.map(|line| format!("{} ({}): {}", line.expected, line.role, line.actual)))
            .chain(requirements.map(|line| line.description.clone()))
            .chain(self.changes.iter().map(|change| format!("{label}, {}: {}", change.target, change.description)))
            .chain((more > 0).then(|| format!("and {more} more changes")))
            .chain(self.review.iter().cloned());
        all.filter(|_| self.result.status != Status::Pass).collect()
    }

    /// One blocked report for each approved scene that is no longer in the config. Deleting a page must not make it pass.
    pub fn of_dropped_scenes(config: &Config, lock: &Lock, selection: &[Glob]) -> Vec<Self> {
        let dropped =
            lock.baselines.keys().filter(|scene| !config.scenes.contains_key(*scene) && Glob::select(selection, scene));
        let message = format!(
            "{LOCK_FILE} has a baseline for this scene, but the config no longer has the scene; restore it, or `approve` to retire it"
        );
        dropped
            .map(|scene| Self::blocked(scene, [false; 2], BlockerCode::BaselineSceneDropped.because(&message)))
            .collect()
    }
}

/// The results of all scenes of one check. Its act names it as a blob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Whether the project has named scenes. If not, the result is that of my-frontend-observer.
    pub has_scenes: bool,
    pub overrides: Overrides,
    /// The change whose scope judged it.
    #[serde(default)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<ActiveChange>,
    /// After a failure: clauses under which all of it would be what was asked, if there are any.
    pub draft: Vec<TypedClause>,
    /// Never empty.
    scenes: Vec<SceneReport>,
}

/// The change whose scope judged a check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ActiveChange {
    pub id: ActId,
    pub title: Title,
}

impl Report {
    /// It panics without a scene.
    pub fn new(config: &Config, overrides: &Overrides, scenes: Vec<SceneReport>) -> Self {
        assert!(!scenes.is_empty(), "a selection always has a scene");
        Self {
            has_scenes: config.sees_whole_page(),
            overrides: overrides.clone(),
            change: None,
            draft: Vec::new(),
            scenes,
        }
    }

    /// A check that stopped before it captured anything.
    pub fn blocked(config: Option<&Config>, baseline: Option<(&Alias, &Baseline)>, blocker: Blocker) -> Self {
        let block = config.and_then(|config| config.acceptance.clone()).unwrap_or_default();
        let mut scene =
            SceneReport::blocked(&SceneName::default(), [block.contract.is_some(), block.reference.is_some()], blocker);
        scene.result.baseline = baseline.map(|(alias, baseline)| Side::new(alias, &baseline.captured.capture));
        Self {
            has_scenes: config.is_some_and(Config::sees_whole_page),
            overrides: Overrides::default(),
            change: None,
            draft: Vec::new(),
            scenes: vec![scene],
        }
    }

    /// Reads the blob that a check's act names.
    pub fn read(digest: &Digest, blobs: &dyn Blobs) -> Result<Self, String> {
        let report: Self = serde_json::from_slice(&blobs.get(digest)?)
            .map_err(|error| format!("a check's result cannot be read: {error}"))?;
        if report.scenes.is_empty() { Err("a check's result has no scene".into()) } else { Ok(report) }
    }

    /// In the order of the config, and then those that have left it.
    pub fn scenes(&self) -> &[SceneReport] {
        &self.scenes
    }

    /// The result of one scene, if it was checked.
    pub fn scene(&self, name: &SceneName) -> Option<&SceneReport> {
        self.scenes.iter().find(|report| report.scene == *name)
    }

    /// The scenes of a 2.0.0 project that were checked.
    pub fn named_scenes(&self) -> impl Iterator<Item = &SceneReport> {
        self.scenes.iter().filter(|scene| self.has_scenes && (!scene.scene.is_default() || self.scenes.len() > 1))
    }

    /// The first scene with the worst status.
    pub fn worst(&self) -> &SceneReport {
        self.scenes.iter().rev().max_by_key(|scene| scene.result.status).expect("a report has a scene")
    }

    /// That of the worst scene.
    pub fn status(&self) -> Status {
        self.worst().result.status
    }

    /// What `check --json` prints: the 1.0.0 fields of the worst scene, and our additions.
    pub fn to_json(&self, act: Option<ActId>) -> Value {
        json::to_value(&PrintedReport {
            worst: &self.worst().result,
            overrides: Some(&self.overrides).filter(|overrides| !overrides.is_empty()),
            change: self.change.as_ref(),
            draft: Some(&self.draft[..]).filter(|draft| !draft.is_empty()),
            act: act.filter(|_| self.has_scenes),
            scenes: self.has_scenes.then(|| self.named_scenes().collect()),
        })
    }
}

/// The result of the worst scene, and in a 2.0.0 project that of every scene.
#[derive(Serialize, JsonSchema)]
pub(crate) struct PrintedReport<'a> {
    #[serde(flatten)]
    worst: &'a CheckResult,
    /// The flags that narrowed the check or permitted something.
    #[serde(skip_serializing_if = "Option::is_none")]
    overrides: Option<&'a Overrides>,
    /// The change whose scope judged it.
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<&'a ActiveChange>,
    /// After a failure: clauses under which all of it would be what was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    draft: Option<&'a [TypedClause]>,
    /// The act that recorded it.
    #[serde(skip_serializing_if = "Option::is_none")]
    act: Option<ActId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scenes: Option<Vec<&'a SceneReport>>,
}
