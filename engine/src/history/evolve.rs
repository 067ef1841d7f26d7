//! The fold of the acts into the projections.

use super::act::{Act, Body, PublicKey};
use super::state::{Fold, KeyValue, Projections};
use crate::model::id::ActId;

/// Records an admitted act. It cannot fail.
pub fn evolve(projections: &mut Projections<dyn KeyValue + '_>, id: ActId, act: &Act, signer: Option<&PublicKey>) {
    let mut fold = Fold { projections, id, act, signer };
    fold.envelope();
    fold.withdrawals();
    fold.timeline();
    match &act.body {
        Body::Capture(body) => fold.capture(body),
        Body::Check(body) => {
            fold.check(body);
        }
        Body::Approve(body) => fold.approve(body),
        Body::Acceptance(body) => fold.acceptance(body),
        Body::Output(body) => fold.output(&body.artifact),
        Body::Reference(body) => fold.reference(body),
        Body::Annotate(body) => fold.annotate(body),
        Body::Promote(body) => fold.output(&body.artifact),
        Body::Start(body) => fold.start(body),
        Body::Step(body) => fold.step(body),
        Body::Trust(body) => fold.trust(body),
    }
}
