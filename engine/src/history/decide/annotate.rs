//! Saving an annotation, and promoting or materializing its items.

use std::collections::BTreeMap;

use super::decider::Decider;
use crate::history::act::{AnnotateBody, Body, CanvasBlobs, Kind, OutputBody, PromoteBody, ReferenceBody};
use crate::history::annotation::{Annotation, Canvas, Item, OVERLAY, Origin, Promoted, Supersede};
use crate::history::refusal::Refusal;
use crate::history::state::KnownAnnotation;
use crate::judge::design::Reference;
use crate::model::blob::Blobs;
use crate::model::bounded::quoted;
use crate::model::contract::BaselineContract;
use crate::model::id::ActId;
use crate::model::status::Rule;
use crate::model::view::Artifact;

impl Decider<'_> {
    /// `items`, with the intents of those that `ids` name confirmed now.
    pub fn confirmed(&self, items: &[Item], ids: &[String]) -> Result<Vec<Item>, Refusal> {
        let mut items = items.to_vec();
        for id in ids {
            if !items.iter_mut().any(|item| item.annotation_item_id.as_str() == id && item.confirm(self.time())) {
                let problem = format!("there is no item {} with an intent to confirm", quoted(id));
                return Err(Rule::InvalidAnnotation.because(problem));
            }
        }
        Ok(items)
    }

    /// Saves a revision of `parent`, or the first of a new lineage. `canvas` is what `picture` holds.
    pub fn annotate(
        &mut self,
        picture: CanvasBlobs,
        canvas: &Canvas,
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
        let revision = annotation.materialize(items, &source, &self.stamp("reference"))?;
        let image = known.body.picture.image;
        if !source.image().is(&Blobs::get(self, &image).map_err(Refusal::Evidence)?) {
            return Err(Rule::SourceMismatch.because("the design's image is not the one that was imported"));
        }
        let mut artifact =
            Artifact::in_evidence(&["references", revision.reference_id.as_str()], &revision, &mut self.blobs);
        artifact.add(revision.image().format.file_name(), image);
        let output = OutputBody { artifact: artifact.clone(), inputs: BTreeMap::new() };
        let body = ReferenceBody::new(&revision, output, image, Some(known.act));
        let act = self.act(Kind::Materialize, Body::Reference(body))?;
        Ok((act, revision, artifact))
    }

    fn drawn_on(&self, known: &KnownAnnotation) -> Result<(Annotation, Canvas), Refusal> {
        let annotation = known.read(self)?;
        let canvas = known.body.picture.canvas(self)?;
        if canvas.source_for(&annotation.items).as_ref() != Ok(&annotation.source) {
            return Err(Rule::SourceMismatch.because("the annotation does not agree with what it was drawn on"));
        }
        Ok((annotation, canvas))
    }
}
