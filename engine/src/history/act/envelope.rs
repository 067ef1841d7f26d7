//! An act: what someone did, where and when.

use serde::{Deserialize, Serialize};

use super::body::Body;
use super::kind::Kind;
use crate::model::artifact::Time;
use crate::model::bounded::NonEmpty;
use crate::model::id::{ActId, Nonce};
use crate::model::json;

/// The version of every kind of act so far.
pub(crate) const VERSION: u32 = 1;

/// The first word of the stream of an act that can have no successor.
pub(crate) const SOLO_STREAM: &str = "act";

/// An act does not know its position, so it keeps its id and signature in any chain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Act<B = Body> {
    pub project: Nonce,
    pub kind: Kind,
    pub version: u32,
    pub stream: NonEmpty,
    /// The previous act of the stream.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<ActId>,
    /// The other acts that it rests on.
    pub uses: Vec<ActId>,
    /// The newest trust act that it knew of. A log that is rebuilt without that one then shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trust: Option<ActId>,
    /// Whether another tool did it, and this one only found the result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
    pub time: Time,
    pub actor: NonEmpty,
    pub clone: Nonce,
    pub branch: NonEmpty,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Git>,
    /// The address or id of the CI run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci: Option<NonEmpty>,
    pub body: B,
}

/// The state of the working tree when an act was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Git {
    pub commit: NonEmpty,
    /// Whether the working tree differed from the commit.
    pub dirty: bool,
}

impl std::fmt::Display for Git {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.12}{}", self.commit, if self.dirty { " with uncommitted changes" } else { "" })
    }
}

impl Act {
    /// The bytes that the log stores, and that the id and a signature cover.
    pub fn bytes(&self) -> Vec<u8> {
        json::canonical(self)
    }

    /// The first word of its stream's name.
    pub(crate) fn stream_word(&self) -> &str {
        self.stream.as_str().split('/').next().unwrap_or_default()
    }

    pub(crate) fn can_be_continued(&self) -> bool {
        self.stream_word() != SOLO_STREAM
    }
}

impl<B> Act<B> {
    /// Rust's `..self` cannot change a type parameter, so each field is moved by name.
    pub(super) fn map_body(self, wrap: fn(B) -> Body) -> Act {
        Act {
            project: self.project,
            kind: self.kind,
            version: self.version,
            stream: self.stream,
            after: self.after,
            uses: self.uses,
            trust: self.trust,
            imported: self.imported,
            time: self.time,
            actor: self.actor,
            clone: self.clone,
            branch: self.branch,
            git: self.git,
            ci: self.ci,
            body: wrap(self.body),
        }
    }
}
