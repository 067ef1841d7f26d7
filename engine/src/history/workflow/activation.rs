//! What a workflow manifest keeps of an activation: the files that judged its scene before it and after it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scope::BINDINGS;
use crate::history::act::StartBody;
use crate::model::artifact::Time;
use crate::model::name::SceneName;
use crate::model::path::RelativePath;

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

impl Activation {
    /// `displaced` is the request of the change that was active until then.
    pub(super) fn new(request: &StartBody, displaced: Option<&StartBody>, scene: &SceneName, time: Time) -> Self {
        let written = Selection::written(request);
        let before = match displaced {
            Some(displaced) => written.clone().under(displaced, scene),
            None => written.clone(),
        };
        Self { before, after: written.under(request, scene), activated_at: time, restored_at: None }
    }
}

impl Selection {
    /// What the `acceptance` block names.
    fn written(request: &StartBody) -> Self {
        let block = &request.acceptance.block;
        Self {
            change_contract_artifact: block.contract.as_ref().map(|paths| paths.change_artifact.clone()),
            approved_reference_artifact: block.reference.as_ref().map(|paths| paths.approved_artifact.clone()),
            bindings_file: block.reference.as_ref().and_then(|paths| paths.bindings_file.clone()),
        }
    }

    /// With a change's scope on top.
    fn under(mut self, request: &StartBody, scene: &SceneName) -> Self {
        let Some(scope) = request.scope_of(scene) else { return self };
        if let Some(contract) = &scope.change_contract {
            self.change_contract_artifact = Some(contract.path.clone());
        }
        if let Some(design) = &scope.design {
            self.approved_reference_artifact = Some(design.artifact.path.clone());
            self.bindings_file = request.manifests.get(scene).map(|manifest| manifest.path.child(BINDINGS));
        }
        self
    }
}
