//! A change as people and programs are shown it.

use std::collections::BTreeSet;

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
use observer_engine::model::project::PagePath;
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
    /// The change that took its place, with an altered request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amended_as: Option<ActId>,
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
    /// As they were asked for, before they were given to scenes.
    pub clauses: Vec<TypedClause>,
    pub origin: Origin,
    /// Whether its clauses were drafted from an edit that had been made already.
    pub after_edit: bool,
    /// The change whose request it repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rebases: Option<ActId>,
    /// The change whose scope it altered after the work had begun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amends: Option<ActId>,
    pub added_targets: Targets,
    /// Those of the pages that it adds.
    pub new_scenes: Vec<NewSceneView>,
    pub dropped_scenes: Vec<SceneName>,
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

/// One scene of a page that a change adds.
#[derive(Clone, Debug, Serialize)]
pub struct NewSceneView {
    pub scene: SceneName,
    pub path: PagePath,
    pub clauses: Vec<TypedClause>,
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
            amended_as: change.amended_as,
            next: next.map(|text| text.replace("change rebase", &format!("change rebase {}", change.id().short()))),
        }
    }
}

fn last_status(change: &Change) -> Option<Status> {
    change.attempts.last().map(|attempt| attempt.status)
}

/// What to do next about a change on this branch. There is nothing once it has ended.
fn next_step(change: &Change, is_active: bool, branch: &NonEmpty) -> Option<&'static str> {
    if change.is_finished() || (change.rebased_as.or(change.amended_as).is_some() && !is_active) {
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
                "a person looks at the pixels, and runs `change correct`. If they are as intended: \
                 `change amend --allow \"{SELECTOR} content\"`"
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
        let request = state.request_as_logged(change);
        let manifests = state.manifests(change);
        let scenes = request.scopes().zip(manifests.into_values()).map(|((scene, scope), manifest)| SceneView {
            scene: scene.clone(),
            clauses: scope.clauses.clone(),
            supersedes: scope.supersedes.clone(),
            reference_id: scope.design.as_ref().map(|design| design.id.clone()),
            bindings: scope.design.iter().flat_map(|design| design.bindings.clone()).collect(),
            artifact_path: manifest.path,
        });
        let new_scenes = request.new_scenes.iter().map(|(name, scene)| NewSceneView {
            scene: name.clone(),
            path: scene.config.path.clone(),
            clauses: scene.terms.iter().map(TypedClause::from).collect(),
        });
        let without_scope = request.scenes.iter().filter(|(_, scene)| scene.scope.is_none()).map(|(name, _)| name);
        let unchanged: BTreeSet<_> = without_scope.chain(request.as_approved.scenes()).collect();
        let Change { revision, attempts, reviews, activations, restorations, governance, landing, .. } = change.clone();
        Self {
            summary: ChangeSummary::new(state, change, branch),
            scenes: scenes.collect(),
            new_scenes: new_scenes.collect(),
            dropped_scenes: request.dropped_scenes.keys().cloned().collect(),
            amends: request.amends,
            needs_confirmation: request.needs_confirmation(),
            unchanged_scenes: unchanged.into_iter().cloned().collect(),
            notes: request.notes,
            clauses: request.clauses,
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
