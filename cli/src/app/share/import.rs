//! `import`: a whole project's bundle, or a project of my-frontend-observer.

use std::path::Path;

use observer_engine::history::{ORIGINAL_CATALOG, Refusal};
use observer_engine::model::blob::Blobs as _;
use observer_engine::model::project::Lock;
use observer_migrations::Original;
use observer_store::{At, Head};
use serde::Serialize;

use super::adopt::adopt;
use super::redact::delete_withdrawn;
use super::remote_log::pinned_by;
use super::shown::show_all;
use crate::app::audit::{Anchors, Bundle, VerifiedBundle};
use crate::app::log::{Adopted, Ledger, log, published};
use crate::app::project::{Error, Project, Result, branch};

/// What [`import`] took in, and notes on what it did not.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Imported {
    #[serde(flatten)]
    pub adopted: Adopted,
    pub notes: Vec<String>,
}

fn refused(problem: impl std::fmt::Display) -> Error {
    Error::project("import-refused", format!("nothing was imported: {problem}"))
}

/// Imports into the project at or above `cwd` or, if there is none, a folder into itself.
pub fn import(cwd: &Path, source: &Path) -> Result<Imported> {
    let source = cwd.join(source);
    if source.is_dir() {
        import_original(&Project::find(cwd).or_else(|_| Project::find(&source))?, &source)
    } else {
        import_bundle(&Project::find(cwd)?, &source)
    }
}

fn import_bundle(project: &Project, file: &Path) -> Result<Imported> {
    let bundle = Bundle::open(file)?;
    let VerifiedBundle { verification, entries, projections } = bundle.verify(&Anchors::default());
    if let Some(finding) = verification.findings.first() {
        return Err(refused(format!("{finding}. `verify` lists every finding")));
    }
    if !bundle.about.changes().is_empty() {
        return Err(refused("the bundle holds one change, and only a whole project's can be imported"));
    }
    if let Some(own) = Ledger::project_id(project)?
        && own != bundle.about.project
    {
        return Err(refused(format!(
            "the bundle is of project {}, and this is {own}; use that project's lock file",
            bundle.about.project
        )));
    }
    for digest in &pinned_by(&entries) - &projections.state().withdrawn() {
        project.blobs().put(&bundle.get(&digest).map_err(Refusal::Evidence)?)?;
    }
    let frames: Vec<_> = entries.into_iter().map(|entry| vec![entry]).collect();
    let adopted = adopt(project, Head::EMPTY, &frames, published(project)?)?;
    show_all(project, &delete_withdrawn(project)?)?;
    let mut notes = Vec::new();
    if project.lock()?.is_none() {
        let branch = branch(project.root());
        let lock = Ledger::open(project)?.read(|state| Lock::latest(bundle.about.project.clone(), state, &branch))?;
        project.guard()?.write_lock(&lock)?;
        notes.push(format!("the lock file was written from the latest approvals on branch {branch}"));
    }
    Ok(Imported { adopted, notes })
}

fn import_original(project: &Project, root: &Path) -> Result<Imported> {
    let is_here = root.canonicalize().is_ok_and(|root| root == project.root());
    let mut ledger = Ledger::open(project)?;
    if is_here && ledger.position().head.seq > 0 && !project.state(ORIGINAL_CATALOG).exists() {
        return Err(refused("this project's catalog was made from its own log"));
    }
    let mut found = Original::read(root).map_err(refused)?;
    if is_here {
        // What this tool has written since stands in the same folders.
        for recorded in log(project)? {
            let act = recorded?.act;
            if !act.imported {
                for view in act.body.views() {
                    found.forget(&view.path);
                }
            }
        }
    }
    for artifact in found.folders.values() {
        for file in artifact.files.keys().map(|name| root.join(artifact.path.as_str()).join(name.as_str())) {
            project.blobs().put(&std::fs::read(&file).at(&file)?)?;
        }
    }
    let received = ledger.decide(|decider| found.record(decider))?;
    Ok(Imported { adopted: Adopted { received, set_aside: Vec::new() }, notes: found.notes })
}
