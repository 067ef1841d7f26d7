//! From a command to its acts.

use std::collections::BTreeMap;

use super::act::VERSION;
use super::{Act, Body, CaptureBody, Context, KeyValue, Kind, Refusal, State, admit, evolve};
use crate::artifact::Stamp;
use crate::blob::{Blobs, NewBlobs};
use crate::id::{ActId, Digest};
use crate::project::{Alias, SceneName};

/// Admitted acts that enter the log together or not at all, and the blobs that they name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    pub acts: Vec<Act>,
    pub blobs: NewBlobs,
}

/// Makes a decision, act by act. Each act sees the earlier ones. The same state and stamp give the same decision.
pub struct Decider<'a> {
    pub context: &'a Context,
    pub blobs: NewBlobs,
    logged: State<'a>,
    stored: &'a dyn Blobs,
    stamp: &'a Stamp,
    acts: Vec<Act>,
    /// What those acts add to the state.
    fresh: BTreeMap<String, Vec<u8>>,
}

impl<'a> Decider<'a> {
    pub fn new(logged: State<'a>, stored: &'a dyn Blobs, context: &'a Context, stamp: &'a Stamp) -> Self {
        Self { context, blobs: NewBlobs::default(), logged, stored, stamp, acts: Vec::new(), fresh: BTreeMap::new() }
    }

    pub fn state(&self) -> State<'_> {
        State(self)
    }

    /// A stamp for one artifact of the next act.
    pub fn stamp(&self, purpose: &str) -> Stamp {
        self.stamp.derive(&format!("{}/{purpose}", self.acts.len()))
    }

    /// Wraps `body` as the next act of its stream, if it can be admitted.
    pub fn act(&mut self, kind: Kind, body: Body) -> Result<ActId, Refusal> {
        let Context { project, actor, clone, branch, git, ci } = self.context.clone();
        let stream = body.stream(self.state(), &branch).named(&self.stamp("stream").nonce);
        let (after, uses, time) = (self.state().last_in(&stream), body.uses(), self.stamp.time);
        let act =
            Act { project, kind, version: VERSION, after, stream, uses, time, actor, clone, branch, git, ci, body };
        admit(self.state(), &act)?;
        let id = ActId::of(&act.bytes());
        evolve(self, id, &act);
        self.acts.push(act);
        Ok(id)
    }

    pub fn capture(&mut self, body: CaptureBody, replace: bool) -> Result<ActId, Refusal> {
        may_capture(self.state(), &body.alias, body.scenes.keys(), replace)?;
        self.act(Kind::Capture, Body::Capture(body))
    }

    /// Tests that what an act is about to pin is there.
    pub(crate) fn require(&self, digests: impl IntoIterator<Item = Digest>) -> Result<(), Refusal> {
        digests.into_iter().try_for_each(|digest| Blobs::get(self, &digest).map(drop)).map_err(Refusal::Evidence)
    }

    pub fn finish(self) -> Decision {
        Decision { acts: self.acts, blobs: self.blobs }
    }
}

impl KeyValue for Decider<'_> {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.fresh.get(key).cloned().or_else(|| self.logged.0.get(key))
    }

    fn scan(&self, prefix: &str) -> BTreeMap<String, Vec<u8>> {
        self.logged.0.scan(prefix).into_iter().chain(self.fresh.scan(prefix)).collect()
    }

    fn put(&mut self, key: String, value: Vec<u8>) {
        self.fresh.insert(key, value);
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
