//! Views: the folders that show stored evidence in my-frontend-observer's layout. No decision reads one.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::artifact::MANIFEST;
use crate::model::blob::{self, Blobs, NewBlobs};
use crate::model::bounded::is_word;
use crate::model::id::{ArtifactId, Digest};
use crate::model::json;
use crate::model::name::Alias;
use crate::model::path::RelativePath;

text_type!(
    /// A name that is safe to write within a view's folder.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    FileName,
    "a plain file name",
    |text| is_word(text, 128, "._-") && !text.starts_with('.')
);

impl FileName {
    /// One of the engine's own constants.
    pub(crate) fn fixed(name: &'static str) -> Self {
        Self(name.into())
    }
}

/// A folder of files, each a blob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Artifact {
    /// Below the project root.
    pub path: RelativePath,
    pub files: BTreeMap<FileName, Digest>,
}

impl Artifact {
    /// The names are the engine's own constants.
    pub fn new(path: RelativePath, files: impl IntoIterator<Item = (&'static str, Digest)>) -> Self {
        Self { path, files: files.into_iter().map(|(name, digest)| (FileName(name.into()), digest)).collect() }
    }

    /// The same folder, without the files that are one of these blobs.
    pub fn without(&self, blobs: &BTreeSet<Digest>) -> Self {
        let mut rest = self.clone();
        rest.files.retain(|_, digest| !blobs.contains(digest));
        rest
    }

    pub(crate) fn in_evidence(segments: &[&str], manifest: &impl Serialize, blobs: &mut NewBlobs) -> Self {
        Self::new(RelativePath::in_evidence(segments), [(MANIFEST, blobs.add(json::pretty(manifest)))])
    }

    pub(crate) fn contract(id: &ArtifactId, contract: &impl Serialize, blobs: &mut NewBlobs) -> Self {
        Self::in_evidence(&["contracts", id.as_str()], contract, blobs)
    }

    pub(crate) fn add(&mut self, name: &'static str, content: Digest) -> RelativePath {
        self.files.insert(FileName(name.into()), content);
        self.path.child(name)
    }

    /// The blob of one of its files.
    pub fn file(&self, name: &str) -> Option<Digest> {
        self.files.get(&FileName(name.into())).copied()
    }

    pub(crate) fn read<T: serde::de::DeserializeOwned>(&self, blobs: &dyn Blobs) -> Result<T, String> {
        blob::manifest(blobs, &self.manifest().ok_or_else(|| format!("{} has no manifest", self.path))?)
    }

    pub fn manifest(&self) -> Option<Digest> {
        self.file(MANIFEST)
    }
}

impl Alias {
    /// Where its observations are shown.
    pub fn folder(&self) -> RelativePath {
        RelativePath::in_evidence(&["observations", self.as_str()])
    }
}
