//! Saving annotations, and turning their confirmed items into a contract or a design.

use observer_engine::history::annotation::{Annotation, CanvasBlobs, Item, KnownAnnotation, Origin, Supersede};
use observer_engine::history::change::StartRequest;
use observer_engine::history::{Baseline, Refusal};
use observer_engine::judge::design::Reference;
use observer_engine::model::capture::Capture;
use observer_engine::model::contract::ChangeContract;
use observer_engine::model::id::ActId;
use observer_engine::model::name::{Alias, Glob};
use observer_engine::model::path::RelativePath;
use observer_engine::model::status::Rule;
use serde::Serialize;

use super::steps::{Activation, start_request};
use super::view::ChangeView;
use super::working_copy::{WorkingCopy, annotation_items};
use crate::app::artifacts::Persisted;
use crate::app::log::Ledger;
use crate::app::project::{Error, Project, Result, one_scene};

/// What to draw on. Each string is the start of an id.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A scene's baseline, or its capture under an alias. A project with one scene need not name it.
    Scene(Option<Glob>, Option<Alias>),
    /// A capture that an alias or the lock file names, by its whole id.
    Observation(String),
    Reference(String),
    /// The picture of the annotation that this revises.
    Parent(String),
}

/// One revision of an annotation.
pub struct Saved {
    pub known: KnownAnnotation,
    pub manifest: Annotation,
    /// Whether no revision has replaced it.
    pub newest: bool,
}

/// Saving confirms nothing but the items that `confirm` names.
pub fn save(project: &Project, subject: &Subject, items: &[Item], confirm: &[String], origin: Origin) -> Result<Saved> {
    let mut working_copy = WorkingCopy::open(project)?;
    let (picture, parent) = picture_of(&mut working_copy, subject)?;
    working_copy.append(|decider, _| {
        let items = decider.confirmed(items, confirm)?;
        let canvas = picture.canvas(decider)?;
        let known = decider.annotate(picture, &canvas, items, parent.as_ref(), origin)?;
        Ok(Saved { manifest: known.read(decider)?, known, newest: true })
    })
}

/// The picture to draw on and, for a revision, the annotation that it revises.
fn picture_of(working_copy: &mut WorkingCopy, subject: &Subject) -> Result<(CanvasBlobs, Option<KnownAnnotation>)> {
    let picture = match subject {
        Subject::Scene(glob, alias) => (&capture_of_scene(working_copy, glob.as_ref(), alias.as_ref())?).into(),
        Subject::Observation(id) => (&capture_by_id(working_copy, id)?).into(),
        Subject::Reference(typed) => (&working_copy.ledger.read(|state| state.find_reference(typed))??).into(),
        Subject::Parent(typed) => {
            let (parent, _) = annotation_items(&mut working_copy.ledger, typed, Vec::new())?;
            return Ok((parent.body.picture, Some(parent)));
        }
    };
    Ok((picture, None))
}

fn capture_by_id(WorkingCopy { ledger, files, .. }: &mut WorkingCopy, id: &str) -> Result<Capture> {
    let found = ledger.read(|state| {
        let approved =
            files.lock.baselines.iter().filter_map(|(scene, act)| Some(state.approval(*act, scene)?.captured));
        let named = state.aliases().into_iter().flat_map(|(_, batch)| batch.into_values());
        approved.chain(named).map(|captured| captured.capture).find(|capture| capture.observation_id.as_str() == id)
    })?;
    found.ok_or_else(|| {
        Rule::BaselineAliasMissing.because("no alias names this capture any more; draw on the baseline").into()
    })
}

fn capture_of_scene(
    WorkingCopy { ledger, files, .. }: &mut WorkingCopy,
    glob: Option<&Glob>,
    alias: Option<&Alias>,
) -> Result<Capture> {
    let config = &files.config;
    let any_scene = "*".parse().expect("a valid pattern");
    let scene = one_scene(config.scenes.keys(), glob.unwrap_or(&any_scene))?;
    let alias = alias.unwrap_or(&config.default_baseline);
    if alias.is_current() {
        let captured = ledger.last_check()?.captures().remove(scene);
        let captured = captured.ok_or(Refusal::NotCaptured { alias: alias.clone(), scenes: vec![scene.clone()] })?;
        return Ok(captured.capture);
    }
    let baseline = ledger.read(|state| Baseline::resolve(state, config, &files.lock, alias, scene))?;
    let baseline = baseline.map_err(|blocker| Error::project("alias-not-found", blocker.message))?;
    Ok(baseline.captured.capture)
}

/// The contract that [`promote`] made.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Promotion {
    pub contract: ChangeContract,
    pub artifact_path: RelativePath,
    pub activation: Activated,
}

/// What became of the wish to activate a promotion.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum Activated {
    NotRequested,
    Activated { change: ActId },
    Failed { reason: String },
}

/// With `activate`, it also starts a change of these items and activates it. The contract is made even if that fails.
pub fn promote(
    project: &Project,
    which: &str,
    items: Vec<String>,
    supersede: &[String],
    activate: bool,
) -> Result<Promotion> {
    let mut working_copy = WorkingCopy::open(project)?;
    let (known, items) = annotation_items(&mut working_copy.ledger, which, items)?;
    let promoted = working_copy.append(|decider, now| {
        decider.promote(&known, &items, now.configured.written_baseline(), Supersede::Listed(supersede))
    })?;
    let title = format!("Annotation {}", known.body.id.short()).try_into().expect("a short title");
    let request = StartRequest { annotation: Some((known, items)), ..StartRequest::titled(title) };
    let activation = if activate {
        // Naming the clauses to set aside is the confirmation.
        let confirm = |_: &ChangeView| !supersede.is_empty();
        match start_request(&mut working_copy, &request, Activation::Yes, &confirm) {
            Ok(change) => Activated::Activated { change: change.summary.id },
            Err(problem) => Activated::Failed { reason: problem.to_string() },
        }
    } else {
        Activated::NotRequested
    };
    Ok(Promotion { contract: promoted.contract, artifact_path: promoted.artifact.path, activation })
}

/// The new revision is an import, and needs an approval of its own.
pub fn materialize(project: &Project, which: &str, items: Vec<String>) -> Result<Persisted<Reference>> {
    let mut ledger = Ledger::open(project)?;
    let (known, items) = annotation_items(&mut ledger, which, items)?;
    let (act, manifest, artifact) = ledger.decide(|decider| decider.materialize(&known, &items))?;
    Ok(Persisted { manifest, folder: project.path(&artifact.path), act: Some(act), warnings: Vec::new() })
}

/// Every revision, oldest first.
pub fn list(project: &Project) -> Result<Vec<Saved>> {
    let mut ledger = Ledger::open(project)?;
    ledger.read(|state| state.annotations())?.into_iter().map(|known| saved(&mut ledger, known)).collect()
}

/// The revision whose id starts with `which`.
pub fn show(project: &Project, which: &str) -> Result<Saved> {
    let mut ledger = Ledger::open(project)?;
    let known = ledger.read(|state| state.find_annotation(which))??;
    saved(&mut ledger, known)
}

fn saved(ledger: &mut Ledger, known: KnownAnnotation) -> Result<Saved> {
    Ok(Saved { manifest: known.read(&ledger.blobs)?, newest: ledger.read(|state| state.is_newest(&known))?, known })
}
