//! What the acts about annotations say.

use serde::{Deserialize, Serialize};

use crate::model::capture::Capture;
use crate::model::id::{ActId, ArtifactId, Digest};
use crate::model::view::Artifact;

/// The blobs of what is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CanvasBlobs {
    pub manifest: Digest,
    pub image: Digest,
}

impl From<&Capture> for CanvasBlobs {
    fn from(capture: &Capture) -> Self {
        Self { manifest: capture.manifest, image: capture.screenshot }
    }
}

/// The act of saving one revision of an annotation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AnnotateBody {
    pub id: ArtifactId,
    pub artifact: Artifact,
    pub picture: CanvasBlobs,
    /// The revision that it replaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<ArtifactId>,
}

/// The act of making a change contract of an annotation's items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PromoteBody {
    pub annotation: ActId,
    pub items: Vec<String>,
    /// The change contract.
    pub artifact: Artifact,
}
