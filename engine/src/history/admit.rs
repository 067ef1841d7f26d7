//! The one statement of which acts may enter a log.

use super::{Act, ApproveBody, Body, CheckBody, State};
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
    /// No command writes such an act.
    #[error("{0}")]
    Malformed(&'static str),
}

pub(super) const SOLO_STREAM: &str = "act/";

impl Body {
    /// Most acts are a stream of their own, so that unrelated work never conflicts.
    pub(super) fn shared_stream(&self, branch: &NonEmpty) -> Option<NonEmpty> {
        matches!(self, Self::Acceptance(_)).then(|| NonEmpty::composed(format!("activation/{branch}")))
    }
}

/// Whether `act` may follow the acts that made `state`. It reads no blob.
pub fn admit(state: State, act: &Act) -> Result<(), Refusal> {
    if let Some(log) = state.project().filter(|project| *project != act.project) {
        return Err(Refusal::OtherProject { log, other: act.project.clone() });
    }
    match act.body.shared_stream(&act.branch) {
        Some(stream) => {
            demand(act.stream == stream && act.after == state.last_in(&stream), "it does not continue its stream")?
        }
        None => demand(
            act.stream.as_str().starts_with(SOLO_STREAM) && act.after.is_none(),
            "it must be a stream of its own",
        )?,
    }
    demand(act.uses == act.body.uses(), "`uses` is not the list of acts that it rests on")?;
    let in_evidence = || act.body.views().iter().all(|view| view.path.below(EVIDENCE_DIR).is_some());
    demand(matches!(act.body, Body::Output(_)) || in_evidence(), "it has a view outside the evidence folder")?;
    match &act.body {
        Body::Capture(body) => named(&body.alias, body.scenes.len()),
        Body::Check(body) => admit_check(state, act, body),
        Body::Approve(body) => admit_approval(state, act, body),
        Body::Acceptance(body) => {
            let named = body.block.files();
            demand(named.iter().all(|file| body.files.contains_key(file)), "it lacks a file that its block names")
        }
        Body::Output(_) => Ok(()),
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
