//! All that has happened to one change, and the stage that follows from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::history::act::{Coordination, Git, Governance, Message, PublicKey, Verdict};
use crate::model::artifact::Time;
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, Digest};
use crate::model::name::{SceneName, Title};
use crate::model::status::Status;

/// After this many, a change can only be decided, abandoned or rebased.
pub const MAX_ATTEMPTS: usize = 20;

/// Who did one thing, where and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Deed {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub branch: NonEmpty,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Git>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signer: Option<PublicKey>,
}

/// All that has happened to a request since it was frozen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Change {
    /// Its start. That act's id is the change's.
    pub started: Deed,
    pub title: Title,
    pub stream: NonEmpty,
    /// Its latest act.
    pub revision: ActId,
    /// Oldest first.
    pub attempts: Vec<Attempt>,
    /// Oldest first.
    pub reviews: Vec<Review>,
    pub activations: Vec<Deed>,
    pub restorations: Vec<Deed>,
    pub governance: Vec<Governance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Landing>,
    /// The change that last repeated its request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rebased_as: Option<ActId>,
    /// The change that took its place, with an altered request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amended_as: Option<ActId>,
}

/// A check of every scene that was put up for review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Attempt {
    pub by: Deed,
    pub status: Status,
    pub statuses: BTreeMap<SceneName, Status>,
    pub report: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coordination: Option<Coordination>,
}

/// A person's decision, and the attempt that it is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Review {
    pub by: Deed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<ActId>,
    pub decision: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<Message>,
}

/// The act that made a change's accepted captures the baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Landing {
    pub by: Deed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ActId>,
}

/// It follows from the acts, and is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Initial,
    ReviewRequired,
    CorrectionRequested,
    Accepted,
    Abandoned,
    Landed,
}

display_as_json!(Stage);

impl Change {
    /// That of the act that started it.
    pub fn id(&self) -> ActId {
        self.started.act
    }

    /// The act of its latest attempt.
    pub fn last_attempt(&self) -> Option<ActId> {
        self.attempts.last().map(|attempt| attempt.by.act)
    }

    /// The latest decision, unless an attempt has followed it.
    pub fn review(&self) -> Option<&Review> {
        self.reviews.last().filter(|review| review.attempt == self.last_attempt())
    }

    /// Whether its captures have become the baseline, by landing or by a separate approval.
    pub fn is_finished(&self) -> bool {
        self.landing.is_some() || self.governance.contains(&Governance::BaselineApproval)
    }

    /// Where its latest attempt, review or landing has left it.
    pub fn stage(&self) -> Stage {
        if self.landing.is_some() {
            return Stage::Landed;
        }
        match self.review().map(|review| review.decision) {
            Some(Verdict::Accepted) => Stage::Accepted,
            Some(Verdict::Abandoned) => Stage::Abandoned,
            Some(Verdict::CorrectionRequested) => Stage::CorrectionRequested,
            None if self.attempts.is_empty() => Stage::Initial,
            None => Stage::ReviewRequired,
        }
    }

    /// The scenes of each attempt in turn.
    pub(crate) fn attempted_scenes(&self) -> impl Iterator<Item = &SceneName> {
        self.attempts.iter().flat_map(|attempt| attempt.statuses.keys())
    }
}
