//! What a person or a coding agent needs to make the edit. It is built on request, bounded, and never stored.

use serde::Serialize;
use serde_json::{Value, json};

use super::drift::Situation;
use super::terms::review_request_id;
use crate::history::act::{Coordination, Message, NewScene, StartBody};
use crate::history::baseline::Baseline;
use crate::history::context::{AgentContext, Inputs};
use crate::history::refusal::Refusal;
use crate::history::state::{Change, State};
use crate::history::workflow::{EntryMode, Workflow, WorkflowScope};
use crate::judge::design::{Binding, Design};
use crate::judge::report::Report;
use crate::judge::{Contracts, Terms};
use crate::model::artifact::Stamp;
use crate::model::blob::Blobs;
use crate::model::bounded::{NonEmpty, shell_word, shortened};
use crate::model::clause::TypedClause;
use crate::model::id::{ActId, ArtifactId};
use crate::model::json;
use crate::model::name::{Alias, Name, SceneName, Title};
use crate::model::observation::{Observation, Viewport};
use crate::model::path::RelativePath;
use crate::model::status::{Blocker, Rule, Status};
use crate::model::target::Target;

const MAX_SCENES: usize = 20;
const MAX_NOTES: usize = 20;
const MAX_PROBLEMS: usize = 30;
const MAX_PROBLEM_LENGTH: usize = 400;

const PLAN: [&str; 4] = [
    "Edit the source. frontend-observer never does, and its config, lock file and log must stay as they are.",
    "Run the check as often as you like. It captures every scene again and compares it with the frozen baseline.",
    "It passes only if every clause and requirement holds, and nothing changed that no clause accounts for.",
    "Record an attempt when it passes. A person then accepts it or asks for a correction.",
];

/// What the caller chooses about a handoff.
#[derive(Clone, Copy, Default)]
pub struct HandoffRequest<'a> {
    /// The scene that the 1.0.0 fields describe. By default, the first that asks for a change.
    pub scene: Option<&'a SceneName>,
    pub supplemental_context: Option<&'a Value>,
    pub coordination: Option<&'a Coordination>,
}

/// The task of a change, for whoever makes the edit.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Handoff {
    handoff_kind: &'static str,
    handoff_version: &'static str,
    pub(super) visual_change_request_id: ArtifactId,
    pub(super) visual_change_workflow_id: ArtifactId,
    entry_mode: EntryMode,
    confirmed_scope: Value,
    pub(super) bounded_agent_context: AgentContext,
    #[serde(skip_serializing_if = "Option::is_none")]
    supplemental_context: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reference_correction: Option<Value>,
    pub(super) verification_plan: [&'static str; 4],
    expected_post_edit_check: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) external_coordination: Option<Coordination>,
    // Schema 1.1.0 adds the rest.
    pub(super) change: ActId,
    pub(super) title: Title,
    pub(super) notes: Vec<Message>,
    pub(super) scene: SceneName,
    pub(super) scenes: Vec<SceneTask>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) dropped_pages: Vec<Name>,
    pub(super) omitted_scenes: usize,
    pub(super) omitted_notes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) last_failure: Option<Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reviewer_comment: Option<Message>,
    pub(super) commands: Commands,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SceneTask {
    pub scene: SceneName,
    /// Whether the page is still to be made.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
    pub url: NonEmpty,
    pub viewport: Viewport,
    pub clauses: Vec<TypedClause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub design: Option<DesignTask>,
    /// How the baseline stands against each of the design's requirements.
    pub requirements: Vec<String>,
    /// How the page's elements are found.
    pub targets: Vec<Target>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct DesignTask {
    /// The file, from the project's folder.
    pub image: Option<RelativePath>,
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Failure {
    pub attempt: usize,
    pub status: Status,
    pub problems: Vec<String>,
    pub omitted_problems: usize,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Commands {
    pub check: String,
    pub record_attempt: String,
}

/// What a handoff is read from.
struct Frozen<'a> {
    state: State<'a>,
    request: &'a StartBody,
    now: Situation<'a>,
    blobs: &'a dyn Blobs,
}

impl Handoff {
    /// Refuses unless the change waits for an edit on this branch, and the working copy has not drifted.
    pub fn new(
        state: State,
        change: &Change,
        branch: &NonEmpty,
        now: Situation,
        asked: HandoffRequest,
        blobs: &dyn Blobs,
        stamp: &Stamp,
    ) -> Result<Self, Refusal> {
        change.may_attempt(state, branch)?;
        let request = &state.request(change);
        request.is_current(state, now, None)?;
        let frozen = Frozen { state, request, now, blobs };

        // The scene that was asked for comes first, and then those that are to change.
        let mut scopes: Vec<_> = request.scopes().collect();
        scopes.sort_by_key(|(name, scope)| (asked.scene != Some(name), !scope.changes_something()));
        let (scene, _) = scopes[0];
        let workflow: Workflow = state.manifests(change)[scene].read(blobs).map_err(Refusal::Evidence)?;
        let (baseline, terms) = frozen.scene(scene)?;
        let context =
            context(&baseline, &terms, stamp).map_err(|problem| Rule::BoundedContextFailed.because(problem))?;
        if let Some(given) = asked.supplemental_context {
            agrees(given, &context)?;
        }
        let reference_correction = match workflow.scope.entry_mode {
            EntryMode::Reference => Some(reference_correction(&terms, &baseline)),
            EntryMode::ActualFrontend => None,
        };
        let mut tasks = Vec::new();
        for (name, scope) in scopes.iter().take(MAX_SCENES) {
            tasks.push(frozen.task(name, &scope.clauses)?);
        }
        tasks.extend(request.new_scenes.iter().take(MAX_SCENES).map(|(name, scene)| frozen.new_task(name, scene)));
        let alias = &now.config.default_baseline;
        Ok(Self {
            handoff_kind: "my-frontend-observer/visual-change-agent-handoff",
            handoff_version: "1.1.0",
            entry_mode: workflow.scope.entry_mode,
            confirmed_scope: confirmed_scope(&workflow.scope, &terms, &baseline),
            visual_change_request_id: workflow.visual_change_request_id,
            visual_change_workflow_id: workflow.visual_change_workflow_id,
            bounded_agent_context: context,
            supplemental_context: asked.supplemental_context.cloned(),
            reference_correction,
            verification_plan: PLAN,
            expected_post_edit_check: json!({ "command": "check", "baselineAlias": alias, "json": true }),
            external_coordination: asked.coordination.cloned(),
            change: change.id(),
            title: request.title.clone(),
            notes: request.notes.iter().take(MAX_NOTES).cloned().collect(),
            scene: scene.clone(),
            scenes: tasks,
            dropped_pages: request.pages.dropped.clone(),
            omitted_scenes: scopes.len().saturating_sub(MAX_SCENES),
            omitted_notes: request.notes.len().saturating_sub(MAX_NOTES),
            last_failure: Failure::of(change, blobs).map_err(Refusal::Evidence)?,
            reviewer_comment: change.review().and_then(|review| review.message.clone()),
            commands: Commands::new(change, alias, asked.coordination),
        })
    }

    /// With sorted keys.
    pub fn to_json(&self) -> Vec<u8> {
        let mut value = json::to_value(self);
        value.sort_all_objects();
        json::pretty(&value)
    }
}

impl Frozen<'_> {
    /// A scene's baseline, and what judges it.
    fn scene(&self, name: &SceneName) -> Result<(Observation, Terms), Refusal> {
        let Situation { config, lock, configured } = self.now;
        let unreadable = |blocker: Blocker| Refusal::Evidence(blocker.message);
        let baseline = Baseline::resolve_default(self.state, config, lock, name).map_err(unreadable)?;
        let observation = baseline.observation(self.blobs).map_err(unreadable)?;
        let page = observation.with_absent(&self.request.scenes[name].config.added).map_err(Refusal::Evidence)?;
        let terms = self.request.terms(configured, name, Some(&baseline), self.blobs).map_err(Refusal::Evidence)?;
        Ok((page, terms))
    }

    fn design_task(&self, design: &Design) -> DesignTask {
        let reference = design.reference();
        let import = self.state.reference(reference.image_owner());
        let image = import.map(|import| import.body.artifact.path.child(reference.image().path.as_str()));
        DesignTask { image, bindings: design.bindings().into() }
    }

    fn new_task(&self, name: &SceneName, NewScene { config, terms }: &NewScene) -> SceneTask {
        SceneTask {
            scene: name.clone(),
            is_new: true,
            url: config.path.at(&self.request.origin),
            viewport: config.viewport,
            clauses: terms.iter().map(TypedClause::from).collect(),
            design: None,
            requirements: Vec::new(),
            targets: config.all_targets().to_vec(),
        }
    }

    fn task(&self, name: &SceneName, clauses: &[TypedClause]) -> Result<SceneTask, Refusal> {
        let (baseline, terms) = self.scene(name)?;
        let config = &self.request.scenes[name].config;
        let results = terms.design.iter().flatten().flat_map(|design| design.fidelity(&baseline).requirement_results);
        Ok(SceneTask {
            scene: name.clone(),
            is_new: false,
            url: config.path.at(&self.request.origin),
            viewport: config.viewport,
            clauses: clauses.into(),
            design: terms.design.iter().flatten().map(|design| self.design_task(design)).next(),
            requirements: results.map(|result| format!("{}: {result}", result.status)).collect(),
            targets: config.all_targets().to_vec(),
        })
    }
}

fn context(baseline: &Observation, terms: &Terms, stamp: &Stamp) -> Result<AgentContext, String> {
    let design = terms.design.as_ref().and_then(|design| design.as_ref().ok());
    let bound = design
        .iter()
        .flat_map(|design| design.bindings())
        .map(|binding| NonEmpty::composed(binding.runtime_target.as_str()));
    let fidelity = design.map(|design| design.fidelity(baseline));
    let inputs = Inputs {
        focus: &bound.collect::<Vec<_>>(),
        baseline_contract: terms.contracts.as_ref().map(|contracts| &contracts.baseline),
        change_contract: terms.contracts.as_ref().map(|contracts| &contracts.change),
        fidelity: fidelity.as_ref(),
        ..Inputs::of(baseline)
    };
    inputs.project(stamp)
}

/// Tests that a context from elsewhere is about the same evidence as ours.
fn agrees(given: &Value, own: &AgentContext) -> Result<(), Refusal> {
    let given: AgentContext = json::typed(given, "$").map_err(|problem| Rule::UnsupportedContext.because(problem))?;
    let theirs = &given.sources;
    let ours = &own.sources;
    let absent_or_same = |named: &Option<ArtifactId>, frozen: &Option<ArtifactId>| named.is_none() || named == frozen;
    if ours.observation_ids.iter().all(|id| theirs.observation_ids.contains(id))
        && absent_or_same(&theirs.baseline_contract_id, &ours.baseline_contract_id)
        && absent_or_same(&theirs.change_contract_id, &ours.change_contract_id)
        && absent_or_same(&theirs.reference_id, &ours.reference_id)
        && absent_or_same(&theirs.reference_request_id, &ours.reference_request_id)
    {
        return Ok(());
    }
    Err(Rule::ContextMismatch.because("the context is about another baseline, contract or design than the change"))
}

fn reference_correction(terms: &Terms, baseline: &Observation) -> Value {
    if let Some(id) = review_request_id(terms, baseline) {
        return json!({ "status": "available", "reviewRequestId": id });
    }
    let reason = if terms.contracts.is_some() {
        "baseline-contract-source-mismatch"
    } else {
        "project-contract-context-not-configured"
    };
    json!({ "status": "not-applicable", "reason": reason })
}

fn confirmed_scope(scope: &WorkflowScope, terms: &Terms, baseline: &Observation) -> Value {
    let mut value = scope.common_json();
    let by_design = scope.entry_mode == EntryMode::Reference;
    if let Some(Contracts { baseline: contract, change, .. }) = &terms.contracts {
        if !by_design || contract.source_observation.observation_id == baseline.observation_id {
            value["baselineContract"] = json!({ "baselineId": contract.baseline_id, "clauses": contract.clauses });
        }
        let key = if by_design { "activeChangeContract" } else { "changeContract" };
        value[key] = json!({
            "contractId": change.contract_id,
            "contractRequestId": change.contract_request_id,
            "clauses": change.clauses,
        });
    }
    if by_design && let Some(Ok(design)) = &terms.design {
        let reference = design.reference();
        value["approvedReference"] = json!({
            "referenceId": reference.reference_id,
            "referenceRequestId": reference.reference_request_id,
            "requirements": reference.requirements(),
        });
        value["bindings"] = json!(design.bindings());
    }
    value
}

impl Failure {
    fn of(change: &Change, blobs: &dyn Blobs) -> Result<Option<Self>, String> {
        let Some(attempt) = change.attempts.last().filter(|attempt| attempt.status != Status::Pass) else {
            return Ok(None);
        };
        let report = Report::read(&attempt.report, blobs)?;
        let problems = report.findings().into_iter().filter(|finding| finding.mark.is_problem());
        let all: Vec<_> = problems.map(|finding| finding.sentence(report.scenes().len())).collect();
        Ok(Some(Self {
            attempt: change.attempts.len(),
            status: attempt.status,
            problems: all.iter().take(MAX_PROBLEMS).map(|line| shortened(line, MAX_PROBLEM_LENGTH)).collect(),
            omitted_problems: all.len().saturating_sub(MAX_PROBLEMS),
        }))
    }
}

impl Commands {
    fn new(change: &Change, alias: &Alias, coordination: Option<&Coordination>) -> Self {
        let mut record_attempt = format!("frontend-observer change check {} --json", change.id().short());
        if let Some(coordination) = coordination {
            record_attempt += &format!(" --run-id={}", shell_word(coordination.run_id.as_str()));
            if let Some(version) = &coordination.package_version {
                record_attempt += &format!(" --orchestrator-version={}", shell_word(version.as_str()));
            }
        }
        Self { check: format!("frontend-observer check {alias} --json"), record_attempt }
    }
}
