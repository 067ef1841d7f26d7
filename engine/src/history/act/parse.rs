//! Reading an act from its stored bytes.

use serde::Deserialize;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};

use super::body::Body;
use super::envelope::{Act, VERSION};
use super::kind::Kind;

impl Act {
    /// Reads stored bytes. It refuses a version or a field that it does not know.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let parsed = parse_any_version(bytes);
        let version = match &parsed {
            Ok(act) => Some(act.version),
            Err(_) => stated_version(bytes),
        };
        if let Some(version) = version
            && version != VERSION
        {
            return Err(format!("an act of version {version} needs a newer frontend-observer"));
        }
        parsed.map_err(|error| format!("it is not an act that this version of frontend-observer knows: {error}"))
    }
}

/// All that can be read of an act from a newer program.
fn stated_version(bytes: &[u8]) -> Option<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    serde_json::from_slice::<Versioned>(bytes).ok().map(|act| act.version)
}

fn parse_any_version(bytes: &[u8]) -> serde_json::Result<Act> {
    let text = str::from_utf8(bytes).map_err(serde_json::Error::custom)?;
    let kind = stated_kind(text)?;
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
        Kind::Trust | Kind::Redact => typed(text, Body::Trust),
        Kind::Start => typed(text, Body::Start),
        Kind::Activate | Kind::Restore | Kind::Attempt | Kind::Review | Kind::Land | Kind::Govern => {
            typed(text, Body::Step)
        }
    }?;
    if act.kind != kind {
        return Err(serde_json::Error::custom("its keys are not in canonical order"));
    }
    Ok(act)
}

/// In the canonical order the body comes before the kind that gives its type, and no later value has keys. So the
/// kind is looked up from the end, which spares reading the body twice.
fn stated_kind(text: &str) -> serde_json::Result<Kind> {
    let name = text.rsplit_once(r#""kind":""#).and_then(|(_, rest)| rest.split('"').next());
    Kind::deserialize(name.unwrap_or_default().into_deserializer())
}

fn typed<B: DeserializeOwned>(text: &str, wrap: fn(B) -> Body) -> serde_json::Result<Act> {
    Ok(serde_json::from_str::<Act<B>>(text)?.map_body(wrap))
}
