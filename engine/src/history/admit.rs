//! The one statement of which acts may enter a log.

use super::overlay::Overlay;
use super::{Act, ApproveBody, Body, CheckBody, Kind, ReferenceBody, Refusal, State, demand, evolve};
use crate::annotation::{admit_annotation, admit_promotion};
use crate::change::{admit_landing_approval, admit_start, admit_step};
use crate::check::Status;
use crate::id::ActId;
use crate::path::EVIDENCE_DIR;
use crate::project::{Alias, SceneName};
use crate::trust::{PublicKey, admit_trust, authorize};

/// Whether `act` may follow the acts that made `state`. `signer` made a valid signature of it. It reads no blob.
pub fn admit(state: State, act: &Act, signer: Option<&PublicKey>) -> Result<(), Refusal> {
    admit_content(state, act).and_then(|()| authorize(state, act, signer))
}

/// The part of [`admit`] that needs only the trust acts before this one, and none of those that it rests on.
pub fn admit_signer(state: State, act: &Act, signer: Option<&PublicKey>) -> Result<(), Refusal> {
    authorize(state, act, signer)
}

/// Whether all these acts may follow, each after the one before.
pub fn admit_together<'a>(
    state: State,
    acts: impl IntoIterator<Item = (ActId, &'a Act, Option<&'a PublicKey>)>,
) -> Result<(), Refusal> {
    let mut overlay = Overlay::on(state);
    acts.into_iter().try_for_each(|(id, act, signer)| {
        admit(overlay.state(), act, signer).map(|()| evolve(&mut overlay, id, act, signer))
    })
}

fn admit_content(state: State, act: &Act) -> Result<(), Refusal> {
    if let Some(log) = state.project().filter(|project| *project != act.project) {
        return Err(Refusal::OtherProject { log, other: act.project.clone() });
    }
    demand(act.uses == act.body.uses(), "`uses` is not the list of acts that it rests on")?;
    let in_evidence = || act.body.artifacts().iter().all(|view| view.path.below(EVIDENCE_DIR).is_some());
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
        Body::Annotate(body) => admit_annotation(state, body),
        Body::Trust(body) => admit_trust(state.trust(), body),
        Body::Promote(body) => admit_promotion(body),
        Body::Start(body) => admit_start(state, body),
        Body::Step(body) => admit_step(state, act, body),
    }?;
    // Last, because the rules above can say who was quicker.
    act.body.stream(state, &act.branch).check(state, act).map_err(Refusal::Malformed)
}

fn named(alias: &Alias, scenes: usize) -> Result<(), Refusal> {
    if alias.is_current() { Err(Refusal::AliasReserved) } else { demand(scenes > 0, "it has no scene") }
}

pub(crate) fn admit_check(state: State, act: &Act, body: &CheckBody) -> Result<(), Refusal> {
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
        known_baseline(state, name, scene.baseline, scene.approval)?;
    }
    Ok(())
}

pub(crate) fn known_baseline(
    state: State,
    scene: &SceneName,
    baseline: Option<ActId>,
    approval: Option<ActId>,
) -> Result<(), Refusal> {
    if let Some(act) = baseline.filter(|baseline| !state.is_kept(*baseline, scene)) {
        return Err(Refusal::UnknownCapture { act, scene: scene.clone() });
    }
    let approved = approval.map(|approval| state.approved_source(approval, scene));
    demand(
        approved.is_none_or(|source| source.is_some() && source == baseline),
        "its baseline was not approved by the act that it names",
    )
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
    body.change.map_or(Ok(()), |change| admit_landing_approval(state, change, body))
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
