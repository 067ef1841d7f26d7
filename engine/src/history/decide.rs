//! From a command to its acts.

use super::act::VERSION;
use super::overlay::Overlay;
use super::{Act, Body, CaptureBody, Context, Kind, Projections, Refusal, Rule, State, admit, evolve};
use crate::artifact::Stamp;
use crate::blob::{Blobs, NewBlobs};
use crate::id::{ActId, Digest};
use crate::project::{Alias, SceneName};
use crate::trust::{PublicKey, wants_signature};

/// Admitted acts that enter the log together or not at all, and the blobs that they name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    /// Each with the key that must sign it.
    pub acts: Vec<(Act, Option<PublicKey>)>,
    pub blobs: NewBlobs,
}

/// Makes a decision, act by act. Each act sees the earlier ones. The same state and stamp give the same decision.
pub struct Decider<'a> {
    pub context: &'a Context,
    pub blobs: NewBlobs,
    /// While it is set, acts are signed only if policy demands it. A signed act that uses them covers them.
    pub(crate) preparing: bool,
    imported: bool,
    projections: Projections<Overlay<'a>>,
    stored: &'a dyn Blobs,
    stamp: &'a Stamp,
    acts: Vec<(Act, Option<PublicKey>)>,
}

impl<'a> Decider<'a> {
    /// Nothing that it does reaches `logged` or `stored`.
    pub fn new(logged: State<'a>, stored: &'a dyn Blobs, context: &'a Context, stamp: &'a Stamp) -> Self {
        let (blobs, projections) = (NewBlobs::default(), Overlay::on(logged));
        Self { context, blobs, preparing: false, imported: false, projections, stored, stamp, acts: Vec::new() }
    }

    /// The log's state, with the acts decided so far on top.
    pub fn state(&self) -> State<'_> {
        self.projections.state()
    }

    /// Marks the acts that follow as done by another tool.
    pub fn mark_imported(&mut self) {
        self.imported = true;
    }

    /// A stamp for one artifact of the next act.
    pub(crate) fn stamp(&self, purpose: &str) -> Stamp {
        self.stamp.derive(&format!("{}/{purpose}", self.acts.len()))
    }

    /// Wraps `body` as the next act of its stream, if it can be admitted.
    pub fn act(&mut self, kind: Kind, body: Body) -> Result<ActId, Refusal> {
        let Context { project, actor, clone, branch, git, ci, key } = self.context.clone();
        let (state, imported, time) = (self.state(), self.imported, self.stamp.time);
        let stream = body.stream(state, &branch).named(&self.stamp("stream").nonce);
        let key =
            key.filter(|key| wants_signature(state, (kind, &body), key.as_ref().ok(), self.preparing || imported));
        let key = key.transpose().map_err(|problem| Rule::SigningFailed.because(problem))?;
        let (after, uses, trust) =
            (state.last_in(&stream), body.uses(), state.trust().acts.pop().filter(|_| key.is_some()));
        let act = Act {
            project,
            kind,
            version: VERSION,
            after,
            stream,
            uses,
            trust,
            imported,
            time,
            actor,
            clone,
            branch,
            git,
            ci,
            body,
        };
        admit(state, &act, key.as_ref())?;
        let id = ActId::of(&act.bytes());
        evolve(&mut self.projections, id, &act, key.as_ref());
        self.acts.push((act, key));
        Ok(id)
    }

    /// Points an alias at these captures. Without `replace`, it refuses to move one.
    pub fn capture(&mut self, body: CaptureBody, replace: bool) -> Result<ActId, Refusal> {
        may_capture(self.state(), &body.alias, body.scenes.keys(), replace)?;
        self.act(Kind::Capture, Body::Capture(body))
    }

    /// Tests that what an act is about to pin is there.
    pub(crate) fn require(&self, digests: impl IntoIterator<Item = Digest>) -> Result<(), Refusal> {
        digests.into_iter().try_for_each(|digest| Blobs::get(self, &digest).map(drop)).map_err(Refusal::Evidence)
    }

    /// The acts and blobs, for the caller to store.
    pub fn finish(self) -> Decision {
        Decision { acts: self.acts, blobs: self.blobs }
    }
}

impl Blobs for Decider<'_> {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        self.blobs.get(digest).or_else(|_| self.stored.get(digest))
    }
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
