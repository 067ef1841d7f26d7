//! Saving, promoting and materializing, as acts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Annotation, Canvas, Item, OVERLAY, Origin, Supersede};
use crate::artifact::Time;
use crate::blob::{self, Blobs};
use crate::bounded::{NonEmpty, quoted};
use crate::contract::{BaselineContract, ChangeContract};
use crate::history::{
    Artifact, Body, Capture, Decider, Kind, KnownReference, OutputBody, ReferenceBody, Refusal, Rule, State, demand,
    only,
};
use crate::id::{ActId, ArtifactId, Digest};
use crate::reference::Reference;

/// The blobs of what is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Picture {
    pub manifest: Digest,
    pub image: Digest,
}

impl From<&Capture> for Picture {
    fn from(capture: &Capture) -> Self {
        Self { manifest: capture.manifest, image: capture.screenshot }
    }
}

impl From<&KnownReference> for Picture {
    fn from(known: &KnownReference) -> Self {
        Self { manifest: known.manifest(), image: known.body.image }
    }
}

impl Picture {
    /// Reads its manifest, as that of a capture or else of a design.
    pub fn canvas(self, blobs: &dyn Blobs) -> Result<Canvas, Refusal> {
        let design =
            |problem| blob::manifest(blobs, &self.manifest).map(Canvas::Design).map_err(|_| Refusal::Evidence(problem));
        blob::manifest(blobs, &self.manifest).map(Canvas::Capture).or_else(design)
    }
}

/// The act of saving one revision of an annotation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AnnotateBody {
    pub id: ArtifactId,
    pub artifact: Artifact,
    pub picture: Picture,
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

impl KnownAnnotation {
    /// Its manifest, which the projections do not hold.
    pub fn read(&self, blobs: &dyn Blobs) -> Result<Annotation, Refusal> {
        self.body.artifact.read(blobs).map_err(Refusal::Evidence)
    }
}

/// The contract that a promotion made, with its act and its folder.
#[derive(Clone, Debug)]
pub struct Promoted {
    pub act: ActId,
    pub contract: ChangeContract,
    pub artifact: Artifact,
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

    /// The one revision whose id, or the random part of it, starts with `typed`.
    pub fn find_annotation(self, typed: &str) -> Result<KnownAnnotation, Refusal> {
        let by_start = || self.annotations().into_iter().filter(|known| known.body.id.answers_to(typed)).collect();
        typed.parse().ok().and_then(|id| self.annotation(&id)).map_or_else(|| only("annotation", typed, by_start()), Ok)
    }

    /// Whether no revision has replaced it.
    pub fn is_newest(self, annotation: &KnownAnnotation) -> bool {
        self.last_in(&annotation.stream) == Some(annotation.act)
    }
}

pub(crate) fn admit_annotation(state: State, body: &AnnotateBody) -> Result<(), Refusal> {
    demand(state.annotation(&body.id).is_none(), "its id is already taken")?;
    let Some(id) = &body.parent else { return Ok(()) };
    match state.annotation(id) {
        None => Err(Refusal::Malformed("its parent is not in the log")),
        Some(parent) if parent.body.picture != body.picture => {
            Err(Rule::SourceMismatch.because("its parent was drawn on another picture"))
        }
        Some(parent) if !state.is_newest(&parent) => {
            Err(Rule::StaleParent.because(format!("annotation {} has been revised since", id.short())))
        }
        Some(_) => Ok(()),
    }
}

pub(crate) fn admit_promotion(body: &PromoteBody) -> Result<(), Refusal> {
    demand(!body.items.is_empty() && body.artifact.manifest().is_some(), "it promotes nothing")
}

impl Decider<'_> {
    /// `items`, with the intents of those that `ids` name confirmed now.
    pub fn confirmed(&self, items: &[Item], ids: &[String]) -> Result<Vec<Item>, Refusal> {
        let (mut items, time) = (items.to_vec(), self.stamp("").time);
        for id in ids {
            if !items.iter_mut().any(|item| item.annotation_item_id.as_str() == id && item.confirm(time)) {
                let problem = format!("there is no item {} with an intent to confirm", quoted(id));
                return Err(Rule::InvalidAnnotation.because(problem));
            }
        }
        Ok(items)
    }

    /// Saves a revision of `parent`, or the first of a new lineage. `canvas` is what `picture` holds.
    pub fn annotate(
        &mut self,
        (picture, canvas): (Picture, &Canvas),
        items: Vec<Item>,
        parent: Option<&KnownAnnotation>,
        origin: Origin,
    ) -> Result<KnownAnnotation, Refusal> {
        self.require([picture.manifest, picture.image])?;
        let earlier = parent.map(|parent| parent.read(self)).transpose()?;
        let (annotation, overlay) = Annotation::new(canvas, items, earlier.as_ref(), origin, &self.stamp("annotation"))
            .map_err(|problem| Rule::InvalidAnnotation.because(problem))?;
        let id = annotation.annotation_id.clone();
        let mut artifact = Artifact::in_evidence(&["annotations", id.as_str()], &annotation, &mut self.blobs);
        artifact.add(OVERLAY, self.blobs.add(overlay));
        let body = AnnotateBody { id: id.clone(), artifact, picture, parent: annotation.supersedes_annotation_id };
        self.act(Kind::Annotate, Body::Annotate(body))?;
        self.state().annotation(&id).ok_or(Refusal::Malformed("the annotation was not kept"))
    }

    /// Makes a change contract of confirmed items on a capture. It activates nothing.
    pub fn promote(
        &mut self,
        known: &KnownAnnotation,
        items: &[String],
        baseline: Option<&BaselineContract>,
        supersede: Supersede,
    ) -> Result<Promoted, Refusal> {
        let (annotation, Canvas::Capture(page)) = self.drawn_on(known)? else {
            return Err(
                Rule::InvalidSelection.because("the annotation is of a design, so it is materialized and not promoted")
            );
        };
        let contract = annotation
            .promote(items, &page, baseline, supersede, &self.stamp("contract"))
            .map_err(|problem| Rule::InvalidSelection.because(problem))?;
        let artifact = Artifact::contract(&contract.contract_id, &contract, &mut self.blobs);
        let body = PromoteBody { annotation: known.act, items: items.into(), artifact: artifact.clone() };
        Ok(Promoted { act: self.act(Kind::Promote, Body::Promote(body))?, contract, artifact })
    }

    /// Makes a new import of a design from confirmed items on it. It approves nothing.
    pub fn materialize(
        &mut self,
        known: &KnownAnnotation,
        items: &[String],
    ) -> Result<(ActId, Reference, Artifact), Refusal> {
        let (annotation, Canvas::Design(source)) = self.drawn_on(known)? else {
            return Err(Rule::InvalidSelection
                .because("the annotation is of a capture, so it is promoted and not materialized"));
        };
        let (revision, image) =
            (annotation.materialize(items, &source, &self.stamp("reference"))?, known.body.picture.image);
        if !source.image().is(&Blobs::get(self, &image).map_err(Refusal::Evidence)?) {
            return Err(Rule::SourceMismatch.because("the design's image is not the one that was imported"));
        }
        let mut artifact =
            Artifact::in_evidence(&["references", revision.reference_id.as_str()], &revision, &mut self.blobs);
        artifact.add(revision.image().format.file_name(), image);
        let output = OutputBody { artifact: artifact.clone(), inputs: BTreeMap::new() };
        let act = self
            .act(Kind::Materialize, Body::Reference(ReferenceBody::new(&revision, output, image, Some(known.act))))?;
        Ok((act, revision, artifact))
    }

    fn drawn_on(&self, known: &KnownAnnotation) -> Result<(Annotation, Canvas), Refusal> {
        let (annotation, canvas) = (known.read(self)?, known.body.picture.canvas(self)?);
        if canvas.source().as_ref() != Ok(&annotation.source) {
            return Err(Rule::SourceMismatch.because("the annotation does not agree with what it was drawn on"));
        }
        Ok((annotation, canvas))
    }
}
