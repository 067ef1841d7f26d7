//! What the acts say that write a folder: those of the format commands, and those about designs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::judge::design::Reference;
use crate::model::id::{ActId, ArtifactId, Digest};
use crate::model::view::Artifact;

/// The folder that a format command wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OutputBody {
    pub artifact: Artifact,
    /// The manifests that it was derived from, by the name of their flag.
    pub inputs: BTreeMap<String, Digest>,
}

/// An imported or an approved design.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReferenceBody {
    pub id: ArtifactId,
    pub artifact: Artifact,
    pub inputs: BTreeMap<String, Digest>,
    pub image: Digest,
    /// The import that an approval approves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approves: Option<ArtifactId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes: Option<ArtifactId>,
    /// The act that it came from, if the log has one: the import, or the annotation that was materialized.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<ActId>,
}

impl ReferenceBody {
    /// `output` holds the folder of `reference`.
    pub fn new(reference: &Reference, output: OutputBody, image: Digest, source: Option<ActId>) -> Self {
        Self {
            id: reference.reference_id.clone(),
            artifact: output.artifact,
            inputs: output.inputs,
            image,
            approves: reference.is_approved().then(|| reference.image_owner().clone()),
            supersedes: reference.supersedes_reference_id.clone(),
            source,
        }
    }
}
