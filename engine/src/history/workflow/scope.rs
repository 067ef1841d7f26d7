//! The part of a workflow manifest that says what is asked. It is the same in every revision.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::pointer::{BaselinePointer, ContractPointer, ObservationPointer, ReferencePointer};
use crate::history::act::{AnnotateBody, SceneScope};
use crate::judge::design::{Binding, Reference};
use crate::model::capture::Capture;
use crate::model::contract::{BaselineContract, ChangeContract};
use crate::model::id::{ArtifactId, Sha256};
use crate::model::json;
use crate::model::name::Alias;
use crate::model::path::RelativePath;

pub(crate) const BINDINGS: &str = "bindings.json";

constant!(BindingsPath = "bindings.json");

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

/// The manifests that a [`SceneScope`] names by their folders.
pub(crate) struct ScopeManifests<'a> {
    pub baseline_contract: Option<&'a BaselineContract>,
    pub change_contract: Option<&'a ChangeContract>,
    pub reference: Option<&'a Reference>,
}

impl WorkflowScope {
    pub(crate) fn new(
        annotation: &AnnotateBody,
        alias: &Alias,
        baseline: &Capture,
        scope: &SceneScope,
        manifests: ScopeManifests,
    ) -> Self {
        let mut made = Self {
            entry_mode: EntryMode::ActualFrontend,
            annotation_id: annotation.id.clone(),
            annotation_artifact_path: annotation.artifact.path.clone(),
            baseline_observation: ObservationPointer::of(alias, baseline),
            baseline_contract: None,
            change_contract: None,
            approved_reference: None,
            bindings: None,
        };
        if let (Some(contract), Some(folder)) = (manifests.baseline_contract, &scope.baseline_contract) {
            let id = &contract.baseline_id;
            made.baseline_contract = Some(BaselinePointer::new(id, &folder.path, id));
        }
        // The format names a design or a change contract, and never both.
        if let (Some(reference), Some(frozen)) = (manifests.reference, &scope.design) {
            let id = &reference.reference_id;
            made.entry_mode = EntryMode::Reference;
            made.approved_reference =
                Some(ReferencePointer::new(id, &frozen.artifact.path, id, &reference.reference_request_id));
            made.bindings = Some(frozen.bindings.clone());
        } else if let (Some(contract), Some(folder)) = (manifests.change_contract, &scope.change_contract) {
            let id = &contract.contract_id;
            made.change_contract = Some(ContractPointer::new(id, &folder.path, id, &contract.contract_request_id));
        }
        made
    }

    /// What both a request id and a handoff say of any scope.
    pub(crate) fn common_json(&self) -> serde_json::Value {
        json!({
            "entryMode": self.entry_mode,
            "annotationId": self.annotation_id,
            "baselineObservation": self.baseline_observation.ids(),
        })
    }

    pub(super) fn request_id(&self) -> ArtifactId {
        let mut meaning = self.common_json();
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

    /// The content of `bindings.json`, if it has bindings.
    pub(super) fn bindings_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = json::canonical(self.bindings.as_ref()?);
        bytes.push(b'\n');
        Some(bytes)
    }

    pub(super) fn bindings_file(&self) -> Option<BindingsFile> {
        Some(BindingsFile {
            path: BindingsPath::Only,
            sha256: Sha256::of(&self.bindings_bytes()?),
            declaration_count: self.bindings.as_ref()?.len(),
        })
    }

    pub(super) fn suits_entry_mode(&self) -> bool {
        match self.entry_mode {
            EntryMode::ActualFrontend => {
                self.change_contract.is_some() && self.approved_reference.is_none() && self.bindings.is_none()
            }
            EntryMode::Reference => {
                self.change_contract.is_none() && self.approved_reference.is_some() && self.bindings.is_some()
            }
        }
    }
}
