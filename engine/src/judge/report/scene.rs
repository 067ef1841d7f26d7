//! The result of one scene.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::result::MAX_ITEMS;
use super::{CheckResult, ClauseLine, Pixels, RequirementLine, SectionState, Sections};
use crate::judge::explain::{ChangeLine, Place};
use crate::model::id::ActId;
use crate::model::name::{Glob, SceneName};
use crate::model::observation::Observation;
use crate::model::project::{Config, LOCK_FILE, Lock, Source};
use crate::model::status::{Blocker, BlockerCode};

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
    /// The first of the edits that clauses cover.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excused: Vec<ChangeLine>,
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
            excused: Vec::new(),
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

    /// Keeps the first of the edits that clauses cover.
    pub(crate) fn set_excused(&mut self, mut edits: Vec<ChangeLine>) {
        edits.truncate(MAX_ITEMS);
        self.excused = edits;
    }

    /// Adds what the capture had to say about the page as a whole.
    pub(crate) fn note_warnings_of(&mut self, page: &Observation) {
        let about_the_page = page.diagnostics.iter().filter(|diagnostic| diagnostic.target_name.is_none());
        self.warnings.extend(about_the_page.map(|diagnostic| diagnostic.message.clone()));
    }

    /// Whether its changes were held against clauses. If not, they are only listed.
    pub fn was_judged(&self) -> bool {
        self.result.contract.persisted.is_some()
    }

    /// The place of each line, in the order in which they are told.
    pub fn places(&mut self) -> impl Iterator<Item = &mut Place> {
        let of_changes = self.changes.iter_mut().chain(&mut self.excused).map(|line| &mut line.place);
        self.clauses.iter_mut().map(|line| &mut line.place).chain(of_changes)
    }

    /// One blocked report for each approved scene that is no longer in the config. Deleting a page must not make it pass.
    pub fn of_dropped_scenes(config: &Config, lock: &Lock, selection: &[Glob]) -> Vec<Self> {
        let dropped =
            lock.baselines.keys().filter(|scene| !config.scenes.contains_key(*scene) && Glob::select(selection, scene));
        let message = format!(
            "{LOCK_FILE} has a baseline for this scene, but the config no longer has the scene; restore it, or `approve` to retire it"
        );
        dropped.map(|scene| Self::dropped(scene, &message)).collect()
    }

    /// The report of an approved story or scene of a test that a run did not find.
    pub fn gone(scene: &SceneName, source: Source) -> Self {
        let what = match source {
            Source::Test => "no test has reached it",
            Source::Story | Source::Page => "the Storybook no longer has the story, or a tag leaves it out",
        };
        Self::dropped(scene, &format!("this scene has a baseline, but {what}; restore it, or `approve` to retire it"))
    }

    /// The report of a scene that should not have left the config.
    pub fn dropped(scene: &SceneName, why: &str) -> Self {
        Self::blocked(scene, Sections::default(), BlockerCode::BaselineSceneDropped.because(why))
    }
}
