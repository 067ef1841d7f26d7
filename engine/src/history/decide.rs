//! From a command to its act.

use super::act::VERSION;
use super::admit::SOLO_STREAM;
use super::{Act, Body, CaptureBody, Context, Kind, Refusal, State, admit};
use crate::artifact::Stamp;
use crate::blob::NewBlobs;
use crate::bounded::NonEmpty;
use crate::project::{Alias, SceneName};

/// An admitted act, and what goes with it. The same state and stamp always give the same decision.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub act: Act,
    pub blobs: NewBlobs,
    /// What the actor should know.
    pub notes: Vec<String>,
}

/// Wraps `body` as the next act of its stream, if it can be admitted.
pub fn decide(state: State, context: &Context, kind: Kind, body: Body, stamp: &Stamp) -> Result<Decision, Refusal> {
    let Context { project, actor, clone, branch, git, ci } = context.clone();
    let shared = body.shared_stream(&branch);
    let act = Act {
        project,
        kind,
        version: VERSION,
        after: shared.as_ref().and_then(|stream| state.last_in(stream)),
        stream: shared.unwrap_or_else(|| NonEmpty::composed(format!("{SOLO_STREAM}{}", stamp.nonce))),
        uses: body.uses(),
        time: stamp.time,
        actor,
        clone,
        branch,
        git,
        ci,
        body,
    };
    admit(state, &act)?;
    Ok(Decision { act, blobs: NewBlobs::default(), notes: Vec::new() })
}

/// Guards against replacing a capture by accident. It is no rule of the log: two clones may use one alias.
pub fn may_capture<'a>(
    state: State,
    alias: &Alias,
    mut scenes: impl Iterator<Item = &'a SceneName>,
    replace: bool,
) -> Result<(), Refusal> {
    let taken = state.alias(alias);
    if alias.is_current() {
        Err(Refusal::AliasReserved)
    } else if !replace && scenes.any(|scene| taken.contains_key(scene)) {
        Err(Refusal::AliasExists(alias.clone()))
    } else {
        Ok(())
    }
}

pub fn decide_capture(
    state: State,
    context: &Context,
    body: CaptureBody,
    replace: bool,
    stamp: &Stamp,
) -> Result<Decision, Refusal> {
    may_capture(state, &body.alias, body.scenes.keys(), replace)?;
    decide(state, context, Kind::Capture, Body::Capture(body), stamp)
}
