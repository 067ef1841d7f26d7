//! The one statement of which acts may enter a log.

use super::{Act, ApproveBody, Body, CheckBody, Kind, ReferenceBody, State};
use crate::bounded::{NonEmpty, listed};
use crate::check::Status;
use crate::id::{ActId, Nonce};
use crate::observation::TargetName;
use crate::path::EVIDENCE_DIR;
use crate::project::{Alias, SceneName};

/// Why something may not be done.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("the log belongs to project {log}, not to {other}")]
    OtherProject { log: Nonce, other: Nonce },
    #[error("`current` is reserved for the last check")]
    AliasReserved,
    #[error("the alias `{0}` already exists")]
    AliasExists(Alias),
    #[error("there is no capture named `{0}`")]
    UnknownAlias(Alias),
    #[error("this clone has no check on branch {0}")]
    NoCheck(NonEmpty),
    #[error("`{alias}` has no capture of {}", listed(scenes))]
    NotCaptured { alias: Alias, scenes: Vec<SceneName> },
    #[error("the config of {scene} has changed since it was captured ({})", listed(keys))]
    Outdated { scene: SceneName, keys: Vec<String> },
    #[error("in {scene}, no single element is known for {}", listed(targets))]
    Ambiguous { scene: SceneName, targets: Vec<TargetName> },
    #[error("act {} has no such capture of {scene}", act.short())]
    UnknownCapture { act: ActId, scene: SceneName },
    #[error("the evidence cannot be read: {0}")]
    Evidence(String),
    #[error("{0}")]
    Selection(String),
    /// Something was named by the start of its id.
    #[error("{}", if *.found == 0 { format!("no {what} has an id like {typed}") } else { format!("{found} {what}s have an id like {typed}, so give more digits") })]
    Unknown { what: &'static str, typed: String, found: usize },
    /// No command writes such an act.
    #[error("{0}")]
    Malformed(&'static str),
}

/// Whether `act` may follow the acts that made `state`. It reads no blob.
pub fn admit(state: State, act: &Act) -> Result<(), Refusal> {
    if let Some(log) = state.project().filter(|project| *project != act.project) {
        return Err(Refusal::OtherProject { log, other: act.project.clone() });
    }
    act.body.stream(state, &act.branch).check(state, act).map_err(Refusal::Malformed)?;
    demand(act.uses == act.body.uses(), "`uses` is not the list of acts that it rests on")?;
    let in_evidence = || act.body.views().iter().all(|view| view.path.below(EVIDENCE_DIR).is_some());
    demand(
        matches!(act.body, Body::Output(_) | Body::Reference(_)) || in_evidence(),
        "it has a view outside the evidence folder",
    )?;
    match &act.body {
        Body::Capture(body) => named(&body.alias, body.scenes.len()),
        Body::Check(body) => admit_check(state, act, body),
        Body::Approve(body) => admit_approval(state, act, body),
        Body::Acceptance(body) => {
            let named = body.block.files();
            demand(named.iter().all(|file| body.files.contains_key(file)), "it lacks a file that its block names")
        }
        Body::Output(_) => Ok(()),
        Body::Reference(body) => admit_reference(state, act, body),
    }
}

fn demand(holds: bool, otherwise: &'static str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::Malformed(otherwise)) }
}

fn named(alias: &Alias, scenes: usize) -> Result<(), Refusal> {
    if alias.is_current() { Err(Refusal::AliasReserved) } else { demand(scenes > 0, "it has no scene") }
}

fn admit_check(state: State, act: &Act, body: &CheckBody) -> Result<(), Refusal> {
    named(&body.alias, body.scenes.len())?;
    demand(
        body.scenes.values().map(|scene| scene.status).max() == Some(body.status),
        "its status is not its worst scene's",
    )?;
    demand(body.acceptance.is_none() || state.acceptance(&act.branch).is_some(), "its acceptance was never recorded")?;
    for (name, scene) in &body.scenes {
        demand(
            scene.status == Status::Blocked || (scene.baseline.is_some() && scene.capture.is_some()),
            "it has a verdict without evidence",
        )?;
        if let Some(baseline) = scene.baseline.filter(|baseline| state.kept(*baseline, name).is_none()) {
            return Err(Refusal::UnknownCapture { act: baseline, scene: name.clone() });
        }
        let approved =
            scene.approval.map(|approval| state.approval(approval, name).map(|approval| approval.captured.act));
        demand(
            approved.is_none_or(|source| source.is_some() && source == scene.baseline),
            "its baseline was not approved by the act that it names",
        )?;
    }
    Ok(())
}

fn admit_approval(state: State, act: &Act, body: &ApproveBody) -> Result<(), Refusal> {
    named(&body.alias, body.scenes.len())?;
    for (name, scene) in &body.scenes {
        if state.approvable(act, scene.source, name).is_none_or(|known| known.capture != scene.capture) {
            return Err(Refusal::UnknownCapture { act: scene.source, scene: name.clone() });
        }
        if !scene.capture.ambiguous.is_empty() {
            return Err(Refusal::Ambiguous { scene: name.clone(), targets: scene.capture.ambiguous.clone() });
        }
        demand(!body.retired.contains(name), "it retires a scene that it approves")?;
    }
    Ok(())
}

fn admit_reference(state: State, act: &Act, body: &ReferenceBody) -> Result<(), Refusal> {
    demand(body.artifact.manifest().is_some(), "it has no manifest")?;
    demand(state.reference(&body.id).is_none(), "its id is already taken")?;
    demand(
        body.approves.is_some() == (act.kind == Kind::ApproveReference),
        "importing and approving are separate acts",
    )?;
    let Some((approves, source)) = body.approves.as_ref().zip(body.source) else { return Ok(()) };
    let is_its_import = |import: &super::KnownReference| import.act == source && import.body.image == body.image;
    let import = state.reference(approves).filter(is_its_import);
    demand(import.is_some_and(|import| import.body.approves.is_none()), "it does not approve the import that it names")
}
