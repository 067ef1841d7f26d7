//! Views: the folders and the catalog that show the log in my-frontend-observer's layout.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Capture, State};
use crate::artifact::{MANIFEST, SCREENSHOT};
use crate::blob::{self, Blobs, NewBlobs};
use crate::bounded::is_word;
use crate::id::{ArtifactId, Digest};
use crate::json;
use crate::path::{EVIDENCE_DIR, RelativePath};
use crate::project::Alias;

/// The catalog's name in the state folder.
pub const CATALOG: &str = "catalog.json";
/// Where the catalog of my-frontend-observer is kept once a log has begun.
pub const ORIGINAL_CATALOG: &str = "catalog.original.json";
const OBSERVATIONS: &str = "observations";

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

    pub(crate) fn manifest(&self) -> Option<Digest> {
        self.file(MANIFEST)
    }
}

impl Alias {
    /// Where its observations are shown.
    pub fn folder(&self) -> RelativePath {
        RelativePath::in_evidence(&[OBSERVATIONS, self.as_str()])
    }
}

impl Capture {
    /// The folder that shows it under an alias.
    pub fn view(&self, alias: &Alias) -> Artifact {
        let whole_page = self.full_page.map(|digest| ("full-page.png", digest));
        let files = [(MANIFEST, self.manifest), (SCREENSHOT, self.screenshot)].into_iter().chain(whole_page);
        Artifact::new(RelativePath::in_evidence(&[OBSERVATIONS, alias.as_str(), self.observation_id.as_str()]), files)
    }
}

/// The bytes of `catalog.json`. An alias with scenes lists them, and itself stands for the first.
pub fn catalog(state: State) -> Vec<u8> {
    let (mut observations, mut version) = (serde_json::Map::new(), "1.0.0");
    for (alias, batch) in state.aliases() {
        let record = |capture: &Capture| {
            let folder = capture.view(&alias).path;
            json!({ "observationId": capture.observation_id, "requestId": capture.request_id, "relativeArtifactDir": folder.below(EVIDENCE_DIR) })
        };
        let Some(mut entry) = batch.values().next().map(|first| record(&first.capture)) else { continue };
        if batch.keys().any(|scene| !scene.is_default()) {
            entry["scenes"] = Value::Object(
                batch.iter().map(|(scene, captured)| (scene.to_string(), record(&captured.capture))).collect(),
            );
            version = "1.1.0";
        }
        observations.insert(alias.to_string(), entry);
    }
    json::pretty(&json!({ "schemaVersion": version, "observations": observations }))
}
