//! The annotation that a request comes from.

use super::site::Site;
use crate::history::act::Message;
use crate::history::annotation::{Annotation, Mark};
use crate::history::change::StartRequest;
use crate::history::refusal::Refusal;
use crate::history::state::KnownAnnotation;
use crate::model::blob::Blobs;
use crate::model::clause::TypedClause;
use crate::model::name::{Glob, SceneName};
use crate::model::status::Rule;

/// A saved annotation with its manifest read, and the items that the request selects.
pub(super) struct Drawn<'a> {
    pub known: &'a KnownAnnotation,
    pub annotation: Annotation,
    pub items: &'a [String],
}

impl<'a> Drawn<'a> {
    pub fn of(request: &'a StartRequest, blobs: &dyn Blobs) -> Result<Option<Self>, Refusal> {
        let Some((known, items)) = &request.annotation else { return Ok(None) };
        Ok(Some(Self { known, annotation: known.read(blobs)?, items }))
    }

    /// The scene on whose baseline it was drawn.
    pub fn scene<'s>(&self, sites: &[Site<'s>]) -> Result<&'s SceneName, Refusal> {
        match sites.iter().find(|site| site.page.observation_id == *self.annotation.source.id()) {
            Some(site) => Ok(site.name),
            None => Err(Rule::BaselineAliasMissing.because("the annotation was not drawn on a current baseline")),
        }
    }

    /// Its items as typed clauses, for its own scene and for the others that the request names or reaches.
    pub fn clauses(&self, scene: &SceneName, request: &StartRequest) -> Result<Vec<TypedClause>, Refusal> {
        let own =
            self.annotation.typed_clauses(self.items).map_err(|problem| Rule::InvalidSelection.because(problem))?;
        if request.reaches_every_scene() {
            return Ok(own);
        }
        let mut clauses = Vec::new();
        for place in [&Glob::only(scene)].into_iter().chain(&request.scenes) {
            clauses.extend(own.iter().map(|clause| clause.only_in(place)));
        }
        Ok(clauses)
    }

    /// The text of each note on it, whether or not the note is selected.
    pub fn notes(&self) -> Vec<Message> {
        let mut notes = Vec::new();
        for item in &self.annotation.items {
            if let Some(Mark::Note { text, .. }) = &item.mark
                && let Ok(note) = text.as_str().parse()
            {
                notes.push(note);
            }
        }
        notes
    }
}
