//! Which changes of the signers and the policy may enter the log.

use crate::history::act::{Role, TrustBody};
use crate::history::refusal::Refusal;
use crate::history::state::Trust;
use crate::model::status::Rule;

pub(crate) fn admit_trust(trust: Trust, body: &TrustBody) -> Result<(), Refusal> {
    if let TrustBody::Revoke { keys } = body
        && (keys.is_empty() || keys.iter().any(|key| !trust.signers.contains_key(key)))
    {
        return Err(Rule::TrustInvalid.because("no such key is trusted"));
    }
    if matches!(body, TrustBody::Redact { .. }) && trust.root.is_none() {
        let fact = "only an admin may withdraw evidence, and there is none; first add your own key with \
                    `trust add EMAIL --key FILE --role admin`";
        return Err(Rule::TrustInvalid.because(fact));
    }
    if !trust.after(body).signers.values().any(|signer| signer.role == Role::Admin) {
        let fact = "no admin would be left; first add your own key with `trust add EMAIL --key FILE --role admin`";
        return Err(Rule::TrustInvalid.because(fact));
    }
    Ok(())
}
