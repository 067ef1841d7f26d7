//! The one statement of which acts may enter a log.

use super::act::{Act, Body, PublicKey};
use super::annotation::{admit_annotation, admit_promotion};
use super::baseline::{admit_acceptance, admit_approval, admit_capture, admit_check};
use super::change::{admit_landing_approval, admit_start, admit_step};
use super::design::admit_reference;
use super::evolve::evolve;
use super::refusal::{Refusal, demand};
use super::state::{Overlay, State};
use super::stream::Stream;
use super::trust::{admit_signer, admit_trust};
use crate::model::id::ActId;
use crate::model::path::EVIDENCE_DIR;

/// Whether `act` may follow the acts that made `state`. `signer` made a valid signature of it. It reads no blob.
pub fn admit(state: State, act: &Act, signer: Option<&PublicKey>) -> Result<(), Refusal> {
    admit_envelope(state, act)?;
    admit_body(state, act)?;
    // This comes after the body's rules, because those can say who was quicker.
    Stream::of(&act.body, state, &act.branch).admit(state, act)?;
    admit_signer(state, act, signer)
}

/// Whether all these acts may follow, each after the one before.
pub fn admit_together<'a>(
    state: State,
    acts: impl IntoIterator<Item = (ActId, &'a Act, Option<&'a PublicKey>)>,
) -> Result<(), Refusal> {
    let mut overlay = Overlay::on(state);
    for (id, act, signer) in acts {
        admit(overlay.state(), act, signer)?;
        evolve(&mut overlay, id, act, signer);
    }
    Ok(())
}

fn admit_envelope(state: State, act: &Act) -> Result<(), Refusal> {
    if let Some(log) = state.project()
        && log != act.project
    {
        return Err(Refusal::OtherProject { log, other: act.project.clone() });
    }
    demand(act.uses == act.body.uses(), "`uses` is not the list of acts that it rests on")?;
    // People choose the folders that the format commands write.
    if matches!(act.body, Body::Output(_) | Body::Reference(_)) {
        return Ok(());
    }
    let in_evidence = act.body.artifacts().iter().all(|view| view.path.below(EVIDENCE_DIR).is_some());
    demand(in_evidence, "it has a view outside the evidence folder")
}

fn admit_body(state: State, act: &Act) -> Result<(), Refusal> {
    match &act.body {
        Body::Capture(body) => admit_capture(body),
        Body::Check(body) => admit_check(state, act, body),
        Body::Approve(body) => {
            admit_approval(state, act, body)?;
            admit_landing_approval(state, body)
        }
        Body::Acceptance(body) => admit_acceptance(body),
        Body::Output(_) => Ok(()),
        Body::Reference(body) => admit_reference(state, act, body),
        Body::Annotate(body) => admit_annotation(state, body),
        Body::Promote(body) => admit_promotion(body),
        Body::Start(body) => admit_start(state, body),
        Body::Step(body) => admit_step(state, act, body),
        Body::Trust(body) => {
            demand(act.kind == body.kind(), "its kind is not that of its body")?;
            admit_trust(state.trust(), body)
        }
    }
}
