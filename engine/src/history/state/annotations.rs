//! The revisions of annotations.

use serde::{Deserialize, Serialize};

use super::fold::Fold;
use super::reader::State;
use crate::history::act::AnnotateBody;
use crate::history::refusal::{Refusal, exactly_one};
use crate::model::artifact::Time;
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, ArtifactId, Digest};

/// One revision of an annotation, as the projections keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct KnownAnnotation {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub stream: NonEmpty,
    pub body: AnnotateBody,
}

impl State<'_> {
    /// The revision with exactly this id.
    pub fn annotation(self, id: &ArtifactId) -> Option<KnownAnnotation> {
        self.read(&format!("annotation/{id}"))
    }

    /// Oldest first.
    pub fn annotations(self) -> Vec<KnownAnnotation> {
        let mut all: Vec<KnownAnnotation> = self.all("annotation/");
        all.sort_by_key(|known| known.time);
        all
    }

    /// Those that were drawn on the picture with this manifest, oldest first.
    pub fn annotations_of(self, picture: Digest) -> Vec<KnownAnnotation> {
        let ids: Vec<ArtifactId> = self.read(&format!("drawn-on/{picture}")).unwrap_or_default();
        ids.iter().filter_map(|id| self.annotation(id)).collect()
    }

    /// The one revision whose id, or the random part of it, starts with `typed`.
    pub fn find_annotation(self, typed: &str) -> Result<KnownAnnotation, Refusal> {
        if let Ok(id) = typed.parse()
            && let Some(known) = self.annotation(&id)
        {
            return Ok(known);
        }
        let mut found = self.annotations();
        found.retain(|known| known.body.id.answers_to(typed));
        exactly_one("annotation", typed, found)
    }

    /// Whether no revision has replaced it.
    pub fn is_newest(self, annotation: &KnownAnnotation) -> bool {
        self.last_in(&annotation.stream) == Some(annotation.act)
    }
}

impl Fold<'_, '_> {
    pub(crate) fn annotate(&mut self, body: &AnnotateBody) {
        let known = KnownAnnotation {
            act: self.id,
            time: self.act.time,
            actor: self.act.actor.clone(),
            stream: self.act.stream.clone(),
            body: body.clone(),
        };
        self.put(format!("annotation/{}", body.id), known);
        let key = format!("drawn-on/{}", body.picture.manifest);
        let mut siblings: Vec<ArtifactId> = self.state().read(&key).unwrap_or_default();
        siblings.push(body.id.clone());
        self.put(key, siblings);
    }
}
