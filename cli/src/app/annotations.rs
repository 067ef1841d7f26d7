//! Saving annotations, and turning their confirmed items into a contract or a design.

use observer_engine::annotation::{Annotation, Item, KnownAnnotation, Origin, Picture, Supersede};
use observer_engine::change::StartRequest;
use observer_engine::check::Baseline;
use observer_engine::contract::ChangeContract;
use observer_engine::history::{Refusal, Rule};
use observer_engine::id::ActId;
use observer_engine::path::RelativePath;
use observer_engine::project::{Alias, Glob};
use observer_engine::reference::Reference;
use serde::Serialize;

use super::changes::Activation;
use super::formats::Persisted;
use super::last_check::one_scene;
use super::ledger::Ledger;
use super::workbench::Workbench;
use super::{Error, Project, Result};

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
    let mut bench = Workbench::open(project)?;
    let (picture, parent) = bench.picture(subject)?;
    bench.append(|decider, _| {
        let items = decider.confirmed(items, confirm)?;
        let canvas = picture.canvas(decider)?;
        let known = decider.annotate((picture, &canvas), items, parent.as_ref(), origin)?;
        Ok(Saved { manifest: known.read(decider)?, known, newest: true })
    })
}

impl Workbench {
    fn picture(&mut self, subject: &Subject) -> Result<(Picture, Option<KnownAnnotation>)> {
        let (glob, alias) = match subject {
            Subject::Reference(typed) => {
                return Ok(((&self.ledger.read(|state| state.find_reference(typed))??).into(), None));
            }
            Subject::Parent(typed) => {
                return self.ledger.selection(typed, Vec::new()).map(|(parent, _)| (parent.body.picture, Some(parent)));
            }
            Subject::Observation(id) => {
                let found = self.ledger.read(|state| {
                    let approved = self
                        .files
                        .lock
                        .baselines
                        .iter()
                        .filter_map(|(scene, act)| Some(state.approval(*act, scene)?.captured));
                    let named = state.aliases().into_iter().flat_map(|(_, batch)| batch.into_values());
                    approved.chain(named).find(|it| it.capture.observation_id.as_str() == id)
                })?;
                let stale =
                    || Rule::BaselineAliasMissing.because("no alias names this capture any more; draw on the baseline");
                return Ok(((&found.ok_or_else(stale)?.capture).into(), None));
            }
            Subject::Scene(glob, alias) => (glob, alias),
        };
        let (config, every) = (&self.files.config, "*".parse().expect("a valid pattern"));
        let (scene, alias) = (
            one_scene(config.scenes.keys(), glob.as_ref().unwrap_or(&every))?,
            alias.as_ref().unwrap_or(&config.default_baseline),
        );
        let captured = if alias.is_current() {
            self.ledger
                .last_check()?
                .captures()
                .remove(scene)
                .ok_or(Refusal::NotCaptured { alias: alias.clone(), scenes: vec![scene.clone()] })?
        } else {
            let baseline =
                self.ledger.read(|state| Baseline::resolve(state, config, &self.files.lock, alias, scene))?;
            baseline.map_err(|blocker| Error::project("alias-not-found", blocker.message))?.captured
        };
        Ok(((&captured.capture).into(), None))
    }
}

impl Ledger {
    /// An annotation and some of its items. With none, all that are confirmed and ask for something.
    pub(super) fn selection(&mut self, typed: &str, items: Vec<String>) -> Result<(KnownAnnotation, Vec<String>)> {
        let known = self.read(|state| state.find_annotation(typed))??;
        let items = if items.is_empty() { known.read(&self.blobs)?.actionable() } else { items };
        Ok((known, items))
    }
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
    let mut bench = Workbench::open(project)?;
    let (known, items) = bench.ledger.selection(which, items)?;
    let promoted = bench.append(|decider, now| {
        decider.promote(&known, &items, now.configured.written_baseline(), Supersede::Listed(supersede))
    })?;
    let title = format!("Annotation {}", known.body.id.short()).try_into().expect("a short title");
    let request = StartRequest { annotation: Some((known, items)), ..StartRequest::titled(title) };
    let activation = match activate.then(|| bench.start(&request, Activation::Yes, &|_| !supersede.is_empty())) {
        None => Activated::NotRequested,
        Some(Ok(change)) => Activated::Activated { change: change.summary.id },
        Some(Err(problem)) => Activated::Failed { reason: problem.to_string() },
    };
    Ok(Promotion { contract: promoted.contract, artifact_path: promoted.artifact.path, activation })
}

/// The new revision is an import, and needs an approval of its own.
pub fn materialize(project: &Project, which: &str, items: Vec<String>) -> Result<Persisted<Reference>> {
    let mut ledger = Ledger::open(project)?;
    let (known, items) = ledger.selection(which, items)?;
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
