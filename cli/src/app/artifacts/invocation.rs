//! One run of a format command: what it has read, and where it will write.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use observer_engine::history::{Body, Kind, OutputBody};
use observer_engine::model::artifact::MANIFEST;
use observer_engine::model::blob::NewBlobs;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::id::{ActId, ArtifactId, Digest};
use observer_engine::model::json::{self, JsonError};
use observer_engine::model::path::OutputLocation;
use observer_engine::model::view::Artifact;
use observer_store::files;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::app::log::{Ledger, views};
use crate::app::project::{Project, Result, read_at_most};

pub(super) type ManifestReader<T> = fn(&Value) -> Result<T, JsonError>;

pub(crate) fn typed<T: DeserializeOwned>(document: &Value) -> Result<T, JsonError> {
    json::typed(document, "$")
}

pub(crate) fn output_location(output: &str) -> Result<OutputLocation, Diagnostic> {
    output.to_owned().try_into().map_err(|invalid| Diagnostic::invalid(format!("output: {invalid}")))
}

/// A manifest, and where it was written.
pub struct Persisted<T> {
    pub manifest: T,
    pub folder: PathBuf,
    /// The act that records it. Outside a project there is none.
    pub act: Option<ActId>,
    pub warnings: Vec<String>,
}

pub(crate) struct Invocation {
    cwd: PathBuf,
    /// Outside a project there is none.
    pub ledger: Option<Ledger>,
    inputs: BTreeMap<String, Digest>,
    pub blobs: NewBlobs,
}

/// An artifact that is about to be written.
pub(crate) struct NewArtifact<'a> {
    pub id: &'a ArtifactId,
    /// Each file's name and content.
    pub files: Vec<(&'static str, Vec<u8>)>,
}

impl<'a> NewArtifact<'a> {
    /// One that has only a manifest.
    pub fn of(id: &'a ArtifactId, manifest: &impl Serialize) -> Self {
        Self { id, files: vec![(MANIFEST, json::pretty(manifest))] }
    }

    pub fn with_file(mut self, name: &'static str, content: Vec<u8>) -> Self {
        self.files.push((name, content));
        self
    }
}

impl Invocation {
    pub fn open(cwd: &Path) -> Result<Self> {
        Ok(Self {
            cwd: cwd.canonicalize().unwrap_or_else(|_| cwd.into()),
            ledger: Project::around(cwd).map(|project| Ledger::open_to_decide(&project)).transpose()?,
            inputs: BTreeMap::new(),
            blobs: NewBlobs::default(),
        })
    }

    /// The folder that an `--output` names.
    pub fn folder(&self, output: &OutputLocation) -> PathBuf {
        self.cwd.join(output.as_str()).components().collect()
    }

    /// A file, as the log has it if it is part of a view.
    pub fn bytes(&mut self, file: &Path, limit: u64) -> Result<Vec<u8>, String> {
        let path = self.cwd.join(file);
        let real = path.canonicalize().unwrap_or_else(|_| path.components().collect());
        if let Some(ledger) = &mut self.ledger
            && let Some(relative) = ledger.project.relative(&real)
            && let Some(logged) = ledger.logged_file(&relative)?
        {
            return Ok(logged);
        }
        read_at_most(&path, limit)
    }

    /// The manifest in the folder that `--flag` names.
    pub fn read<T>(&mut self, flag: &str, folder: &Path, read: ManifestReader<T>) -> Result<T, Diagnostic> {
        let file = folder.join(MANIFEST);
        let parsed = self.bytes(&file, json::MAX_BYTES).and_then(|bytes| {
            let manifest =
                json::value(&bytes).and_then(|document| read(&document)).map_err(|problem| problem.to_string())?;
            self.inputs.insert(flag.into(), self.blobs.add(bytes));
            Ok(manifest)
        });
        parsed.map_err(|problem| Diagnostic::invalid(format!("--{flag}: {}: {problem}", file.display())))
    }

    /// Writes an artifact below `output`, and gives its folder and the act that records it.
    pub fn persist(self, kind: Kind, output: &OutputLocation, new: NewArtifact) -> Result<(PathBuf, Option<ActId>)> {
        let parent = self.folder(output);
        self.persist_as(kind, &parent, new, Body::Output)
    }

    /// Like [`Self::persist`], for an act that says more than what was written.
    pub fn persist_as(
        mut self,
        kind: Kind,
        parent: &Path,
        NewArtifact { id, files: contents }: NewArtifact,
        body: impl FnOnce(OutputBody) -> Body,
    ) -> Result<(PathBuf, Option<ActId>)> {
        let folder = parent.join(id.as_str());
        let failed = |problem: &dyn std::fmt::Display| Diagnostic::new(Code::ArtifactWriteFailure, problem);
        if folder.exists() {
            let problem = format!(
                "{} already exists, and artifacts are never replaced; use another id or `--output`",
                folder.display()
            );
            return Err(failed(&problem).into());
        }
        let Some(mut ledger) = self.ledger else {
            let named: Vec<_> = contents.iter().map(|(name, bytes)| (*name, bytes.as_slice())).collect();
            files::create_folder(&folder, &named).map_err(|error| failed(&error))?;
            return Ok((folder, None));
        };
        let unnamed = || {
            let shown = folder.display();
            Diagnostic::invalid(format!(
                "output: the log cannot name {shown}; use a folder without `:` or `\\` in its path"
            ))
        };
        let path = ledger.project.relative(&folder).ok_or_else(unnamed)?;
        std::fs::create_dir_all(parent).map_err(|error| failed(&format!("{}: {error}", parent.display())))?;
        let artifact = Artifact::new(path, contents.into_iter().map(|(name, bytes)| (name, self.blobs.add(bytes))));
        let body = body(OutputBody { artifact: artifact.clone(), inputs: self.inputs });
        let act = ledger.decide(|decider| {
            decider.blobs = self.blobs.clone();
            decider.act(kind, body.clone())
        })?;
        views::show(&folder, &artifact, &ledger.blobs).map_err(|error| failed(&error))?;
        Ok((folder, Some(act)))
    }
}
