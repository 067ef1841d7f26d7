//! A change as people and programs are shown it.

use observer_engine::history::State;
use observer_engine::history::change::{
    Attempt, Change, Deed, Governance, Landing, MAX_ATTEMPTS, Message, Review, Stage,
};
use observer_engine::judge::design::Binding;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::clause::TypedClause;
use observer_engine::model::id::{ActId, ArtifactId};
use observer_engine::model::name::{SceneName, Title};
use observer_engine::model::observation::Origin;
use observer_engine::model::path::RelativePath;
use observer_engine::model::status::Status;
use observer_engine::model::target::Targets;
use serde::Serialize;

/// A change in one line of a list, with what to do next.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ChangeSummary {
    pub id: ActId,
    pub title: Title,
    pub state: Stage,
    /// On the branch that was asked about.
    pub active: bool,
    pub started: Deed,
    pub attempt_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_status: Option<Status>,
    /// The change that last repeated its request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rebased_as: Option<ActId>,
    /// What to do next, unless it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// A change with its scope and all that has happened to it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ChangeView {
    #[serde(flatten)]
    pub summary: ChangeSummary,
    /// Its latest act.
    pub revision: ActId,
    pub notes: Vec<Message>,
    pub origin: Origin,
    /// Whether its clauses were drafted from an edit that had been made already.
    pub after_edit: bool,
    /// The change whose request it repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rebases: Option<ActId>,
    pub added_targets: Targets,
    /// Those with clauses or a design.
    pub scenes: Vec<SceneView>,
    pub unchanged_scenes: Vec<SceneName>,
    pub attempts: Vec<Attempt>,
    pub reviews: Vec<Review>,
    pub activations: Vec<Deed>,
    pub restorations: Vec<Deed>,
    pub governance: Vec<Governance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Landing>,
    #[serde(skip)]
    needs_confirmation: bool,
}

/// What a change asks of one scene.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SceneView {
    pub scene: SceneName,
    pub clauses: Vec<TypedClause>,
    /// The baseline clauses that it sets aside.
    pub supersedes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_id: Option<ArtifactId>,
    pub bindings: Vec<Binding>,
    /// The folder of its newest workflow manifest.
    pub artifact_path: RelativePath,
}

impl ChangeSummary {
    pub(crate) fn new(state: State, change: &Change, branch: &NonEmpty) -> Self {
        let active = change.is_active(state, branch).is_ok();
        let next = next_step(change, active, branch);
        Self {
            id: change.id(),
            title: change.title.clone(),
            state: change.stage(),
            active,
            started: change.started.clone(),
            attempt_count: change.attempts.len(),
            last_status: last_status(change),
            rebased_as: change.rebased_as,
            next: next.map(|text| text.replace("change rebase", &format!("change rebase {}", change.id().short()))),
        }
    }
}

fn last_status(change: &Change) -> Option<Status> {
    change.attempts.last().map(|attempt| attempt.status)
}

/// What to do next about a change on this branch. There is nothing once it has ended.
fn next_step(change: &Change, is_active: bool, branch: &NonEmpty) -> Option<&'static str> {
    if change.is_finished() || (change.rebased_as.is_some() && !is_active) {
        return None;
    }
    let was_restored = !is_active && change.activations.iter().any(|deed| deed.branch == *branch);
    let step = match change.stage() {
        Stage::Abandoned if is_active => "run `change restore`, so that checks stop using its scope",
        Stage::Abandoned | Stage::Landed => return None,
        Stage::Accepted => "run `change land`, to make the accepted captures the baseline",
        Stage::Initial | Stage::CorrectionRequested if change.attempts.len() >= MAX_ATTEMPTS => {
            "it has no attempt left; run `change abandon`, or `change rebase --activate`"
        }
        Stage::Initial | Stage::CorrectionRequested | Stage::ReviewRequired if was_restored => {
            "it is no longer active; `change rebase --activate` asks for the same again"
        }
        Stage::ReviewRequired => match last_status(change) {
            Some(Status::Pass) => {
                "a person looks at the attempt, and runs `change accept`, `change correct` or `change abandon`"
            }
            Some(Status::ReviewRequired) => {
                "a person looks at the pixels, and runs `change correct`. If they are as intended: `change abandon`, \
                 and start again with `--replace` and `--allow \"TARGET content\"`"
            }
            Some(Status::Fail | Status::Blocked) | None => {
                "a person runs `change correct` to allow another attempt, or `change abandon`"
            }
        },
        Stage::Initial | Stage::CorrectionRequested if is_active => {
            "edit the source, run `check` until it passes, then `change check`. `change handoff` has the task"
        }
        Stage::Initial | Stage::CorrectionRequested => "run `change activate`",
    };
    Some(step)
}

impl ChangeView {
    pub(crate) fn new(state: State, change: &Change, branch: &NonEmpty) -> Self {
        let request = state.request(change);
        let manifests = state.manifests(change);
        let scenes = request.scopes().zip(manifests.into_values()).map(|((scene, scope), manifest)| SceneView {
            scene: scene.clone(),
            clauses: scope.clauses.clone(),
            supersedes: scope.supersedes.clone(),
            reference_id: scope.design.as_ref().map(|design| design.id.clone()),
            bindings: scope.design.iter().flat_map(|design| design.bindings.clone()).collect(),
            artifact_path: manifest.path,
        });
        let Change { revision, attempts, reviews, activations, restorations, governance, landing, .. } = change.clone();
        Self {
            summary: ChangeSummary::new(state, change, branch),
            scenes: scenes.collect(),
            needs_confirmation: request.needs_confirmation(),
            unchanged_scenes: request
                .scenes
                .iter()
                .filter(|(_, scene)| scene.scope.is_none())
                .map(|(name, _)| name.clone())
                .collect(),
            notes: request.notes,
            origin: request.origin,
            after_edit: request.after_edit,
            rebases: request.rebases,
            added_targets: request.targets,
            revision,
            attempts,
            reviews,
            activations,
            restorations,
            governance,
            landing,
        }
    }

    /// Whether a person has to confirm it before it starts.
    pub fn needs_confirmation(&self) -> bool {
        self.needs_confirmation
    }
}
