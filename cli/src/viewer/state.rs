//! What all requests share: what is shown, who may write, and the browsers.

use std::path::Path;
use std::sync::Mutex;

use observer_engine::judge::design::Binding;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::path::EVIDENCE_DIR;
use serde_json::Value;

use super::access::Access;
use crate::app::listing::Listing;
use crate::app::{Anchors, Browsers, Error, Project, Records, Result};

/// What a viewer shows. Only a project's can write.
pub struct Source {
    pub(super) name: String,
    pub(super) listing: Listing,
    pub(super) records: Option<Records>,
    /// Where a bundle's views are.
    pub(super) copy: Option<tempfile::TempDir>,
}

fn name(path: &Path) -> String {
    path.canonicalize().ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned())).unwrap_or_default()
}

impl Source {
    pub fn project(project: &Project) -> Result<Self> {
        project.config()?;
        let listing = Listing::of_project(&project.root().join(EVIDENCE_DIR));
        Ok(Self { name: name(project.root()), listing, records: Some(Records::of_project(project)?), copy: None })
    }

    pub fn folder(root: &Path) -> Result<Self> {
        if !root.is_dir() {
            let problem = format!("{} is not a folder; give one that holds manifests", root.display());
            return Err(Diagnostic::new(Code::ViewerRootInvalid, problem).into());
        }
        Ok(Self { name: name(root), listing: Listing::at(root), records: None, copy: None })
    }

    pub fn bundle(file: &Path) -> Result<Self> {
        let copy = tempfile::tempdir().map_err(|error| Error::project("bundle-failure", error))?;
        let records = Some(Records::of_bundle(file, copy.path())?);
        Ok(Self { name: name(file), listing: Listing::at(copy.path()), records, copy: Some(copy) })
    }

    pub fn root(&self) -> &Path {
        self.listing.root()
    }

    pub fn working_project(&self) -> Option<&Project> {
        self.records.as_ref()?.project()
    }
}

/// What the files of the command line held.
pub struct Given {
    pub bindings: Vec<Binding>,
    pub context: Option<Value>,
    pub anchors: Anchors,
}

pub struct Viewer {
    pub source: Source,
    pub access: Access,
    pub(super) given: Given,
    /// Its lock runs one write at a time.
    pub(super) browsers: Mutex<Browsers>,
}
