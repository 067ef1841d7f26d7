//! The workflow manifest itself, and how each act revises it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::activation::Activation;
use super::check_summary::CheckSummary;
use super::pointer::{ObservationPointer, Pointer};
use super::scope::{BINDINGS, BindingsFile, WorkflowScope};
use crate::history::act::{Coordination, ReferenceBody, StartBody, Verdict};
use crate::history::correction::attempt_id;
use crate::history::state::MAX_ATTEMPTS;
use crate::judge::Terms;
use crate::judge::report::CheckResult;
use crate::model::artifact::{Producer, Stamp, Time};
use crate::model::blob::NewBlobs;
use crate::model::capture::Capture;
use crate::model::id::ArtifactId;
use crate::model::name::{Alias, SceneName};
use crate::model::sides::Sides;
use crate::model::status::Status;
use crate::model::view::Artifact;

constant!(Kind = "my-frontend-observer/visual-change-workflow");
constant!(Version = "1.0.0");

/// One scene of a change, as of one act.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Workflow")]
pub struct Workflow {
    artifact_kind: Kind,
    schema_version: Version,
    pub(crate) visual_change_request_id: ArtifactId,
    pub(crate) visual_change_workflow_id: ArtifactId,
    #[serde(skip_serializing_if = "Option::is_none")]
    supersedes_visual_change_workflow_id: Option<ArtifactId>,
    producer: Producer,
    pub(crate) scope: WorkflowScope,
    attempts: Vec<WorkflowAttempt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bindings: Option<BindingsFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    activation: Option<Activation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    governance_results: Option<GovernanceResults>,
    provenance: Provenance,
}

checked_serde!(Workflow);

#[derive(Default, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct GovernanceResults {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_approval: Option<Pointer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_reference_approval: Option<Pointer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Provenance {
    pub created_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct WorkflowAttempt {
    pub visual_change_attempt_id: ArtifactId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prior_visual_change_attempt_id: Option<ArtifactId>,
    pub candidate_observation: ObservationPointer,
    pub check: CheckSummary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_correction_attempt_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coordination: Option<Coordination>,
    pub review: ReviewState,
    pub recorded_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ReviewState {
    pub state: Disposition,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decided_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Disposition {
    Pending,
    #[serde(untagged)]
    Decided(Verdict),
}

/// One scene of an attempt, as it enters a manifest.
pub(crate) struct AttemptedScene<'a> {
    /// That of the whole attempt.
    pub status: Status,
    pub capture: &'a Capture,
    pub result: &'a CheckResult,
    pub terms: &'a Terms,
    /// The correction towards a design that the attempt is part of.
    pub review_request_id: Option<&'a ArtifactId>,
    pub coordination: Option<&'a Coordination>,
}

impl Workflow {
    pub(crate) fn new(scope: WorkflowScope, stamp: &Stamp) -> Self {
        let request_id = scope.request_id();
        Self {
            artifact_kind: Kind::Only,
            schema_version: Version::Only,
            visual_change_workflow_id: request_id.instance(&stamp.nonce),
            visual_change_request_id: request_id,
            supersedes_visual_change_workflow_id: None,
            producer: Producer::current(),
            bindings: scope.bindings_file(),
            scope,
            attempts: Vec::new(),
            activation: None,
            governance_results: None,
            provenance: Provenance { created_at: stamp.time },
        }
    }

    /// The next revision, which so far says the same.
    pub(crate) fn revised(self, stamp: &Stamp) -> Self {
        Self {
            visual_change_workflow_id: self.visual_change_request_id.instance(&stamp.nonce),
            supersedes_visual_change_workflow_id: Some(self.visual_change_workflow_id),
            producer: Producer::current(),
            provenance: Provenance { created_at: stamp.time },
            ..self
        }
    }

    pub(crate) fn store(&self, blobs: &mut NewBlobs) -> Artifact {
        let mut artifact =
            Artifact::in_evidence(&["visual-changes", self.visual_change_workflow_id.as_str()], self, blobs);
        if let Some(bytes) = self.scope.bindings_bytes() {
            artifact.add(BINDINGS, blobs.add(bytes));
        }
        artifact
    }

    /// `displaced` is the request of the change that was active until then.
    pub(crate) fn note_activation(
        &mut self,
        request: &StartBody,
        displaced: Option<&StartBody>,
        scene: &SceneName,
        time: Time,
    ) {
        self.activation = Some(Activation::new(request, displaced, scene, time));
    }

    pub(crate) fn note_restoration(&mut self, time: Time) {
        if let Some(activation) = &mut self.activation {
            activation.restored_at = Some(time);
        }
    }

    pub(crate) fn note_attempt(&mut self, scene: AttemptedScene, time: Time) {
        let ids = Sides::new(&self.scope.baseline_observation.observation_id, &scene.capture.observation_id);
        let attempt = WorkflowAttempt {
            visual_change_attempt_id: self.attempt_id(ids.after),
            prior_visual_change_attempt_id: self.attempts.last().map(|prior| prior.visual_change_attempt_id.clone()),
            candidate_observation: ObservationPointer::of(&Alias::current(), scene.capture),
            check: CheckSummary::new(scene.status, ids, scene.result, scene.terms),
            reference_correction_attempt_id: scene.review_request_id.map(|review| attempt_id(review, ids.after)),
            coordination: scene.coordination.cloned(),
            review: ReviewState { state: Disposition::Pending, decided_at: None },
            recorded_at: time,
        };
        self.attempts.push(attempt);
    }

    pub(crate) fn note_review(&mut self, decision: Verdict, time: Time) {
        if let Some(last) = self.attempts.last_mut() {
            last.review = ReviewState { state: Disposition::Decided(decision), decided_at: Some(time) };
        }
    }

    /// `contract` is the baseline contract that was approved for its scene, if one was.
    pub(crate) fn note_baseline_approval(&mut self, contract: Option<&Artifact>) {
        let Some(contract) = contract else { return };
        // A contract's folder is named by its id.
        let Ok(id) = contract.path.last_segment().parse() else { return };
        self.governance_results.get_or_insert_default().baseline_approval = Some(Pointer::new(&id, &contract.path));
    }

    /// It changes nothing in a scene without a design.
    pub(crate) fn note_design_approval(&mut self, approval: &ReferenceBody) {
        if self.scope.approved_reference.is_some() {
            let pointer = Pointer::new(&approval.id, &approval.artifact.path);
            self.governance_results.get_or_insert_default().external_reference_approval = Some(pointer);
        }
    }

    fn attempt_id(&self, candidate: &ArtifactId) -> ArtifactId {
        ArtifactId::of_request(
            &json!({ "visualChangeRequestId": self.visual_change_request_id, "candidateObservationId": candidate }),
        )
    }

    fn check(&self) -> Result<(), &'static str> {
        let mut prior = None;
        for attempt in &self.attempts {
            let id = self.attempt_id(&attempt.candidate_observation.observation_id);
            if attempt.visual_change_attempt_id != id || attempt.prior_visual_change_attempt_id != prior {
                return Err("its attempts do not follow from one another");
            }
            let is_accepted = attempt.review.state == Disposition::Decided(Verdict::Accepted);
            if is_accepted && attempt.check.status != Status::Pass {
                return Err("it accepts an attempt that did not pass");
            }
            prior = Some(id);
        }
        if !self.scope.suits_entry_mode() {
            return Err("its scope does not suit its entry mode");
        }
        if self.scope.request_id() != self.visual_change_request_id || self.bindings != self.scope.bindings_file() {
            return Err("its ids do not match its scope");
        }
        if self.attempts.len() > MAX_ATTEMPTS {
            return Err("it has too many attempts");
        }
        Ok(())
    }
}
