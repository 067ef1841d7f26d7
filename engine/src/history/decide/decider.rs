//! The decider, which wraps bodies as acts and admits them one by one.

use crate::history::act::{Act, Body, Git, Kind, PublicKey, VERSION};
use crate::history::admit::admit;
use crate::history::evolve::evolve;
use crate::history::refusal::Refusal;
use crate::history::state::{Overlay, Projections, State};
use crate::history::stream::Stream;
use crate::history::trust::wants_signature;
use crate::model::artifact::{Stamp, Time};
use crate::model::blob::{Blobs, NewBlobs};
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, Digest, Nonce};
use crate::model::status::Rule;

/// Who is acting, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Context {
    pub project: Nonce,
    pub actor: NonEmpty,
    pub clone: Nonce,
    pub branch: NonEmpty,
    pub git: Option<Git>,
    pub ci: Option<NonEmpty>,
    /// The key at hand for signing, or why it cannot be used.
    pub key: Option<Result<PublicKey, String>>,
}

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
    pub(super) preparing: bool,
    imported: bool,
    projections: Projections<Overlay<'a>>,
    stored: &'a dyn Blobs,
    stamp: &'a Stamp,
    acts: Vec<(Act, Option<PublicKey>)>,
}

impl<'a> Decider<'a> {
    /// Nothing that it does reaches `logged` or `stored`.
    pub fn new(logged: State<'a>, stored: &'a dyn Blobs, context: &'a Context, stamp: &'a Stamp) -> Self {
        Self {
            context,
            blobs: NewBlobs::default(),
            preparing: false,
            imported: false,
            projections: Overlay::on(logged),
            stored,
            stamp,
            acts: Vec::new(),
        }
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
    pub(super) fn stamp(&self, purpose: &str) -> Stamp {
        self.stamp.derive(&format!("{}/{purpose}", self.acts.len()))
    }

    /// Wraps `body` as the next act of its stream, if it can be admitted.
    pub fn act(&mut self, kind: Kind, body: Body) -> Result<ActId, Refusal> {
        let state = self.state();
        let context = self.context;
        let stream = Stream::of(&body, state, &context.branch).named(&self.stamp("stream").nonce);
        let key = self.signing_key(kind, &body)?;
        let act = Act {
            project: context.project.clone(),
            kind,
            version: VERSION,
            after: state.last_in(&stream),
            stream,
            uses: body.uses(),
            trust: if key.is_some() { state.trust().acts.last().copied() } else { None },
            imported: self.imported,
            time: self.time(),
            actor: context.actor.clone(),
            clone: context.clone.clone(),
            branch: context.branch.clone(),
            git: context.git.clone(),
            ci: context.ci.clone(),
            body,
        };
        admit(state, &act, key.as_ref())?;
        let id = ActId::of(&act.bytes());
        evolve(&mut self.projections, id, &act, key.as_ref());
        self.acts.push((act, key));
        Ok(id)
    }

    /// The key at hand, if this act is to be signed. One that cannot be used matters only then.
    fn signing_key(&self, kind: Kind, body: &Body) -> Result<Option<PublicKey>, Refusal> {
        let Some(key) = &self.context.key else { return Ok(None) };
        let only_if_needed = self.preparing || self.imported;
        if !wants_signature(self.state(), kind, body, key.as_ref().ok(), only_if_needed) {
            return Ok(None);
        }
        match key {
            Ok(key) => Ok(Some(key.clone())),
            Err(problem) => Err(Rule::SigningFailed.because(problem)),
        }
    }

    /// The time of all its acts.
    pub(super) fn time(&self) -> Time {
        self.stamp.time
    }

    /// Tests that what an act is about to pin is there.
    pub(super) fn require(&self, digests: impl IntoIterator<Item = Digest>) -> Result<(), Refusal> {
        for digest in digests {
            Blobs::get(self, &digest).map_err(Refusal::Evidence)?;
        }
        Ok(())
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
