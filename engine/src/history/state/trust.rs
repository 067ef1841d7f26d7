//! The signers and the policy.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fold::Fold;
use super::reader::State;
use crate::history::act::{Email, Kind, Policy, PublicKey, Role, TrustBody};
use crate::model::id::ActId;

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
    /// The newest of those that changed the signers or the policy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_change: Option<ActId>,
}

impl Trust {
    /// The trusted keys that have this address and are this key. What is not given does not narrow them.
    pub fn keys_of(&self, email: Option<&Email>, key: Option<&PublicKey>) -> Vec<PublicKey> {
        let named = self.signers.iter().filter(|(own, signer)| {
            key.is_none_or(|key| key == *own) && email.is_none_or(|email| *email == signer.email)
        });
        named.map(|(key, _)| key.clone()).collect()
    }

    /// The signers and the policy once this act has been done.
    pub(crate) fn after(mut self, body: &TrustBody) -> Self {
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
            TrustBody::Redact { .. } => {}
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
        if body.kind() == Kind::Trust {
            trust.last_change = Some(self.id);
        }
        self.put("trust".into(), trust);
    }
}
