//! Importing, approving, listing and measuring design references.

use std::path::{Path, PathBuf};

use observer_engine::history::{Body, Kind, KnownReference, ReferenceBody};
use observer_engine::judge::design::{Binding, Design, Fidelity, ImportDraft, MAX_IMAGE_BYTES, Reference};
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::id::{ArtifactId, Digest};
use observer_engine::model::observation::{Observation, Sourced};
use observer_engine::model::path::EVIDENCE_DIR;
use observer_engine::model::{blob, json};
use serde_json::Value;

use crate::app::artifacts::{Invocation, NewArtifact, Persisted, output_location, typed};
use crate::app::log::Ledger;
use crate::app::project::{Error, Project, Result, stamp};

/// `supersedes`, like every reference below, is a folder or, in a project, the first digits of an id.
pub fn import(
    cwd: &Path,
    draft: &ImportDraft,
    supersedes: Option<&Path>,
    output: Option<&str>,
) -> Result<Persisted<Reference>> {
    let mut import = draft.normalize()?;
    let mut invocation = Invocation::open(cwd)?;
    import.supersedes = superseded_id(&mut invocation, supersedes)?;
    let parent = references_folder(&invocation, output)?;
    let manifest = import.reference(&stamp())?;
    let new = NewArtifact::of(&manifest.reference_id, &manifest)
        .with_file(manifest.image().format.file_name(), draft.image.value.clone());
    let (folder, act) = invocation.persist_as(Kind::ImportReference, &parent, new, |output| {
        Body::Reference(ReferenceBody::new(&manifest, output, Digest::of(&draft.image.value), None))
    })?;
    Ok(Persisted { warnings: draft.warnings(&manifest), manifest, folder, act })
}

/// The manifest that [`import`] would write.
pub(crate) fn rehearse_import(draft: &ImportDraft) -> Result<Reference> {
    Ok(draft.normalize()?.reference(&stamp())?)
}

/// Imports a design of the log again with other requirements. The new import supersedes it.
pub(crate) fn revise(project: &Project, id: &str, requirements: Vec<Value>) -> Result<Persisted<Reference>> {
    let mut ledger = Ledger::open(project)?;
    let known = ledger.read(|state| state.find_reference(id))??;
    let earlier: Reference = blob::manifest(&ledger.blobs, &known.manifest()).map_err(Error::damaged)?;
    let given = |value: Value| Sourced { source: "the revision".into(), value };
    let draft = ImportDraft {
        image: Sourced { source: earlier.image().path.to_string(), value: ledger.blobs.read(&known.body.image)? },
        label: earlier.provenance.label.clone(),
        regions: Some(given(json::to_value(&earlier.regions()))),
        requirements: (!requirements.is_empty()).then(|| given(requirements.into())),
        applicability: earlier.applicability.as_ref().map(|it| given(json::to_value(it))),
    };
    drop(ledger);
    import(project.root(), &draft, Some(id.as_ref()), None)
}

/// Makes an approved reference of an import. It has an id of its own, and the import stays.
pub fn approve(
    cwd: &Path,
    reference: &Path,
    supersedes: Option<&Path>,
    output: Option<&str>,
) -> Result<Persisted<Reference>> {
    let mut invocation = Invocation::open(cwd)?;
    let (imported, folder) = find_reference(&mut invocation, "reference", reference)?;
    let supersedes = superseded_id(&mut invocation, supersedes)?;
    let image = if imported.is_approved() { Vec::new() } else { image_of(&mut invocation, &imported, &folder)? };
    let manifest = imported.approve(&image, supersedes, &stamp())?;
    let parent = references_folder(&invocation, output)?;
    let image = invocation.blobs.add(image);
    let source = logged(&mut invocation, &imported)?.map(|known| known.act);
    let new = NewArtifact::of(&manifest.reference_id, &manifest);
    let (folder, act) = invocation.persist_as(Kind::ApproveReference, &parent, new, |output| {
        Body::Reference(ReferenceBody::new(&manifest, output, image, source))
    })?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

/// Measures an observation's folder against a reference. Nothing is written.
pub fn fidelity(cwd: &Path, reference: &Path, candidate: &Path, bindings: Option<&Sourced<Value>>) -> Result<Fidelity> {
    let mut invocation = Invocation::open(cwd)?;
    let (reference, _) = find_reference(&mut invocation, "reference", reference).map_err(|problem| match problem {
        Error::Diagnostics(mut found) => Diagnostic::invalid(found.remove(0).message).into(),
        other => other,
    })?;
    let candidate: Observation = invocation.read("candidate", candidate, typed)?;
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
    let mut listed = Vec::new();
    for known in ledger.read(|state| state.references())? {
        let manifest = blob::manifest(&ledger.blobs, &known.manifest()).map_err(Error::damaged)?;
        listed.push(Listed { known, manifest });
    }
    Ok(listed)
}

/// A reference and its folder.
pub fn show(cwd: &Path, reference: &Path) -> Result<(Reference, PathBuf)> {
    find_reference(&mut Invocation::open(cwd)?, "reference", reference)
}

/// The reference that `--flag` names by its folder or, in a project, by its id. It also gives that folder.
pub(super) fn find_reference(invocation: &mut Invocation, flag: &str, named: &Path) -> Result<(Reference, PathBuf)> {
    let mut folder = named.to_owned();
    if let Some(ledger) = &mut invocation.ledger
        && let Some(typed) = named.to_str()
        && typed.bytes().all(|c| c.is_ascii_hexdigit() || c == b'-')
        && !named.exists()
    {
        let known = ledger.read(|state| state.find_reference(typed))?;
        let known = known.map_err(|refusal| Diagnostic::new(Code::ReferenceNotFound, refusal))?;
        folder = ledger.project.path(&known.body.artifact.path);
    }
    let found = invocation.read(flag, &folder, typed);
    Ok((found.map_err(|problem| Diagnostic::new(Code::ReferenceNotFound, problem.message))?, folder))
}

fn superseded_id(invocation: &mut Invocation, named: Option<&Path>) -> Result<Option<ArtifactId>> {
    let Some(named) = named else { return Ok(None) };
    let (superseded, _) = find_reference(invocation, "supersedes", named)?;
    Ok(Some(superseded.reference_id))
}

/// What the log has of a reference. Outside a project there is nothing.
fn logged(invocation: &mut Invocation, reference: &Reference) -> Result<Option<KnownReference>> {
    match &mut invocation.ledger {
        Some(ledger) => ledger.read(|state| state.reference(&reference.reference_id)),
        None => Ok(None),
    }
}

/// A reference's image: from the log or, failing that, from the import's folder, which is `folder` or stands beside it.
pub(super) fn image_of(invocation: &mut Invocation, reference: &Reference, folder: &Path) -> Result<Vec<u8>> {
    if let Some(known) = logged(invocation, reference)?
        && let Some(ledger) = &invocation.ledger
    {
        return Ok(ledger.blobs.read(&known.body.image)?);
    }
    let owner =
        if reference.is_approved() { folder.with_file_name(reference.image_owner().as_str()) } else { folder.into() };
    let file = owner.join(reference.image().path.as_str());
    let unreadable = |problem| Diagnostic::new(Code::ReferenceNotFound, format!("{}: {problem}", file.display()));
    Ok(invocation.bytes(&file, MAX_IMAGE_BYTES as u64).map_err(unreadable)?)
}

fn references_folder(invocation: &Invocation, output: Option<&str>) -> Result<PathBuf> {
    match (output, &invocation.ledger) {
        (Some(output), _) => Ok(invocation.folder(&output_location(output)?)),
        (None, Some(ledger)) => Ok(ledger.project.root().join(EVIDENCE_DIR).join("references")),
        (None, None) => Err(Error::Usage("outside a project, `--output <DIR>` is required".into())),
    }
}
