//! An act: what someone did, where and when.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Body;
use crate::artifact::Time;
use crate::bounded::NonEmpty;
use crate::id::{ActId, Nonce};
use crate::json;
use crate::trust::PublicKey;

/// The version of every kind of act so far.
pub(super) const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    Capture,
    Check,
    Approve,
    Acceptance,
    Observe,
    Compare,
    ApproveBaseline,
    SaveChangeContract,
    EvaluateContract,
    ImportReference,
    ApproveReference,
    Annotate,
    Promote,
    Materialize,
    Start,
    Activate,
    Restore,
    Attempt,
    Review,
    Land,
    Govern,
    Trust,
    /// A folder of another tool, which is only kept.
    Import,
}

display_as_json!(Kind);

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

impl Act {
    /// The bytes that the log stores, and that the id and a signature cover.
    pub fn bytes(&self) -> Vec<u8> {
        json::canonical(self)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let unreadable = |error| format!("it is not an act that this version of frontend-observer knows: {error}");
        let Act::<&RawValue> {
            project,
            kind,
            version,
            stream,
            after,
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
        } = serde_json::from_slice(bytes).map_err(unreadable)?;
        if version != VERSION {
            return Err(format!("version {version} of `{kind}` needs a newer frontend-observer"));
        }
        let body = Body::parse(kind, body.get()).map_err(unreadable)?;
        Ok(Self {
            project,
            kind,
            version,
            stream,
            after,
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
        })
    }
}
