//! One run of a format command: what it has read, and where it will write.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use observer_engine::artifact::MANIFEST;
use observer_engine::blob::NewBlobs;
use observer_engine::diagnostic::{Code, Diagnostic};
use observer_engine::history::{Artifact, Body, Kind, OutputBody};
use observer_engine::id::{ActId, ArtifactId, Digest};
use observer_engine::json::{self, JsonError};
use observer_engine::path::OutputLocation;
use observer_store::files;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::input::read_at_most;
use super::ledger::Ledger;
use super::{Project, Result, views};

pub(super) type Reader<T> = fn(&Value) -> Result<T, JsonError>;

pub(super) fn typed<T: DeserializeOwned>(document: &Value) -> Result<T, JsonError> {
    json::typed(document, "$")
}

pub(super) fn location(output: &str) -> Result<OutputLocation, Diagnostic> {
    output.to_owned().try_into().map_err(|invalid| Diagnostic::invalid(format!("output: {invalid}")))
}

pub(super) struct Desk {
    cwd: PathBuf,
    /// Outside a project there is none.
    pub ledger: Option<Ledger>,
    inputs: BTreeMap<String, Digest>,
    pub blobs: NewBlobs,
}

/// A new artifact: its id, and its files by name.
pub(super) type Contents<'a> = (&'a ArtifactId, Vec<(&'static str, Vec<u8>)>);

impl Desk {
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
        let logged =
            self.ledger.as_mut().and_then(|ledger| ledger.logged_file(&ledger.project.relative(&real)?).transpose());
        logged.unwrap_or_else(|| read_at_most(&path, limit))
    }

    /// The manifest in the folder that `--flag` names.
    pub fn read<T>(&mut self, flag: &str, folder: &Path, read: Reader<T>) -> Result<T, Diagnostic> {
        let file = folder.join(MANIFEST);
        let parsed = self.bytes(&file, json::MAX_BYTES).and_then(|bytes| {
            let manifest =
                json::value(&bytes).and_then(|document| read(&document)).map_err(|problem| problem.to_string())?;
            self.inputs.insert(flag.into(), self.blobs.add(bytes));
            Ok(manifest)
        });
        parsed.map_err(|problem| Diagnostic::invalid(format!("--{flag}: {}: {problem}", file.display())))
    }

    pub fn persist(self, kind: Kind, output: &OutputLocation, contents: Contents) -> Result<(PathBuf, Option<ActId>)> {
        let parent = self.folder(output);
        self.persist_as(kind, &parent, contents, Body::Output)
    }

    pub fn persist_as(
        mut self,
        kind: Kind,
        parent: &Path,
        (id, contents): Contents,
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
