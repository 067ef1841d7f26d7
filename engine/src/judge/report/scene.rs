//! The result of one scene.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::result::MAX_ITEMS;
use super::{CheckResult, ClauseLine, Pixels, RequirementLine, SectionState, Sections};
use crate::judge::design::RequirementStatus;
use crate::judge::explain::ChangeLine;
use crate::model::id::ActId;
use crate::model::name::{Glob, SceneName};
use crate::model::project::{Config, LOCK_FILE, Lock};
use crate::model::status::{Blocker, BlockerCode, ClauseStatus, Status};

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
    pub(crate) fn new(scene: &SceneName, configured: Sections) -> Self {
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

    pub(super) fn blocked(scene: &SceneName, configured: Sections, blocker: Blocker) -> Self {
        let mut report = Self::new(scene, configured);
        if blocker.code == BlockerCode::ReferenceNotApproved {
            report.result.reference.state = SectionState::Blocked;
        }
        report.result.blockers.push(blocker);
        report
    }

    /// Keeps the first of the unexpected changes, and counts them all.
    pub(crate) fn set_changes(&mut self, mut changes: Vec<ChangeLine>) {
        self.change_count = changes.len();
        changes.truncate(MAX_ITEMS);
        self.changes = changes;
    }

    /// Why it is not `PASS`, one reason a line.
    pub fn problems(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.result.status == Status::Pass {
            return lines;
        }
        for blocker in &self.result.blockers {
            lines.push(format!("{}: {}", blocker.code, blocker.message));
        }
        for clause in self.clauses.iter().filter(|line| line.status != ClauseStatus::Pass) {
            lines.push(format!("{} ({}): {}", clause.expected, clause.role, clause.actual));
        }
        for requirement in self.requirements.iter().filter(|line| line.status != RequirementStatus::Pass) {
            lines.push(requirement.description.clone());
        }
        let label = if self.result.contract.persisted.is_some() { "unexpected" } else { "changed" };
        for change in &self.changes {
            lines.push(format!("{label}, {}: {}", change.target, change.description));
        }
        if self.change_count > self.changes.len() {
            lines.push(format!("and {} more changes", self.change_count - self.changes.len()));
        }
        lines.extend(self.review.iter().cloned());
        lines
    }

    /// One blocked report for each approved scene that is no longer in the config. Deleting a page must not make it pass.
    pub fn of_dropped_scenes(config: &Config, lock: &Lock, selection: &[Glob]) -> Vec<Self> {
        let dropped =
            lock.baselines.keys().filter(|scene| !config.scenes.contains_key(*scene) && Glob::select(selection, scene));
        let message = format!(
            "{LOCK_FILE} has a baseline for this scene, but the config no longer has the scene; restore it, or `approve` to retire it"
        );
        dropped
            .map(|scene| Self::blocked(scene, Sections::default(), BlockerCode::BaselineSceneDropped.because(&message)))
            .collect()
    }
}
