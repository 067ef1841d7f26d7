//! What all manifests share.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::bounded::{Invalid, NonEmpty};
use crate::model::id::Nonce;

/// The file that describes an artifact.
pub const MANIFEST: &str = "manifest.json";
/// The picture of an observation's viewport.
pub const SCREENSHOT: &str = "screenshot.png";

/// The time and randomness that the caller lends to one new artifact or act.
#[derive(Clone, Debug)]
pub struct Stamp {
    pub time: Time,
    pub nonce: Nonce,
}

impl Stamp {
    /// A stamp of the same moment for another artifact.
    pub(crate) fn derive(&self, purpose: &str) -> Self {
        Self { time: self.time, nonce: self.nonce.derive(purpose) }
    }
}

/// A UTC time in whole milliseconds, written like `2026-01-31T09:00:00.000Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Time(i64);

inline_schema!(Time, |_| { "type": "string", "format": "date-time", "$comment": Time::EXPECTED });

impl Time {
    const EXPECTED: &str = "a time like 2026-01-31T09:00:00Z";

    /// For lists: `2026-01-31T09:00:00Z`.
    pub fn to_second(self) -> String {
        format!("{:.19}Z", self.to_string())
    }

    /// Milliseconds since 1970.
    pub fn unix_ms(self) -> i64 {
        self.0
    }
}

impl From<jiff::Timestamp> for Time {
    fn from(timestamp: jiff::Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }
}

impl TryFrom<String> for Time {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let timestamp: jiff::Timestamp = text.parse().map_err(|_| Invalid::text(&text, Self::EXPECTED))?;
        Ok(timestamp.into())
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        time.to_string()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", jiff::Timestamp::from_millisecond(self.0).map_err(|_| fmt::Error)?)
    }
}

/// The program that wrote a manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Producer {
    pub name: NonEmpty,
    pub version: NonEmpty,
}

impl Producer {
    /// Readers of these formats demand this name, so only the version says who we are.
    pub fn current() -> Self {
        Self {
            name: NonEmpty::composed("my-frontend-observer"),
            version: NonEmpty::composed(concat!("frontend-observer/", env!("CARGO_PKG_VERSION"))),
        }
    }
}

/// A pointer into a manifest, such as `targetEvidence.nav.geometry`. It is carried, never resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EvidenceRef {
    pub path: NonEmpty,
}

impl EvidenceRef {
    pub(crate) fn target(name: &impl fmt::Display, field: &str) -> Self {
        Self::at(format!("targetEvidence.{name}.{field}"))
    }

    pub(crate) fn at(path: impl Into<String>) -> Self {
        Self { path: NonEmpty::composed(path) }
    }
}

/// The schema of a comparison, contract or evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum SchemaVersion {
    /// Readable by my-frontend-observer.
    #[serde(rename = "1.0.0")]
    Original,
    /// Uses something that only frontend-observer knows.
    #[serde(rename = "1.1.0")]
    Extended,
}

impl SchemaVersion {
    pub(crate) fn extended_if(uses_an_addition: bool) -> Self {
        if uses_an_addition { Self::Extended } else { Self::Original }
    }
}
