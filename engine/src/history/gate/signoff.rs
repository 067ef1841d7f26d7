//! Whether one approval meets the policy as it is today, whatever it was when the approval was made.

use crate::history::act::{Email, PublicKey, Role};
use crate::history::state::{Change, Deed, Signoff, State, Trust};
use crate::history::trust::is_own_work;

/// Whether the base has an approval already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Age {
    /// It stands if its signers have been revoked since.
    Merged,
    /// Its signers must be trusted now, since whoever can write the remote can move an act before a revocation.
    New,
}

/// `is_first` says that it gives a scene its first baseline, and that the scene is no addition to the base. The error completes a sentence about the approval.
pub(super) fn meets_policy(state: State, signoff: &Signoff, age: Age, is_first: bool) -> Result<(), String> {
    let trust = state.trust();
    let policy = trust.policy;
    let role_today = role_of(&trust, signoff.signer.as_ref());
    let role = if age == Age::Merged { role_today.max(signoff.role) } else { role_today };
    let change = signoff.change.and_then(|id| state.change(id));
    if policy.demands_signatures() && role < Some(Role::Approver) {
        return Err(format!("is not signed by an approver{}", why_not(&trust, signoff.signer.as_ref())));
    }
    match change {
        Some(change) if policy.demands_signatures() => was_reviewed(&trust, &change, age),
        Some(_) => Ok(()),
        None if policy.require_change && role < Some(Role::Admin) && !is_first => {
            Err("is neither a landed change nor an admin's".into())
        }
        None => Ok(()),
    }
}

fn was_reviewed(trust: &Trust, change: &Change, age: Age) -> Result<(), String> {
    let is_known = |deed: &Deed| {
        deed.signer.as_ref().is_some_and(|key| trust.signers.contains_key(key) || trust.revoked.contains(key))
    };
    let Some(review) = change.review() else { return Err("lands a change that nobody accepted".into()) };
    let key = review.by.signer.as_ref();
    let is_approver = match age {
        Age::Merged => is_known(&review.by),
        Age::New => role_of(trust, key) >= Some(Role::Approver),
    };
    if !is_approver {
        return Err(format!("lands a change that no approver accepted{}", why_not(trust, key)));
    }
    if trust.policy.separate_reviewer {
        let has_known_authors = is_known(&change.started) && change.attempts.last().is_some_and(|it| is_known(&it.by));
        let reviewer = key.zip(Email::of(&review.by.actor));
        if !has_known_authors || reviewer.is_none_or(|(key, email)| is_own_work(change, key, &email)) {
            return Err("lands a change that no second person can be shown to have accepted".into());
        }
    }
    Ok(())
}

fn role_of(trust: &Trust, key: Option<&PublicKey>) -> Option<Role> {
    Some(trust.signers.get(key?)?.role)
}

fn why_not(trust: &Trust, key: Option<&PublicKey>) -> &'static str {
    if key.is_some_and(|key| trust.revoked.contains(key)) { ", as its key has been revoked" } else { "" }
}
