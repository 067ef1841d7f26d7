//! Importing, approving, listing and measuring design references.

use std::path::{Path, PathBuf};

use observer_engine::artifact::MANIFEST;
use observer_engine::blob;
use observer_engine::diagnostic::{Code, Diagnostic};
use observer_engine::history::{Body, Kind, KnownReference, ReferenceBody};
use observer_engine::id::Digest;
use observer_engine::json;
use observer_engine::observation::{Observation, Sourced};
use observer_engine::path::EVIDENCE_DIR;
use observer_engine::reference::{Binding, Design, Fidelity, ImportDraft, MAX_IMAGE_BYTES, Reference};
use serde_json::Value;

use super::desk::{Desk, location, typed};
use super::environment::stamp;
use super::formats::Persisted;
use super::ledger::Ledger;
use super::{Error, Project, Result};

/// `supersedes`, like every reference below, is a folder or, in a project, the first digits of an id.
pub fn import(
    cwd: &Path,
    draft: &ImportDraft,
    supersedes: Option<&Path>,
    output: Option<&str>,
) -> Result<Persisted<Reference>> {
    let (mut import, mut desk) = (draft.normalize()?, Desk::open(cwd)?);
    import.supersedes =
        supersedes.map(|named| desk.reference("supersedes", named)).transpose()?.map(|(found, _)| found.reference_id);
    let (parent, manifest) = (desk.references_folder(output)?, import.reference(&stamp())?);
    let files =
        vec![(MANIFEST, json::pretty(&manifest)), (manifest.image().format.file_name(), draft.image.value.clone())];
    let (folder, act) = desk.persist_as(Kind::ImportReference, &parent, (&manifest.reference_id, files), |output| {
        Body::Reference(ReferenceBody::new(&manifest, output, Digest::of(&draft.image.value), None))
    })?;
    Ok(Persisted { warnings: draft.warnings(&manifest), manifest, folder, act })
}

/// Makes an approved reference of an import. It has an id of its own, and the import stays.
pub fn approve(
    cwd: &Path,
    reference: &Path,
    supersedes: Option<&Path>,
    output: Option<&str>,
) -> Result<Persisted<Reference>> {
    let mut desk = Desk::open(cwd)?;
    let (imported, folder) = desk.reference("reference", reference)?;
    let supersedes = supersedes.map(|named| desk.reference("supersedes", named)).transpose()?;
    let image = if imported.is_approved() { Vec::new() } else { desk.image(&imported, &folder)? };
    let manifest = imported.approve(&image, supersedes.map(|(found, _)| found.reference_id), &stamp())?;
    let (parent, image) = (desk.references_folder(output)?, desk.blobs.add(image));
    let source = desk.known(&imported)?.map(|known| known.act);
    let contents = (&manifest.reference_id, vec![(MANIFEST, json::pretty(&manifest))]);
    let (folder, act) = desk.persist_as(Kind::ApproveReference, &parent, contents, |output| {
        Body::Reference(ReferenceBody::new(&manifest, output, image, source))
    })?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

/// Measures an observation's folder against a reference. Nothing is written.
pub fn fidelity(cwd: &Path, reference: &Path, candidate: &Path, bindings: Option<&Sourced<Value>>) -> Result<Fidelity> {
    let mut desk = Desk::open(cwd)?;
    let (reference, _) = desk.reference("reference", reference).map_err(|problem| match problem {
        Error::Diagnostics(mut found) => Diagnostic::invalid(found.remove(0).message).into(),
        other => other,
    })?;
    let candidate: Observation = desk.read("candidate", candidate, typed)?;
    let bindings = bindings.map(read_bindings).transpose()?.unwrap_or_default();
    Ok(Design::new(reference, bindings).map_err(Diagnostic::invalid)?.fidelity(&candidate))
}

pub(crate) fn read_bindings(Sourced { source, value }: &Sourced<Value>) -> Result<Vec<Binding>> {
    Ok(json::typed(value, "$.bindings").map_err(|problem| Diagnostic::invalid(format!("{source}: {problem}")))?)
}

/// A reference in a project's log.
pub struct Listed {
    pub known: KnownReference,
    pub manifest: Reference,
}

/// Oldest first.
pub fn list(project: &Project) -> Result<Vec<Listed>> {
    let mut ledger = Ledger::open(project)?;
    let read = |known: KnownReference, blobs| {
        Ok(Listed { manifest: blob::manifest(blobs, &known.manifest()).map_err(Error::damaged)?, known })
    };
    ledger.read(|state| state.references())?.into_iter().map(|known| read(known, &ledger.blobs)).collect()
}

/// A reference and its folder.
pub fn show(cwd: &Path, reference: &Path) -> Result<(Reference, PathBuf)> {
    Desk::open(cwd)?.reference("reference", reference)
}

impl Desk {
    pub(super) fn reference(&mut self, flag: &str, named: &Path) -> Result<(Reference, PathBuf)> {
        let by_id = self
            .ledger
            .as_mut()
            .zip(named.to_str().filter(|text| text.bytes().all(|c| c.is_ascii_hexdigit() || c == b'-')));
        let folder = match by_id.filter(|_| !named.exists()) {
            Some((ledger, typed)) => {
                let known = ledger.read(|state| state.find_reference(typed))?;
                ledger.project.path(
                    &known.map_err(|refusal| Diagnostic::new(Code::ReferenceNotFound, refusal))?.body.artifact.path,
                )
            }
            None => named.into(),
        };
        let found = self
            .read(flag, &folder, typed)
            .map_err(|problem| Diagnostic::new(Code::ReferenceNotFound, problem.message))?;
        Ok((found, folder))
    }

    fn known(&mut self, reference: &Reference) -> Result<Option<KnownReference>> {
        let known = self.ledger.as_mut().map(|ledger| ledger.read(|state| state.reference(&reference.reference_id)));
        Ok(known.transpose()?.flatten())
    }

    /// From the log or, failing that, from the import's folder, which is `folder` or stands beside it.
    pub(super) fn image(&mut self, reference: &Reference, folder: &Path) -> Result<Vec<u8>> {
        if let (Some(known), Some(ledger)) = (self.known(reference)?, &self.ledger) {
            return Ok(ledger.blobs.0.get(known.body.image.0.into())?);
        }
        let owner = if reference.is_approved() {
            folder.with_file_name(reference.image_owner().as_str())
        } else {
            folder.into()
        };
        let file = owner.join(reference.image().path.as_str());
        let unreadable = |problem| Diagnostic::new(Code::ReferenceNotFound, format!("{}: {problem}", file.display()));
        Ok(self.bytes(&file, MAX_IMAGE_BYTES as u64).map_err(unreadable)?)
    }

    fn references_folder(&self, output: Option<&str>) -> Result<PathBuf> {
        match (output, &self.ledger) {
            (Some(output), _) => Ok(self.folder(&location(output)?)),
            (None, Some(ledger)) => Ok(ledger.project.root().join(EVIDENCE_DIR).join("references")),
            (None, None) => Err(Error::Usage("outside a project, `--output <DIR>` is required".into())),
        }
    }
}
