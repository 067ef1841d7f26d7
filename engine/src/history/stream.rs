//! Streams: the acts that must follow one another. Two acts conflict only if they continue the same one.

use super::{Act, Body, State};
use crate::bounded::NonEmpty;
use crate::id::Nonce;

/// Where an act belongs.
pub(super) enum Stream {
    /// It starts one, whose name is this word and a random number. Most acts have no successor.
    New(&'static str),
    Existing(NonEmpty),
}

const SOLO: &str = "act";

impl Body {
    pub(super) fn stream(&self, _state: State, branch: &NonEmpty) -> Stream {
        match self {
            Self::Acceptance(_) => Stream::Existing(NonEmpty::composed(format!("activation/{branch}"))),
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
        let last = state.last_in(&act.stream);
        match self {
            Self::New(word) if act.stream.as_str().split('/').next() != Some(word) || last.or(act.after).is_some() => {
                Err("it must be a stream of its own")
            }
            Self::Existing(name) if act.stream != *name || act.after != last => Err("it does not continue its stream"),
            _ => Ok(()),
        }
    }
}

impl Act {
    pub(super) fn can_be_continued(&self) -> bool {
        self.stream.as_str().split('/').next() != Some(SOLO)
    }
}
