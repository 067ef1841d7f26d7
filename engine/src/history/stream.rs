//! Streams: the acts that must follow one another. Two acts conflict only if they continue the same one.

use super::{Act, Body, State};
use crate::bounded::NonEmpty;
use crate::change::{Move, StepBody};
use crate::id::Nonce;

/// Where an act belongs.
pub(super) enum Stream {
    /// It starts one, whose name is this word and a random number. Most acts have no successor.
    New(&'static str),
    Existing(NonEmpty),
}

const SOLO: &str = "act";

impl Body {
    pub(super) fn stream(&self, state: State, branch: &NonEmpty) -> Stream {
        let activation = || Stream::Existing(NonEmpty::composed(format!("activation/{branch}")));
        let continuing = |stream: Option<NonEmpty>, word| stream.map_or(Stream::New(word), Stream::Existing);
        match self {
            Self::Trust(_) => Stream::Existing(NonEmpty::composed(crate::trust::STREAM)),
            Self::Step(StepBody { step: Move::Activate { .. } | Move::Restore {}, .. }) => activation(),
            Self::Annotate(body) => {
                continuing(body.parent.as_ref().and_then(|id| state.annotation(id)).map(|it| it.stream), "annotation")
            }
            Self::Start(_) => Stream::New("change"),
            Self::Step(body) => continuing(state.change(body.change).map(|it| it.stream), "change"),
            _ => Stream::New(SOLO),
        }
    }
}

impl Stream {
    pub fn named(self, nonce: &Nonce) -> NonEmpty {
        match self {
            Self::New(word) => NonEmpty::composed(format!("{word}/{nonce}")),
            Self::Existing(name) => name,
        }
    }

    pub fn check(&self, state: State, act: &Act) -> Result<(), &'static str> {
        let last = act.can_be_continued().then(|| state.last_in(&act.stream)).flatten();
        match self {
            Self::New(word) if act.stream.as_str().split('/').next() != Some(word) || last.or(act.after).is_some() => {
                Err("it must be a stream of its own")
            }
            Self::Existing(name) if act.stream != *name || act.after != last => {
                Err("another act has continued its stream first")
            }
            _ => Ok(()),
        }
    }
}

impl Act {
    pub(super) fn can_be_continued(&self) -> bool {
        self.stream.as_str().split('/').next() != Some(SOLO)
    }
}
