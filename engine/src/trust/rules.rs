//! Whether an act's signer may do what it does.

use super::{Email, PublicKey, Role, Trust, TrustBody};
use crate::change::{Deed, Move, StepBody, Verdict};
use crate::history::{Act, Body, Kind, Refusal, Rule, State};

pub(crate) fn admit_trust(trust: Trust, body: &TrustBody) -> Result<(), Refusal> {
    let refuse = |fact: &str| Err(Rule::TrustInvalid.because(fact));
    match body {
        TrustBody::Revoke { keys } if keys.is_empty() || keys.iter().any(|key| !trust.signers.contains_key(key)) => {
            refuse("no such key is trusted")
        }
        _ if trust.after(body).signers.values().any(|signer| signer.role == Role::Admin) => Ok(()),
        _ => refuse("no admin would be left; first add your own key with `trust add EMAIL --key FILE --role admin`"),
    }
}

/// The least role that the policy demands of an act's signer, and the rule that demands it.
fn needed(state: State, trust: &Trust, kind: Kind, body: &Body) -> Option<(Role, Rule)> {
    let role = match body {
        Body::Trust(_) => return Some((Role::Admin, Rule::RoleRequired)),
        Body::Approve(approval) if trust.policy.require_change && approval.change.is_none() => {
            if approval.scenes.keys().chain(&approval.retired).any(|scene| state.was_approved(scene)) {
                return Some((Role::Admin, Rule::ChangeRequired));
            }
            Role::Approver
        }
        _ if body.decides(kind) => Role::Approver,
        Body::Start(_) | Body::Step(_) => Role::Author,
        _ => return None,
    };
    trust.policy.demands_signatures().then_some((role, Rule::RoleRequired))
}

/// Whether to sign an act with the key at hand. A key that the project does not know is used only to say so.
pub(crate) fn wants_signature(
    state: State,
    (kind, body): (Kind, &Body),
    key: Option<&PublicKey>,
    only_if_needed: bool,
) -> bool {
    let trust = state.trust();
    let is_welcome = key.is_none_or(|key| trust.root.is_none() || trust.signers.contains_key(key));
    let is_routine = only_if_needed || matches!(kind, Kind::Check | Kind::Acceptance);
    needed(state, &trust, kind, body).is_some() || (is_welcome && !is_routine)
}

/// `key` made a valid signature of the act.
pub(crate) fn authorize(state: State, act: &Act, key: Option<&PublicKey>) -> Result<(), Refusal> {
    let before = state.trust();
    if act.trust.is_some_and(|known| !before.acts.contains(&known)) {
        return Err(Rule::TrustRewritten.because("it was made after a trust act that is not in the log before it"));
    }
    let need = needed(state, &before, act.kind, &act.body);
    // The first trust act vouches for itself.
    let trust = match &act.body {
        Body::Trust(body) if before.root.is_none() => before.after(body),
        _ => before,
    };
    let replaces_baseline =
        || Rule::ChangeRequired.because("by policy, only a landed change or an admin may replace a baseline");
    let key = match (key, need) {
        (Some(key), _) if trust.root.is_some() => key,
        (_, None) => return Ok(()),
        (_, Some((_, Rule::ChangeRequired))) => return Err(replaces_baseline()),
        (_, Some((role, _))) => {
            return Err(
                Rule::SignatureRequired.because(format!("`{}` must be signed with the key of an {role}", act.kind))
            );
        }
    };
    let Some(signer) = trust.signers.get(key) else {
        let standing =
            if trust.revoked.contains(key) { "has been revoked" } else { "is not among the project's signers" };
        return Err(Rule::UntrustedSigner.because(format!("the key {} {standing}", key.fingerprint())));
    };
    if Email::of(&act.actor).as_ref() != Some(&signer.email) {
        return Err(
            Rule::ActorMismatch.because(format!("the actor is {}, but the key is that of {}", act.actor, signer.email))
        );
    }
    match need.filter(|(role, _)| signer.role < *role) {
        Some((_, Rule::ChangeRequired)) => return Err(replaces_baseline()),
        Some((role, rule)) => {
            return Err(
                rule.because(format!("`{}` needs an {role}, and {} is an {}", act.kind, signer.email, signer.role))
            );
        }
        None => {}
    }
    let Body::Step(StepBody { change, step: Move::Review { decision: Verdict::Accepted, .. }, .. }) = &act.body else {
        return Ok(());
    };
    let Some(change) = state.change(*change).filter(|_| trust.policy.separate_reviewer) else { return Ok(()) };
    let is_theirs =
        |deed: &Deed| deed.signer.as_ref() == Some(key) || Email::of(&deed.actor).as_ref() == Some(&signer.email);
    if is_theirs(&change.started) || change.attempts.last().is_some_and(|attempt| is_theirs(&attempt.by)) {
        return Err(Rule::SeparateReviewer.because(format!(
            "{} started this change or recorded its attempt, and so cannot accept it",
            signer.email
        )));
    }
    Ok(())
}
