//! Designs, each with all its revisions. Every import, revision and approval has an id of its own.

use observer_engine::history::KnownReference;
use observer_engine::judge::design::Reference;
use observer_engine::model::blob;
use observer_engine::model::id::{ArtifactId, Digest};
use observer_engine::model::path::EVIDENCE_DIR;
use serde::Serialize;

use super::records::Records;
use crate::app::artifacts::{Family, handle};
use crate::app::log::views;
use crate::app::project::Result;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DesignRevision {
    pub id: ArtifactId,
    pub label: Option<String>,
    pub is_approved: bool,
    pub image: Digest,
    /// None, if its folder is not among the evidence.
    pub handle: Option<String>,
}

impl Records {
    fn revision(&self, KnownReference { body, .. }: &KnownReference, manifest: &Reference) -> DesignRevision {
        let family = if manifest.is_approved() { Family::Approved } else { Family::Imported };
        let folder = match self.project() {
            Some(_) => body.artifact.path.below(EVIDENCE_DIR).map(String::from),
            None => Some(views::exported(&body.artifact.path)),
        };
        DesignRevision {
            id: body.id.clone(),
            label: manifest.provenance.label.clone(),
            is_approved: manifest.is_approved(),
            image: body.image,
            handle: folder.map(|folder| handle(family, &folder)),
        }
    }

    /// The design that was last worked on comes first, and so does its newest revision.
    pub fn designs(&self) -> Result<Vec<Vec<DesignRevision>>> {
        let mut designs: Vec<Vec<DesignRevision>> = Vec::new();
        for known in self.read(|state| state.references())? {
            let Ok(manifest) = blob::manifest::<Reference>(self, &known.manifest()) else { continue };
            let parents = [known.body.approves.as_ref(), manifest.supersedes_reference_id.as_ref()];
            let is_related = |design: &mut Vec<DesignRevision>| design.iter().any(|it| parents.contains(&Some(&it.id)));
            let mut revisions = vec![self.revision(&known, &manifest)];
            revisions.extend(designs.extract_if(.., is_related).flatten());
            designs.insert(0, revisions);
        }
        Ok(designs)
    }

    pub fn design(&self, id: &ArtifactId) -> Result<Option<DesignRevision>> {
        let known = self.read(|state| state.reference(id))?;
        Ok(known.and_then(|known| Some(self.revision(&known, &blob::manifest(self, &known.manifest()).ok()?))))
    }
}
