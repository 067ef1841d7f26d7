//! What a person or a coding agent needs to make the edit. It is built on request, bounded, and never stored.

use serde::Serialize;
use serde_json::{Value, json};

use super::steps::review_request_id;
use super::workflow::EntryMode;
use super::{Change, Coordination, Message, Situation, StartBody, Title, Workflow};
use crate::artifact::Stamp;
use crate::blob::Blobs;
use crate::bounded::{NonEmpty, shell_word, shortened};
use crate::check::{Baseline, Report, Status, Terms};
use crate::context::{AgentContext, Inputs};
use crate::contract::TypedClause;
use crate::history::{Refusal, Rule, State};
use crate::id::{ActId, ArtifactId};
use crate::json;
use crate::observation::{Observation, Target, Viewport};
use crate::project::{Alias, SceneName};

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
    pub url: NonEmpty,
    pub viewport: Viewport,
    pub clauses: Vec<TypedClause>,
    /// How the baseline stands against each of the design's requirements.
    pub requirements: Vec<String>,
    /// How the page's elements are found.
    pub targets: Vec<Target>,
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

struct Desk<'a> {
    state: State<'a>,
    request: StartBody,
    now: Situation<'a>,
    blobs: &'a dyn Blobs,
}

impl Handoff {
    /// Refuses unless the change waits for an edit on this branch, and the working copy has not drifted.
    pub fn new(
        state: State,
        (change, branch): (&Change, &NonEmpty),
        now: Situation,
        asked: HandoffRequest,
        blobs: &dyn Blobs,
        stamp: &Stamp,
    ) -> Result<Self, Refusal> {
        change.may_attempt(state, branch)?;
        let desk = Desk { state, request: state.request(change), now, blobs };
        let (request, manifests) = (&desk.request, state.manifests(change));
        request.is_current(state, now, None)?;
        let mut scopes: Vec<_> = request.scopes().collect();
        scopes.sort_by_key(|(name, scope)| (asked.scene != Some(name), !scope.changes_something()));
        let scene = scopes[0].0;
        let workflow: Workflow = manifests[scene].read(blobs).map_err(Refusal::Evidence)?;
        let ((baseline, terms), by_design) = (desk.scene(scene)?, workflow.scope.entry_mode == EntryMode::Reference);
        let context =
            context(&baseline, &terms, stamp).map_err(|problem| Rule::BoundedContextFailed.because(problem))?;
        asked.supplemental_context.iter().try_for_each(|given| agrees(given, &context))?;
        let correction = match review_request_id(&terms, &baseline) {
            Some(id) => json!({ "status": "available", "reviewRequestId": id }),
            None if terms.contracts.is_some() => {
                json!({ "status": "not-applicable", "reason": "baseline-contract-source-mismatch" })
            }
            None => json!({ "status": "not-applicable", "reason": "project-contract-context-not-configured" }),
        };
        Ok(Self {
            handoff_kind: "my-frontend-observer/visual-change-agent-handoff",
            handoff_version: "1.1.0",
            entry_mode: workflow.scope.entry_mode,
            confirmed_scope: confirmed_scope(&workflow, &terms, &baseline),
            visual_change_request_id: workflow.visual_change_request_id,
            visual_change_workflow_id: workflow.visual_change_workflow_id,
            bounded_agent_context: context,
            supplemental_context: asked.supplemental_context.cloned(),
            reference_correction: by_design.then_some(correction),
            verification_plan: PLAN,
            expected_post_edit_check: json!({ "command": "check", "baselineAlias": now.config.default_baseline, "json": true }),
            external_coordination: asked.coordination.cloned(),
            change: change.id(),
            title: request.title.clone(),
            notes: request.notes.iter().take(MAX_NOTES).cloned().collect(),
            scene: scene.clone(),
            scenes: scopes
                .iter()
                .take(MAX_SCENES)
                .map(|(name, scope)| desk.task(name, &scope.clauses))
                .collect::<Result<_, _>>()?,
            omitted_scenes: scopes.len().saturating_sub(MAX_SCENES),
            omitted_notes: request.notes.len().saturating_sub(MAX_NOTES),
            last_failure: Failure::of(change, blobs).map_err(Refusal::Evidence)?,
            reviewer_comment: change.review().and_then(|review| review.message.clone()),
            commands: Commands::new(change, &now.config.default_baseline, asked.coordination),
        })
    }

    /// With sorted keys.
    pub fn to_json(&self) -> Vec<u8> {
        let mut value = json::to_value(self);
        value.sort_all_objects();
        json::pretty(&value)
    }
}

impl Desk<'_> {
    fn scene(&self, name: &SceneName) -> Result<(Observation, Terms), Refusal> {
        let Situation { config, lock, configured } = self.now;
        let unreadable = |blocker: crate::check::Blocker| Refusal::Evidence(blocker.message);
        let baseline =
            Baseline::resolve(self.state, config, lock, &config.default_baseline, name).map_err(unreadable)?;
        let page =
            baseline.observation(self.blobs).map_err(unreadable)?.with_absent(&self.request.scenes[name].config.added);
        Ok((
            page.map_err(Refusal::Evidence)?,
            self.request.terms(configured, name, &baseline, self.blobs).map_err(Refusal::Evidence)?,
        ))
    }

    fn task(&self, name: &SceneName, clauses: &[TypedClause]) -> Result<SceneTask, Refusal> {
        let ((baseline, terms), config) = (self.scene(name)?, &self.request.scenes[name].config);
        let results = terms.design.iter().flatten().flat_map(|design| design.fidelity(&baseline).requirement_results);
        Ok(SceneTask {
            scene: name.clone(),
            url: config.path.at(&self.request.origin),
            viewport: config.viewport,
            clauses: clauses.into(),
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
    let (theirs, ours) = (&given.sources, &own.sources);
    let ids = [
        (&theirs.baseline_contract_id, &ours.baseline_contract_id),
        (&theirs.change_contract_id, &ours.change_contract_id),
        (&theirs.reference_id, &ours.reference_id),
        (&theirs.reference_request_id, &ours.reference_request_id),
    ];
    if theirs.observation_ids.contains(&ours.observation_ids[0])
        && ids.iter().all(|(named, frozen)| named.is_none() || named == frozen)
    {
        return Ok(());
    }
    Err(Rule::ContextMismatch.because("the context is about another baseline, contract or design than the change"))
}

fn confirmed_scope(Workflow { scope, .. }: &Workflow, terms: &Terms, baseline: &Observation) -> Value {
    let mut value = json!({ "entryMode": scope.entry_mode, "annotationId": scope.annotation_id, "baselineObservation": scope.baseline_observation.ids() });
    let by_design = scope.entry_mode == EntryMode::Reference;
    if let Some(crate::check::Contracts { baseline: contract, change, .. }) = &terms.contracts {
        if !by_design || contract.source_observation.observation_id == baseline.observation_id {
            value["baselineContract"] = json!({ "baselineId": contract.baseline_id, "clauses": contract.clauses });
        }
        value[if by_design { "activeChangeContract" } else { "changeContract" }] = json!({ "contractId": change.contract_id, "contractRequestId": change.contract_request_id, "clauses": change.clauses });
    }
    if let Some(Ok(design)) = terms.design.as_ref().filter(|_| by_design) {
        let it = design.reference();
        value["approvedReference"] = json!({ "referenceId": it.reference_id, "referenceRequestId": it.reference_request_id, "requirements": it.requirements() });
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
        let of_scenes = report
            .scenes()
            .iter()
            .flat_map(|scene| scene.problems().into_iter().map(move |line| format!("{}: {line}", scene.scene)));
        let all: Vec<_> = of_scenes.collect();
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
        let flag = |name, value: &str| format!(" --{name}={}", shell_word(value));
        let run = coordination.map(|it| flag("run-id", it.run_id.as_str())).unwrap_or_default();
        let version = coordination
            .and_then(|it| it.package_version.as_ref())
            .map(|it| flag("orchestrator-version", it.as_str()))
            .unwrap_or_default();
        Self {
            check: format!("frontend-observer check {alias} --json"),
            record_attempt: format!("frontend-observer change check {} --json{run}{version}", change.id().short()),
        }
    }
}
