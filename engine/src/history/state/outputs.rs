//! The folders that acts have written, and the designs among them.

use serde::{Deserialize, Serialize};

use super::fold::Fold;
use super::reader::State;
use crate::history::act::{CanvasBlobs, Kind, ReferenceBody};
use crate::history::refusal::{Refusal, exactly_one};
use crate::model::artifact::Time;
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, ArtifactId, Digest};
use crate::model::path::RelativePath;
use crate::model::view::Artifact;

/// What a format command last wrote to a folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub act: ActId,
    pub kind: Kind,
    pub artifact: Artifact,
}

/// An import or an approval of a design, as the projections keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownReference {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub body: ReferenceBody,
}

impl KnownReference {
    /// The blob of its [`Reference`](crate::judge::design::Reference).
    pub fn manifest(&self) -> Digest {
        self.body.artifact.manifest().expect("a reference is admitted only with its manifest")
    }
}

impl From<&KnownReference> for CanvasBlobs {
    fn from(known: &KnownReference) -> Self {
        Self { manifest: known.manifest(), image: known.body.image }
    }
}

impl State<'_> {
    /// What was last recorded as written to a folder.
    pub fn output(self, folder: &RelativePath) -> Option<Output> {
        self.read(&format!("output/{folder}"))
    }

    /// The import or the approval with exactly this id.
    pub fn reference(self, id: &ArtifactId) -> Option<KnownReference> {
        self.read(&format!("reference/{id}"))
    }

    /// Oldest first.
    pub fn references(self) -> Vec<KnownReference> {
        let mut all: Vec<KnownReference> = self.all("reference/");
        // The acts of one `import` share their time.
        all.sort_by_key(|known| (known.time, known.body.approves.is_some()));
        all
    }

    /// The one reference whose id, or the random part of it, starts with `typed`.
    pub fn find_reference(self, typed: &str) -> Result<KnownReference, Refusal> {
        let mut found = self.references();
        found.retain(|known| known.body.id.answers_to(typed));
        exactly_one("reference", typed, found)
    }
}

impl Fold<'_, '_> {
    pub(crate) fn output(&mut self, artifact: &Artifact) {
        let output = Output { act: self.id, kind: self.act.kind, artifact: artifact.clone() };
        self.put(format!("output/{}", artifact.path), output);
    }

    pub(crate) fn reference(&mut self, body: &ReferenceBody) {
        self.output(&body.artifact);
        let known =
            KnownReference { act: self.id, time: self.act.time, actor: self.act.actor.clone(), body: body.clone() };
        self.put(format!("reference/{}", body.id), known);
    }
}
