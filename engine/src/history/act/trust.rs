//! What the acts about signers and policy say.

use std::collections::BTreeSet;
use std::ops::Not;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use serde::{Deserialize, Serialize};
use sha2::Digest as _;

use super::kind::Kind;
use crate::model::bounded::{NonEmpty, Text, counted, is_word, listed, quoted};
use crate::model::id::Digest;

/// The one stream of all trust acts.
pub const STREAM: &str = "trust";

text_type!(
    /// A signer's key, as its algorithm and its data in base 64.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    PublicKey,
    "an OpenSSH public key without a comment",
    |text| text
        .split_once(' ')
        .is_some_and(|(algorithm, data)| is_word(algorithm, 64, "-@.") && BASE64_STANDARD.decode(data).is_ok())
);

impl PublicKey {
    /// As `ssh-keygen -l` shows it.
    pub fn fingerprint(&self) -> String {
        let data = BASE64_STANDARD.decode(self.0.rsplit(' ').next().unwrap_or_default()).unwrap_or_default();
        format!("SHA256:{}", BASE64_STANDARD_NO_PAD.encode(sha2::Sha256::digest(data)))
    }
}

text_type!(
    /// What ties an act's actor to a signer. Case plays no part.
    Email, "an address like name@example.com", |text| text.len() <= 254
    && text.contains('@')
    && !text.contains(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c)));

ignoring_case!(Email);

impl Email {
    /// That of an actor who is written `Name <email>`, or as an address alone.
    pub(crate) fn of(actor: &NonEmpty) -> Option<Self> {
        let address = match actor.as_str().split_once('<') {
            // With a second `<`, a name could show another address than the one that is checked.
            Some((_, rest)) => rest.strip_suffix('>')?,
            None => actor.as_str(),
        };
        address.parse().ok()
    }
}

/// Each includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Author,
    Approver,
    Admin,
}

display_as_json!(Role);

/// What a project demands of the acts that follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Policy {
    #[serde(skip_serializing_if = "Not::not")]
    pub require_signed: bool,
    /// It implies `require_signed`.
    #[serde(skip_serializing_if = "Not::not")]
    pub separate_reviewer: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub require_change: bool,
}

impl Policy {
    /// Whether decisions, and all acts on a change, must be signed.
    pub fn demands_signatures(self) -> bool {
        self.require_signed || self.separate_reviewer
    }

    /// Whether it keeps anyone from making a page the baseline.
    pub fn demands_review(self) -> bool {
        self != Self::default()
    }
}

impl std::fmt::Display for Policy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let all = [
            (self.demands_signatures(), "require-signed"),
            (self.separate_reviewer, "separate-reviewer"),
            (self.require_change, "require-change"),
        ];
        let set = listed(all.into_iter().filter(|(on, _)| *on).map(|(_, name)| name));
        f.write_str(if set.is_empty() { "none" } else { &set })
    }
}

/// An act of an admin: it changes the signers or the policy, or withdraws evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum TrustBody {
    /// For a key that is trusted already, it replaces the address and the role.
    Add {
        email: Email,
        key: PublicKey,
        role: Role,
    },
    /// What they signed earlier in the log stands.
    Revoke {
        keys: Vec<PublicKey>,
    },
    Policy(Policy),
    /// The acts that pin these blobs stand without them.
    Redact {
        blobs: BTreeSet<Digest>,
        reason: Text<1, 10_000>,
    },
}

impl TrustBody {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Add { .. } | Self::Revoke { .. } | Self::Policy(_) => Kind::Trust,
            Self::Redact { .. } => Kind::Redact,
        }
    }

    /// One line for a list of acts.
    pub fn summary(&self) -> String {
        match self {
            Self::Add { email, key, role } => format!("add {email} as {role}, {}", key.fingerprint()),
            Self::Revoke { keys } => format!("revoke {}", listed(keys.iter().map(PublicKey::fingerprint))),
            Self::Policy(policy) => format!("policy: {policy}"),
            Self::Redact { blobs, reason } => {
                format!("withdraw {} {}", counted(blobs.len(), "blob"), quoted(reason.as_str()))
            }
        }
    }
}
