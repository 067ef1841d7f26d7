//! Digests and ids.

use std::fmt;
use std::str::FromStr;

use const_hex::encode as hex;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use sha2::Digest as _;

use crate::model::bounded::{Invalid, is_word};
use crate::model::json;

/// It has no branch for each digit, which random digits would make slow.
fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().fold(true, |all, c| all & matches!(c, b'0'..=b'9' | b'a'..=b'f'))
}

fn unhex(text: &str) -> Result<[u8; 32], Invalid> {
    match const_hex::decode_to_array(text) {
        Ok(bytes) if is_hex(text, 64) => Ok(bytes),
        _ => Err(Invalid::text(text, "64 lower-case hex digits")),
    }
}

/// Reads a digest without copying its text. They are half of the strings in a log.
struct InPlace;

impl Visitor<'_> for InPlace {
    type Value = [u8; 32];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        unhex(text).map_err(E::custom)
    }
}

macro_rules! blake3_type {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[serde(into = "String")]
        pub struct $name(pub [u8; 32]);

        inline_schema!($name, |_| { "type": "string", "pattern": "^[0-9a-f]{64}$" });

        impl $name {
            /// Hashes these bytes.
            pub fn of(bytes: &[u8]) -> Self {
                Self(blake3::hash(bytes).into())
            }

            /// The first 12 digits: enough for people and for `show`.
            pub fn short(&self) -> String {
                hex(&self.0[..6])
            }

            /// The first 64 bits: enough to count with, but not to prove with.
            pub fn prefix(&self) -> u64 {
                u64::from_le_bytes(std::array::from_fn(|at| self.0[at]))
            }
        }

        impl FromStr for $name {
            type Err = Invalid;

            fn from_str(text: &str) -> Result<Self, Invalid> {
                unhex(text).map(Self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(InPlace).map(Self)
            }
        }

        impl From<$name> for String {
            fn from(digest: $name) -> Self {
                digest.to_string()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(const_hex::Buffer::<32>::new().format(&self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

blake3_type!(
    /// The BLAKE3 of a blob's content.
    Digest
);
blake3_type!(
    /// The BLAKE3 of an act's canonical bytes.
    ActId
);

text_type!(
    /// 128 random bits. They name projects, clones and streams, and end instance ids.
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    Nonce,
    "32 lower-case hex digits",
    |text| is_hex(text, 32)
);

impl From<[u8; 16]> for Nonce {
    fn from(bytes: [u8; 16]) -> Self {
        Self(hex(bytes))
    }
}

impl Nonce {
    /// Another nonce, as random as this one and different for each `purpose`.
    pub(crate) fn derive(&self, purpose: &str) -> Self {
        Self(hex(&Digest::of(format!("{self}/{purpose}").as_bytes()).0[..16]))
    }
}

text_type!(
    /// The id of an artifact, which is also the name of its folder.
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    ArtifactId,
    "1 to 128 letters, digits, `.`, `_` or `-`, starting with a letter or digit",
    |text| is_word(text, 128, "._-") && text.starts_with(|c: char| c.is_ascii_alphanumeric())
);

impl ArtifactId {
    /// A request id: the SHA-256 of what was asked, in canonical JSON.
    pub fn of_request(request: &impl Serialize) -> Self {
        Self(Sha256::of(&json::canonical(request)).0)
    }

    /// The first digits of its random part. Those of the request are the same in an import and its approval.
    pub fn short(&self) -> &str {
        self.0.rsplit_once('-').filter(|(_, nonce)| is_hex(nonce, 32)).map_or(&self.0, |(_, nonce)| &nonce[..12])
    }

    /// Whether `typed` is the start of it or of its random part.
    pub(crate) fn answers_to(&self, typed: &str) -> bool {
        typed.len() >= 4
            && (self.0.starts_with(typed) || self.0.rsplit('-').take(1).any(|nonce| nonce.starts_with(typed)))
    }

    /// The id of one execution of this request.
    pub fn instance(&self, nonce: &Nonce) -> Self {
        Self(format!("{self}-{nonce}"))
    }
}

text_type!(
    /// How manifests name the content of a file beside them.
    #[derive(PartialEq, Eq)]
    Sha256,
    "64 lower-case hex digits",
    |text| is_hex(text, 64)
);

impl Sha256 {
    /// Hashes a file's content.
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex(sha2::Sha256::digest(bytes)))
    }
}
