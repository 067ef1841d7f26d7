//! Streams: the acts that must follow one another. Two acts conflict only if they continue the same one.

use super::act::{Act, Body, Move, SOLO_STREAM, STREAM};
use super::refusal::{Refusal, demand};
use super::state::State;
use crate::model::bounded::NonEmpty;
use crate::model::id::Nonce;

/// Where an act belongs.
pub(crate) enum Stream {
    /// It starts one, whose name is this word and a random number. Most acts have no successor.
    New(&'static str),
    Existing(NonEmpty),
}

impl Stream {
    /// The stream of an act with this body, made on this branch.
    pub fn of(body: &Body, state: State, branch: &NonEmpty) -> Self {
        match body {
            Body::Trust(_) => Self::Existing(NonEmpty::composed(STREAM)),
            Body::Annotate(body) => match body.parent.as_ref().and_then(|id| state.annotation(id)) {
                Some(parent) => Self::Existing(parent.stream),
                None => Self::New("annotation"),
            },
            Body::Start(_) => Self::New("change"),
            Body::Step(body) => match body.step {
                Move::Activate { .. } | Move::Restore {} => {
                    Self::Existing(NonEmpty::composed(format!("activation/{branch}")))
                }
                Move::Attempt { .. } | Move::Review { .. } | Move::Land { .. } | Move::Govern { .. } => {
                    match state.change(body.change) {
                        Some(change) => Self::Existing(change.stream),
                        None => Self::New("change"),
                    }
                }
            },
            Body::Capture(_)
            | Body::Check(_)
            | Body::Approve(_)
            | Body::Acceptance(_)
            | Body::Output(_)
            | Body::Reference(_)
            | Body::Promote(_) => Self::New(SOLO_STREAM),
        }
    }

    pub fn named(self, nonce: &Nonce) -> NonEmpty {
        match self {
            Self::New(word) => NonEmpty::composed(format!("{word}/{nonce}")),
            Self::Existing(name) => name,
        }
    }

    /// Tests that `act` is the next act of this stream.
    pub fn admit(&self, state: State, act: &Act) -> Result<(), Refusal> {
        let last = if act.can_be_continued() { state.last_in(&act.stream) } else { None };
        match self {
            Self::New(word) => {
                let is_first = last.is_none() && act.after.is_none();
                demand(is_first && act.stream_word() == *word, "it must be a stream of its own")
            }
            Self::Existing(name) => {
                demand(act.stream == *name && act.after == last, "another act has continued its stream first")
            }
        }
    }
}
