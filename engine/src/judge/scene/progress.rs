//! What the steps of judging a scene share, and what they have found so far.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Part, SceneCheck};
use crate::judge::report::{SceneReport, Sections};
use crate::model::artifact::{MANIFEST, Stamp};
use crate::model::blob::{Blobs, NewBlobs};
use crate::model::clause::Term;
use crate::model::id::Digest;
use crate::model::json;
use crate::model::path::RelativePath;
use crate::model::view::Artifact;

/// A step that is blocked leaves here what it had, so a report shows as much as is known.
pub(super) struct Progress<'a> {
    pub check: &'a SceneCheck<'a>,
    pub blobs: &'a dyn Blobs,
    pub stamp: &'a Stamp,
    pub report: SceneReport,
    pub artifacts: Vec<Artifact>,
    pub parts: BTreeMap<Part, Digest>,
    pub new_blobs: NewBlobs,
    pub draft: Option<Vec<Term>>,
    /// How the baseline's platform differs from this one, if the snapshots say that it does.
    pub other_platform: Option<String>,
}

impl<'a> Progress<'a> {
    pub fn new(check: &'a SceneCheck<'a>, blobs: &'a dyn Blobs, stamp: &'a Stamp) -> Self {
        let sections = Sections { contract: check.terms.contracts.is_some(), reference: check.terms.design.is_some() };
        Self {
            check,
            blobs,
            stamp,
            report: SceneReport::new(check.scene, sections),
            artifacts: Vec::new(),
            parts: BTreeMap::new(),
            new_blobs: NewBlobs::default(),
            draft: None,
            other_platform: None,
        }
    }

    /// Stores one of the documents behind the status.
    pub fn store(&mut self, part: Part, document: &impl Serialize) -> Digest {
        let digest = self.new_blobs.add(json::pretty(document));
        self.parts.insert(part, digest);
        digest
    }

    /// Stores a manifest that also has a view.
    pub fn store_with_view(&mut self, part: Part, folder: &str, id: &str, manifest: &impl Serialize) -> RelativePath {
        let path = RelativePath::in_evidence(&[folder, &format!("{}-vs-current", self.check.alias), id]);
        let digest = self.store(part, manifest);
        self.artifacts.push(Artifact::new(path.clone(), [(MANIFEST, digest)]));
        path
    }
}
