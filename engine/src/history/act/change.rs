//! What the acts of a change say.

use std::collections::BTreeMap;
use std::ops::Not;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::baseline::{AcceptanceBody, CheckBody};
use super::by_approval::ByApproval;
use super::kind::Kind;
use crate::judge::design::Binding;
use crate::model::bounded::{Invalid, Text, counted, quoted};
use crate::model::clause::{Term, TypedClause};
use crate::model::contract::Accounting;
use crate::model::id::{ActId, ArtifactId, Digest};
use crate::model::name::{Alias, SceneName, Title};
use crate::model::observation::Origin;
use crate::model::project::{PageEdits, SceneConfig};
use crate::model::target::Targets;
use crate::model::view::Artifact;

/// A note, or a reviewer's comment.
pub type Message = Text<1, 10_000>;

/// The workflow manifest of each scene that has a scope, as an act leaves it.
pub type Manifests = BTreeMap<SceneName, Artifact>;

/// A request, with all that decides whether it is met. None of it can change afterwards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StartBody {
    pub title: Title,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Message>,
    /// As they were asked for, before they were given to scenes.
    pub clauses: Vec<TypedClause>,
    /// Targets that the config lacks, taken as absent from the baseline.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub targets: Targets,
    /// Whether the clauses were drafted from an edit that had been made already.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub after_edit: bool,
    /// The change whose request this repeats on a newer baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rebases: Option<ActId>,
    /// The change whose request this alters, and whose place it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amends: Option<ActId>,
    #[serde(default, skip_serializing_if = "PageEdits::is_empty")]
    pub pages: PageEdits,
    /// The scenes of the pages that it adds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub new_scenes: BTreeMap<SceneName, NewScene>,
    /// The scenes of the pages that it drops, each with the approval that is its baseline.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dropped_scenes: BTreeMap<SceneName, ActId>,
    pub origin: Origin,
    /// Whether that was given in place of the config's. Checks then use it without being told.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub own_origin: bool,
    pub alias: Alias,
    pub whole_page: bool,
    pub acceptance: AcceptanceBody,
    /// Every scene that has a baseline and is to stay. One without a scope must stay as it is.
    pub scenes: BTreeMap<SceneName, FrozenScene>,
    /// In the log, the scenes that have no scope and the approved config stand here, and not in `scenes`.
    #[serde(default, skip_serializing_if = "ByApproval::is_empty")]
    pub as_approved: ByApproval,
    pub manifests: Manifests,
}

/// One scene as it was when a change started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FrozenScene {
    pub config: SceneConfig,
    /// The act that made the baseline's capture.
    pub baseline: ActId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ActId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<SceneScope>,
}

/// One scene of a page that a change adds. It has no baseline, and is judged by its clauses and for damage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewScene {
    pub config: SceneConfig,
    pub terms: Vec<Term>,
}

/// What a change asks of one scene, and the documents that judge it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SceneScope {
    /// The acts that saved its annotations, and that promoted its clauses.
    pub sources: Vec<ActId>,
    pub clauses: Vec<TypedClause>,
    /// The baseline clauses that it sets aside, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supersedes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_contract: Option<Artifact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change_contract: Option<Artifact>,
    pub accounting: Accounting,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub design: Option<FrozenDesign>,
}

/// The approved design that a scene must come to match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FrozenDesign {
    pub id: ArtifactId,
    pub approval: ActId,
    pub artifact: Artifact,
    pub bindings: Vec<Binding>,
}

/// Any later act on a change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StepBody {
    pub change: ActId,
    /// The change's latest act before this one, in whichever stream.
    pub previous: ActId,
    pub step: Move,
    pub manifests: Manifests,
}

/// What a later act does to a change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Move {
    Activate {
        #[serde(skip_serializing_if = "Option::is_none")]
        replaces: Option<ActId>,
    },
    Restore {},
    Attempt {
        check: Arc<CheckBody>,
        #[serde(skip_serializing_if = "Option::is_none")]
        coordination: Option<Coordination>,
    },
    Review {
        /// Absent only when a change is abandoned before its first.
        #[serde(skip_serializing_if = "Option::is_none")]
        attempt: Option<ActId>,
        decision: Verdict,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<Message>,
    },
    Land {
        /// Absent if no baseline had to move.
        #[serde(skip_serializing_if = "Option::is_none")]
        approval: Option<ActId>,
    },
    Govern {
        kind: Governance,
        approvals: Vec<ActId>,
    },
}

/// What a person decided about an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    CorrectionRequested,
    Accepted,
    Abandoned,
}

/// Which kind of approval was made apart from a change, and then recorded on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Governance {
    BaselineApproval,
    ExternalReferenceApproval,
}

display_as_json!(Verdict, Governance);

constant!(Provider = "my-dev-kit-orchestrator");

text_type!(
    /// Another tool's id, which is never read as a path.
    #[derive(PartialEq, Eq)]
    OpaqueId,
    "1 to 1000 characters without `/`, `\\`, a drive prefix or a control character",
    |text| (1..=1000).contains(&text.len())
        && !text.contains(|c: char| c.is_control() || "/\\".contains(c))
        && text.as_bytes().get(1) != Some(&b':')
);

/// The run of another tool that coordinated the edit. It is only carried, and approves nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Coordination {
    pub provider: Provider,
    pub run_id: OpaqueId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package_version: Option<OpaqueId>,
}

impl Coordination {
    /// Refuses an id or a version that could be taken for a path.
    pub fn new(run_id: &str, package_version: Option<&str>) -> Result<Self, Invalid> {
        Ok(Self {
            provider: Provider::Only,
            run_id: run_id.parse()?,
            package_version: package_version.map(str::parse).transpose()?,
        })
    }
}

impl StartBody {
    /// The scenes that have clauses or a design.
    pub fn scopes(&self) -> impl Iterator<Item = (&SceneName, &SceneScope)> {
        self.scenes.iter().filter_map(|(name, scene)| Some((name, scene.scope.as_ref()?)))
    }

    /// Whether a person has to agree before it starts: its clauses were drafted, or set aside some of the baseline's.
    pub fn needs_confirmation(&self) -> bool {
        let is_drafted = self.after_edit && self.rebases.is_none() && self.amends.is_none();
        is_drafted || self.scopes().any(|(_, scope)| !scope.supersedes.is_empty())
    }

    pub(super) fn uses(&self) -> Vec<ActId> {
        let mut used = Vec::from_iter(self.rebases.into_iter().chain(self.amends));
        used.extend(self.scenes.values().map(|scene| scene.approval.unwrap_or(scene.baseline)));
        used.extend(self.as_approved.approvals());
        used.extend(self.scopes().flat_map(|(_, scope)| &scope.sources));
        used.extend(self.designs().map(|design| design.approval));
        used
    }

    /// How each scene of an attempt is captured, whether it is old or new.
    pub fn configs(&self) -> BTreeMap<&SceneName, &SceneConfig> {
        let new = self.new_scenes.iter().map(|(name, scene)| (name, &scene.config));
        self.scenes.iter().map(|(name, scene)| (name, &scene.config)).chain(new).collect()
    }

    /// The design of each scene that has one.
    pub(crate) fn designs(&self) -> impl Iterator<Item = &FrozenDesign> {
        self.scopes().filter_map(|(_, scope)| scope.design.as_ref())
    }

    pub(crate) fn scope_of(&self, scene: &SceneName) -> Option<&SceneScope> {
        self.scenes.get(scene)?.scope.as_ref()
    }

    /// The documents that judge its attempts.
    pub(crate) fn blobs(&self) -> Vec<Digest> {
        let mut artifacts: Vec<&Artifact> = Vec::new();
        for (_, scope) in self.scopes() {
            artifacts.extend(&scope.baseline_contract);
            artifacts.extend(&scope.change_contract);
            artifacts.extend(scope.design.as_ref().map(|design| &design.artifact));
        }
        let manifests = artifacts.into_iter().filter_map(Artifact::manifest);
        manifests.chain(self.acceptance.files.values().copied()).collect()
    }
}

impl StepBody {
    pub(super) fn uses(&self) -> Vec<ActId> {
        let mut used = vec![self.change, self.previous];
        match &self.step {
            Move::Activate { replaces } => used.extend(replaces),
            Move::Restore {} => {}
            Move::Attempt { check, .. } => used.extend(check.uses()),
            Move::Review { attempt, .. } => used.extend(attempt),
            Move::Land { approval } => used.extend(approval),
            Move::Govern { approvals, .. } => used.extend(approvals),
        }
        used
    }

    pub(crate) fn check(&self) -> Option<&CheckBody> {
        if let Move::Attempt { check, .. } = &self.step { Some(check) } else { None }
    }

    /// Whether it is a review that accepts an attempt.
    pub(crate) fn accepts(&self) -> bool {
        matches!(self.step, Move::Review { decision: Verdict::Accepted, .. })
    }

    pub(crate) fn summary(&self) -> String {
        let detail = match &self.step {
            Move::Activate { replaces: Some(other) } => format!(", in place of {}", other.short()),
            Move::Attempt { check, .. } => {
                let statuses = check.statuses();
                let all = counted(statuses.len(), "scene");
                match statuses.values().filter(|status| **status == check.status).count() {
                    worst if worst < statuses.len() => format!(": {} on {worst} of {all}", check.status),
                    _ => format!(": {} on {all}", check.status),
                }
            }
            Move::Review { decision, message: Some(message), .. } => {
                format!(": {decision} {}", quoted(message.as_str()))
            }
            Move::Review { decision, .. } => format!(": {decision}"),
            Move::Govern { kind, .. } => format!(": {kind}"),
            Move::Activate { replaces: None } | Move::Restore {} | Move::Land { .. } => String::new(),
        };
        format!("change {}{detail}", self.change.short())
    }
}

impl Move {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Activate { .. } => Kind::Activate,
            Self::Restore {} => Kind::Restore,
            Self::Attempt { .. } => Kind::Attempt,
            Self::Review { .. } => Kind::Review,
            Self::Land { .. } => Kind::Land,
            Self::Govern { .. } => Kind::Govern,
        }
    }
}
