//! How a workflow manifest names other artifacts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::model::bounded::NonEmpty;
use crate::model::capture::Capture;
use crate::model::id::ArtifactId;
use crate::model::name::Alias;
use crate::model::path::RelativePath;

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
pointer!(ContractPointer { contract_id: ArtifactId, contract_request_id: NonEmpty });
pointer!(ReferencePointer { reference_id: ArtifactId, reference_request_id: ArtifactId });

impl ObservationPointer {
    pub(super) fn of(alias: &Alias, capture: &Capture) -> Self {
        Self::new(&capture.observation_id, &capture.view(alias).path, &capture.observation_id, &capture.request_id)
    }

    pub(crate) fn ids(&self) -> serde_json::Value {
        json!({ "observationId": self.observation_id, "requestId": self.request_id })
    }
}
