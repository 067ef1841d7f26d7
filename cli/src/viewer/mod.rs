//! The viewer's server. Its routes call [`crate::app`], and the pages are in `web/`.

mod assets;
mod authoring;
mod call;
mod changes;
mod context;
mod designs;
mod evidence;
mod guard;
mod history;
mod reply;
mod routes;
mod workflows;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use observer_engine::diagnostic::{Code, Diagnostic};
use observer_engine::path::EVIDENCE_DIR;
use observer_engine::reference::Binding;
use serde_json::Value;

pub use guard::Gate;

use crate::app::shelf::Shelf;
use crate::app::{Anchors, Error, Project, Records, Result, Rig};

/// What a viewer shows. Only a project's can write.
pub struct Source {
    name: String,
    shelf: Shelf,
    records: Option<Records>,
    /// Where a bundle's views are.
    copy: Option<tempfile::TempDir>,
}

fn name(path: &Path) -> String {
    path.canonicalize().ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned())).unwrap_or_default()
}

impl Source {
    pub fn project(project: &Project) -> Result<Self> {
        project.config()?;
        let shelf = Shelf::at(&project.root().join(EVIDENCE_DIR));
        Ok(Self { name: name(project.root()), shelf, records: Some(Records::of_project(project)?), copy: None })
    }

    pub fn folder(root: &Path) -> Result<Self> {
        if !root.is_dir() {
            let problem = format!("{} is not a folder; give one that holds manifests", root.display());
            return Err(Diagnostic::new(Code::ViewerRootInvalid, problem).into());
        }
        Ok(Self { name: name(root), shelf: Shelf::at(root), records: None, copy: None })
    }

    pub fn bundle(file: &Path) -> Result<Self> {
        let copy = tempfile::tempdir().map_err(|error| Error::project("bundle-failure", error))?;
        let records = Some(Records::of_bundle(file, copy.path())?);
        Ok(Self { name: name(file), shelf: Shelf::at(copy.path()), records, copy: Some(copy) })
    }

    pub fn root(&self) -> &Path {
        self.shelf.root()
    }

    pub fn project_of(&self) -> Option<&Project> {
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
    pub gate: Gate,
    given: Given,
    /// Its lock runs one write at a time.
    rig: Mutex<Rig>,
}

pub fn listen(port: u16) -> Result<TcpListener> {
    let unavailable = |error| {
        Diagnostic::new(Code::ViewerPortUnavailable, format!("port {port}: {error}; choose another with `--port`"))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(unavailable)?;
    Ok(listener.set_nonblocking(true).map(|()| listener).map_err(unavailable)?)
}

impl Viewer {
    pub fn new(source: Source, listener: &TcpListener, given: Given, rig: Rig) -> Result<Arc<Self>> {
        given.context.as_ref().map(context::is_known).transpose().map_err(Error::Usage)?;
        let gate = Gate::new(listener.local_addr().map_err(failed)?.port(), source.project_of().is_some());
        Ok(Arc::new(Self { source, gate, given, rig: rig.into() }))
    }

    /// Serves until it is interrupted.
    pub fn serve(self: Arc<Self>, listener: TcpListener, waiter: &Rig) -> Result<()> {
        let router = routes::router(self.clone());
        let served = waiter.wait(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await });
        // The browser and the copy of a bundle must go now, whoever else still holds the viewer.
        *self.rig.lock().unwrap_or_else(PoisonError::into_inner) = Rig::new(None);
        self.source.copy.iter().for_each(|copy| drop(std::fs::remove_dir_all(copy.path())));
        match served {
            Err(Error::Interrupted) => Ok(()),
            other => other?.map_err(failed),
        }
    }
}

fn failed(error: std::io::Error) -> Error {
    Error::project("viewer-failure", error)
}
