//! Who may sign, and what must be signed. Both are acts, so each act is judged by what stood before it in the log.

mod rules;

use std::collections::BTreeMap;
use std::ops::Not;

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use serde::{Deserialize, Serialize};
use sha2::Digest as _;

pub(crate) use rules::{admit_trust, authorize, wants_signature};

use crate::bounded::{NonEmpty, is_word, listed};
use crate::history::{Fold, State};
use crate::id::ActId;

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
        let actor = actor.as_str();
        // With a second `<`, a name could show another address than the one that is checked.
        actor.split_once('<').map_or(Some(actor), |(_, rest)| rest.strip_suffix('>'))?.parse().ok()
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

/// An act that changes the signers or the policy.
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
}

impl TrustBody {
    /// One line for a list of acts.
    pub fn summary(&self) -> String {
        match self {
            Self::Add { email, key, role } => format!("add {email} as {role}, {}", key.fingerprint()),
            Self::Revoke { keys } => format!("revoke {}", listed(keys.iter().map(PublicKey::fingerprint))),
            Self::Policy(policy) => format!("policy: {policy}"),
        }
    }
}

/// Whose a key is, and what it may sign.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Signer {
    pub email: Email,
    pub role: Role,
}

/// The signers and the policy at one point of the log.
#[derive(Default, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Trust {
    /// The key of the first trust act, from which all others descend.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<PublicKey>,
    pub signers: BTreeMap<PublicKey, Signer>,
    pub revoked: Vec<PublicKey>,
    pub policy: Policy,
    /// The trust acts, oldest first.
    pub acts: Vec<ActId>,
}

impl Trust {
    /// The trusted keys that have this address and are this key. What is not given does not narrow them.
    pub fn keys_of(&self, email: Option<&Email>, key: Option<&PublicKey>) -> Vec<PublicKey> {
        let named = self.signers.iter().filter(|(own, signer)| {
            key.is_none_or(|key| key == *own) && email.is_none_or(|email| *email == signer.email)
        });
        named.map(|(key, _)| key.clone()).collect()
    }

    fn after(mut self, body: &TrustBody) -> Self {
        match body.clone() {
            TrustBody::Add { email, key, role } => {
                self.root.get_or_insert_with(|| key.clone());
                self.revoked.retain(|other| *other != key);
                self.signers.insert(key, Signer { email, role });
            }
            TrustBody::Revoke { keys } => {
                self.signers.retain(|key, _| !keys.contains(key));
                self.revoked.extend(keys);
            }
            TrustBody::Policy(policy) => self.policy = policy,
        }
        self
    }
}

impl State<'_> {
    /// Before the first trust act, it has no signer and demands nothing.
    pub fn trust(self) -> Trust {
        self.read("trust").unwrap_or_default()
    }
}

impl Fold<'_, '_> {
    pub(crate) fn trust(&mut self, body: &TrustBody) {
        let mut trust = self.state().trust().after(body);
        trust.acts.push(self.id);
        self.put("trust".into(), trust);
    }
}
