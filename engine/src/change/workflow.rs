//! The visual-change workflow manifest: one scene of a change, as of one act. It is a view, and decides nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::snapshot::Snapshot;
use super::{Coordination, MAX_ATTEMPTS, SceneScope, StartBody, Verdict};
use crate::annotation::AnnotateBody;
use crate::artifact::{Producer, Stamp, Time};
use crate::blob::NewBlobs;
use crate::check::Status;
use crate::contract::{BaselineContract, ChangeContract};
use crate::history::{Artifact, Capture};
use crate::id::{ArtifactId, Sha256};
use crate::json;
use crate::path::RelativePath;
use crate::project::{Alias, SceneName};
use crate::reference::{Binding, Reference};

pub(super) const BINDINGS: &str = "bindings.json";

constant!(Kind = "my-frontend-observer/visual-change-workflow");
constant!(Version = "1.0.0");
constant!(BindingsPath = "bindings.json");

/// Declares a pointer to an artifact, with these further ids.
macro_rules! pointer {
    ($name:ident { $($field:ident: $type:ty),* }) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub struct $name {
            pub artifact_id: ArtifactId,
            pub artifact_path: RelativePath,
            $(pub $field: $type,)*
        }

        impl $name {
            pub(super) fn new(id: &ArtifactId, path: &RelativePath, $($field: &$type),*) -> Self {
                Self { artifact_id: id.clone(), artifact_path: path.clone(), $($field: $field.clone(),)* }
            }
        }
    };
}

pointer!(Pointer {});
pointer!(ObservationPointer { observation_id: ArtifactId, request_id: ArtifactId });
pointer!(BaselinePointer { baseline_id: ArtifactId });
pointer!(ContractPointer { contract_id: ArtifactId, contract_request_id: crate::bounded::NonEmpty });
pointer!(ReferencePointer { reference_id: ArtifactId, reference_request_id: ArtifactId });

/// One scene of a change, as of one act.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Workflow")]
pub struct Workflow {
    pub(super) artifact_kind: Kind,
    pub(super) schema_version: Version,
    pub(super) visual_change_request_id: ArtifactId,
    pub(super) visual_change_workflow_id: ArtifactId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) supersedes_visual_change_workflow_id: Option<ArtifactId>,
    pub(super) producer: Producer,
    pub(super) scope: WorkflowScope,
    pub(super) attempts: Vec<WorkflowAttempt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) bindings: Option<BindingsFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) activation: Option<Activation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) governance_results: Option<GovernanceResults>,
    pub(super) provenance: Provenance,
}

checked_serde!(Workflow);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EntryMode {
    ActualFrontend,
    Reference,
}

/// The artifacts that say what a change asks of its scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkflowScope {
    pub entry_mode: EntryMode,
    pub annotation_id: ArtifactId,
    pub annotation_artifact_path: RelativePath,
    pub baseline_observation: ObservationPointer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_contract: Option<BaselinePointer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change_contract: Option<ContractPointer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved_reference: Option<ReferencePointer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bindings: Option<Vec<Binding>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct BindingsFile {
    pub path: BindingsPath,
    pub sha256: Sha256,
    pub declaration_count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Activation {
    pub before: Selection,
    pub after: Selection,
    pub activated_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restored_at: Option<Time>,
}

#[derive(Default, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Selection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change_contract_artifact: Option<RelativePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved_reference_artifact: Option<RelativePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bindings_file: Option<RelativePath>,
}

#[derive(Default, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GovernanceResults {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_approval: Option<Pointer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_reference_approval: Option<Pointer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Provenance {
    pub created_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct WorkflowAttempt {
    pub visual_change_attempt_id: ArtifactId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prior_visual_change_attempt_id: Option<ArtifactId>,
    pub candidate_observation: ObservationPointer,
    pub check: Snapshot,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_correction_attempt_id: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coordination: Option<Coordination>,
    pub review: ReviewState,
    pub recorded_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReviewState {
    pub state: Disposition,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decided_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Disposition {
    Pending,
    #[serde(untagged)]
    Decided(Verdict),
}

/// The manifests behind a scope, for their ids.
pub(super) struct Ids<'a> {
    pub baseline_contract: Option<&'a BaselineContract>,
    pub change_contract: Option<&'a ChangeContract>,
    pub reference: Option<&'a Reference>,
}

impl ObservationPointer {
    pub(super) fn of(alias: &Alias, capture: &Capture) -> Self {
        Self::new(&capture.observation_id, &capture.view(alias).path, &capture.observation_id, &capture.request_id)
    }

    pub(super) fn ids(&self) -> serde_json::Value {
        json!({ "observationId": self.observation_id, "requestId": self.request_id })
    }
}

impl WorkflowScope {
    pub(super) fn new(
        annotation: &AnnotateBody,
        (alias, baseline): (&Alias, &Capture),
        scope: &SceneScope,
        ids: Ids,
    ) -> Self {
        let (design, contract) =
            (ids.reference.zip(scope.design.as_ref()), ids.change_contract.zip(scope.change_contract.as_ref()));
        let baseline_contract = ids.baseline_contract.zip(scope.baseline_contract.as_ref());
        Self {
            entry_mode: if design.is_some() { EntryMode::Reference } else { EntryMode::ActualFrontend },
            annotation_id: annotation.id.clone(),
            annotation_artifact_path: annotation.artifact.path.clone(),
            baseline_observation: ObservationPointer::of(alias, baseline),
            baseline_contract: baseline_contract
                .map(|(it, folder)| BaselinePointer::new(&it.baseline_id, &folder.path, &it.baseline_id)),
            change_contract: contract.filter(|_| design.is_none()).map(|(it, folder)| {
                ContractPointer::new(&it.contract_id, &folder.path, &it.contract_id, &it.contract_request_id)
            }),
            approved_reference: design.map(|(it, frozen)| {
                ReferencePointer::new(
                    &it.reference_id,
                    &frozen.artifact.path,
                    &it.reference_id,
                    &it.reference_request_id,
                )
            }),
            bindings: design.map(|(_, frozen)| frozen.bindings.clone()),
        }
    }

    fn request_id(&self) -> ArtifactId {
        let mut meaning = json!({ "entryMode": self.entry_mode, "annotationId": self.annotation_id, "baselineObservation": self.baseline_observation.ids() });
        if let Some(contract) = &self.baseline_contract {
            meaning["baselineContractId"] = json!(contract.baseline_id);
        }
        if let Some(contract) = &self.change_contract {
            meaning["changeContract"] =
                json!({ "contractId": contract.contract_id, "contractRequestId": contract.contract_request_id });
        }
        if let Some(design) = &self.approved_reference {
            meaning["approvedReference"] =
                json!({ "referenceId": design.reference_id, "referenceRequestId": design.reference_request_id });
            meaning["bindings"] = json!(self.bindings);
        }
        ArtifactId::of_request(&meaning)
    }

    fn bindings_file(&self) -> Option<(BindingsFile, Vec<u8>)> {
        let bindings = self.bindings.as_ref()?;
        let bytes = [json::canonical(bindings), b"\n".into()].concat();
        Some((
            BindingsFile { path: BindingsPath::Only, sha256: Sha256::of(&bytes), declaration_count: bindings.len() },
            bytes,
        ))
    }
}

impl Selection {
    pub(super) fn written(request: &StartBody) -> Self {
        let (contract, design) =
            (request.acceptance.block.contract.as_ref(), request.acceptance.block.reference.as_ref());
        Self {
            change_contract_artifact: contract.map(|paths| paths.change_artifact.clone()),
            approved_reference_artifact: design.map(|paths| paths.approved_artifact.clone()),
            bindings_file: design.and_then(|paths| paths.bindings_file.clone()),
        }
    }

    /// With a change's scope on top.
    pub(super) fn under(mut self, request: &StartBody, scene: &SceneName) -> Self {
        let Some(scope) = request.scenes.get(scene).and_then(|frozen| frozen.scope.as_ref()) else { return self };
        self.change_contract_artifact =
            scope.change_contract.as_ref().map(|it| it.path.clone()).or(self.change_contract_artifact);
        if let Some(design) = &scope.design {
            self.approved_reference_artifact = Some(design.artifact.path.clone());
            self.bindings_file = request.manifests.get(scene).map(|manifest| manifest.path.child(BINDINGS));
        }
        self
    }
}

impl Workflow {
    pub(super) fn new(scope: WorkflowScope, stamp: &Stamp) -> Self {
        let request_id = scope.request_id();
        Self {
            artifact_kind: Kind::Only,
            schema_version: Version::Only,
            visual_change_workflow_id: request_id.instance(&stamp.nonce),
            visual_change_request_id: request_id,
            supersedes_visual_change_workflow_id: None,
            producer: Producer::current(),
            bindings: scope.bindings_file().map(|(file, _)| file),
            scope,
            attempts: Vec::new(),
            activation: None,
            governance_results: None,
            provenance: Provenance { created_at: stamp.time },
        }
    }

    /// The next revision, which so far says the same.
    pub(super) fn revised(self, stamp: &Stamp) -> Self {
        Self {
            visual_change_workflow_id: self.visual_change_request_id.instance(&stamp.nonce),
            supersedes_visual_change_workflow_id: Some(self.visual_change_workflow_id),
            producer: Producer::current(),
            provenance: Provenance { created_at: stamp.time },
            ..self
        }
    }

    pub(super) fn store(&self, blobs: &mut NewBlobs) -> Artifact {
        let mut artifact =
            Artifact::in_evidence(&["visual-changes", self.visual_change_workflow_id.as_str()], self, blobs);
        self.scope.bindings_file().map(|(_, bytes)| artifact.add(BINDINGS, blobs.add(bytes)));
        artifact
    }

    pub(super) fn approved(&mut self, contract: Option<&Artifact>) {
        // A contract's folder is named by its id.
        if let Some((Ok(id), path)) = contract.map(|contract| (contract.path.last_segment().parse(), &contract.path)) {
            self.governance_results.get_or_insert_default().baseline_approval = Some(Pointer::new(&id, path));
        }
    }

    pub(super) fn attempt_id(&self, candidate: &ArtifactId) -> ArtifactId {
        ArtifactId::of_request(
            &json!({ "visualChangeRequestId": self.visual_change_request_id, "candidateObservationId": candidate }),
        )
    }

    fn check(&self) -> Result<(), &'static str> {
        let (scope, by_design) = (&self.scope, self.scope.entry_mode == EntryMode::Reference);
        let mut prior = None;
        for attempt in &self.attempts {
            let id = self.attempt_id(&attempt.candidate_observation.observation_id);
            if attempt.visual_change_attempt_id != id || attempt.prior_visual_change_attempt_id != prior.replace(id) {
                return Err("its attempts do not follow from one another");
            } else if attempt.review.state == Disposition::Decided(Verdict::Accepted)
                && attempt.check.status != Status::Pass
            {
                return Err("it accepts an attempt that did not pass");
            }
        }
        if [scope.change_contract.is_none(), scope.approved_reference.is_some(), scope.bindings.is_some()]
            != [by_design; 3]
        {
            Err("its scope does not suit its entry mode")
        } else if scope.request_id() != self.visual_change_request_id
            || self.bindings != scope.bindings_file().map(|(file, _)| file)
        {
            Err("its ids do not match its scope")
        } else if self.attempts.len() > MAX_ATTEMPTS {
            Err("it has too many attempts")
        } else {
            Ok(())
        }
    }
}
