//! The result of a whole check.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CheckResult, Finding, SceneReport, Sections, Side, findings};
use crate::model::blob::Blobs;
use crate::model::bounded::{counted, listed};
use crate::model::capture::Capture;
use crate::model::clause::TypedClause;
use crate::model::id::{ActId, Digest};
use crate::model::json;
use crate::model::name::{Alias, SceneName, Title};
use crate::model::project::{Config, Overrides};
use crate::model::status::{Blocker, Status};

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
    /// Who reviewed what, and what is still awaited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// The scenes whose last capture was judged again, since nothing that they load has changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<SceneName>,
    /// Never empty.
    scenes: Vec<SceneReport>,
}

/// The change whose scope judged a check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ActiveChange {
    pub id: ActId,
    pub title: Title,
    /// The change whose scope it altered after the work had begun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amends: Option<ActId>,
    /// The scenes of the pages that it drops, which are not checked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drops: Vec<SceneName>,
}

impl ActiveChange {
    /// What a reviewer must know of it, beyond the findings.
    fn remarks(&self) -> Vec<String> {
        let amended = self.amends.map(|earlier| {
            format!("the scope was amended after the work began; before that, it was change {}", earlier.short())
        });
        let dropped = self.drops.iter().map(|scene| format!("{scene} is dropped, and was not checked"));
        amended.into_iter().chain(dropped).collect()
    }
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
            remarks: Vec::new(),
            skipped: Vec::new(),
            scenes,
        }
    }

    /// A check that stopped before it captured anything.
    pub fn blocked(config: Option<&Config>, baseline: Option<(&Alias, &Capture)>, blocker: Blocker) -> Self {
        let block = config.and_then(|config| config.acceptance.clone()).unwrap_or_default();
        let configured = Sections { contract: block.contract.is_some(), reference: block.reference.is_some() };
        let mut scene = SceneReport::blocked(&SceneName::default(), configured, blocker);
        scene.result.baseline = baseline.map(|(alias, capture)| Side::new(alias, capture));
        Self {
            has_scenes: config.is_some_and(Config::sees_whole_page),
            overrides: Overrides::default(),
            change: None,
            draft: Vec::new(),
            remarks: Vec::new(),
            skipped: Vec::new(),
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

    /// What was found, grouped by cause across the scenes.
    pub fn findings(&self) -> Vec<Finding> {
        findings(&self.scenes)
    }

    /// What a reviewer must know beyond the findings.
    pub fn all_remarks(&self) -> Vec<String> {
        let skipped = match &self.skipped[..] {
            [] => None,
            [one] => Some(format!("{one} was not captured again, since what it loads has not changed")),
            all => Some(format!(
                "{} scenes were not captured again, since what they load has not changed: {}",
                all.len(),
                listed(all)
            )),
        };
        self.change.iter().flat_map(ActiveChange::remarks).chain(self.remarks.iter().cloned()).chain(skipped).collect()
    }

    /// How many scenes have the worst status, such as `1 of 2 scenes failed`.
    pub fn tally(&self) -> String {
        let all = counted(self.scenes.len(), "scene");
        let worst = self.scenes.iter().filter(|scene| scene.result.status == self.status()).count();
        match self.status() {
            Status::Pass => format!("{all} passed"),
            Status::Fail => format!("{worst} of {all} failed"),
            Status::ReviewRequired => format!("{worst} of {all} must be looked at"),
            Status::Blocked => format!("{worst} of {all} could not be judged"),
        }
    }

    /// What `check --json` prints: the 1.0.0 fields of the worst scene, and our additions.
    pub fn to_json(&self, act: Option<ActId>) -> Value {
        json::to_value(&PrintedReport {
            worst: &self.worst().result,
            overrides: Some(&self.overrides).filter(|overrides| !overrides.is_empty()),
            change: self.change.as_ref(),
            draft: Some(&self.draft[..]).filter(|draft| !draft.is_empty()),
            remarks: Some(&self.remarks[..]).filter(|remarks| !remarks.is_empty()),
            skipped: Some(&self.skipped[..]).filter(|skipped| !skipped.is_empty()),
            act: if self.has_scenes { act } else { None },
            findings: self.has_scenes.then(|| self.findings()),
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
    /// Who reviewed what, and what is still awaited.
    #[serde(skip_serializing_if = "Option::is_none")]
    remarks: Option<&'a [String]>,
    /// With `--changed`: the scenes whose last capture was judged again.
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'a [SceneName]>,
    /// The act that recorded it.
    #[serde(skip_serializing_if = "Option::is_none")]
    act: Option<ActId>,
    /// What was found, grouped by cause across the scenes.
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Finding>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scenes: Option<Vec<&'a SceneReport>>,
}
