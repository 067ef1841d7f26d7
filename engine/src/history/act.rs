//! An act: what someone did, where and when.

use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};
use serde::{Deserialize, Serialize};

use super::Body;
use crate::artifact::Time;
use crate::bounded::NonEmpty;
use crate::id::{ActId, Nonce};
use crate::json;
use crate::trust::PublicKey;

/// The version of every kind of act so far.
pub(super) const VERSION: u32 = 1;

/// What an act does. It decides the type of its body, and who must sign it.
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

    /// Reads stored bytes. It refuses a version or a field that it does not know.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let act = Self::of_any_version(bytes);
        let stated = |_| serde_json::from_slice(bytes).map(|Versioned { version }| version);
        if let Ok(version) = act.as_ref().map(|act| act.version).or_else(stated)
            && version != VERSION
        {
            return Err(format!("an act of version {version} needs a newer frontend-observer"));
        }
        act.map_err(|error| format!("it is not an act that this version of frontend-observer knows: {error}"))
    }

    /// In the canonical order the body comes before the kind that gives its type, and no later value has keys. So the
    /// kind is looked up from the end, which spares reading the body twice.
    fn of_any_version(bytes: &[u8]) -> serde_json::Result<Self> {
        let text = str::from_utf8(bytes).map_err(serde_json::Error::custom)?;
        let name = text.rsplit_once(r#""kind":""#).and_then(|(_, rest)| rest.split('"').next());
        let kind =
            Kind::deserialize(IntoDeserializer::<serde_json::Error>::into_deserializer(name.unwrap_or_default()))?;
        let act = match kind {
            Kind::Capture => typed(text, Body::Capture),
            Kind::Check => typed(text, Body::Check),
            Kind::Approve => typed(text, Body::Approve),
            Kind::Acceptance => typed(text, Body::Acceptance),
            Kind::Observe
            | Kind::Compare
            | Kind::ApproveBaseline
            | Kind::SaveChangeContract
            | Kind::EvaluateContract
            | Kind::Import => typed(text, Body::Output),
            Kind::ImportReference | Kind::ApproveReference | Kind::Materialize => typed(text, Body::Reference),
            Kind::Annotate => typed(text, Body::Annotate),
            Kind::Promote => typed(text, Body::Promote),
            Kind::Trust => typed(text, Body::Trust),
            Kind::Start => typed(text, Body::Start),
            Kind::Activate | Kind::Restore | Kind::Attempt | Kind::Review | Kind::Land | Kind::Govern => {
                typed(text, Body::Step)
            }
        }?;
        if act.kind == kind { Ok(act) } else { Err(serde_json::Error::custom("its keys are not in canonical order")) }
    }
}

/// All that can be read of an act from a newer program.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

fn typed<B: DeserializeOwned>(text: &str, as_body: fn(B) -> Body) -> serde_json::Result<Act> {
    let Act { project, kind, version, stream, after, uses, trust, imported, time, actor, clone, branch, git, ci, body } =
        serde_json::from_str(text)?;
    let body = as_body(body);
    Ok(Act { project, kind, version, stream, after, uses, trust, imported, time, actor, clone, branch, git, ci, body })
}
