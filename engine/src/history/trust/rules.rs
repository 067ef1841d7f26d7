//! Whether an act must be signed, and whether its signer may do what it does.

use crate::history::act::{Act, Body, Email, Kind, Policy, PublicKey, Role};
use crate::history::refusal::Refusal;
use crate::history::state::{Change, Deed, Signer, State, Trust};
use crate::model::bounded::NonEmpty;
use crate::model::status::Rule;

/// Whose signature an act needs.
#[derive(Clone, Copy)]
enum Need {
    /// That of a signer with at least this role.
    Role(Role),
    /// That of an admin, because it replaces a baseline without a change.
    AdminInPlaceOfChange,
}

/// The part of [`admit`](crate::history::admit) that needs only the trust acts before this one, and none of those
/// that it rests on. `key` made a valid signature of the act.
pub fn admit_signer(state: State, act: &Act, key: Option<&PublicKey>) -> Result<(), Refusal> {
    let mut trust = state.trust();
    if act.trust.is_some_and(|known| !trust.acts.contains(&known)) {
        return Err(Rule::TrustRewritten.because("it was made after a trust act that is not in the log before it"));
    }
    let need = need_of(state, trust.policy, act.kind, &act.body);
    // The first trust act vouches for itself.
    if let Body::Trust(body) = &act.body
        && trust.root.is_none()
    {
        trust = trust.after(body);
    }
    // While the project has no signers, a signature counts for nothing.
    let (Some(key), Some(_)) = (key, &trust.root) else { return admit_unsigned(act, need) };

    let signer = owner_of(key, &trust)?;
    if !is_actor(signer, &act.actor) {
        let fact = format!("the actor is {}, but the key is that of {}", act.actor, signer.email);
        return Err(Rule::ActorMismatch.because(fact));
    }
    admit_role(act, signer, need)?;
    if trust.policy.separate_reviewer {
        admit_reviewer(state, act, key, signer)?;
    }
    Ok(())
}

/// Whether to sign an act with the key at hand. A key that the project does not know is used only to say so.
pub(crate) fn wants_signature(
    state: State,
    kind: Kind,
    body: &Body,
    key: Option<&PublicKey>,
    only_if_needed: bool,
) -> bool {
    let trust = state.trust();
    if need_of(state, trust.policy, kind, body).is_some() {
        return true;
    }
    let is_welcome = key.is_none_or(|key| trust.root.is_none() || trust.signers.contains_key(key));
    let is_routine = only_if_needed || matches!(kind, Kind::Check | Kind::Acceptance);
    is_welcome && !is_routine
}

fn need_of(state: State, policy: Policy, kind: Kind, body: &Body) -> Option<Need> {
    if let Body::Approve(approval) = body
        && policy.require_change
        && approval.change.is_none()
        && body.scenes().into_iter().any(|scene| state.was_approved(scene))
    {
        return Some(Need::AdminInPlaceOfChange);
    }
    let role = match body {
        // No policy is needed for this one.
        Body::Trust(_) => return Some(Need::Role(Role::Admin)),
        Body::Approve(_) => Role::Approver,
        _ if body.decides(kind) => Role::Approver,
        Body::Start(_) | Body::Step(_) => Role::Author,
        Body::Capture(_)
        | Body::Check(_)
        | Body::Acceptance(_)
        | Body::Output(_)
        | Body::Reference(_)
        | Body::Annotate(_)
        | Body::Promote(_) => return None,
    };
    if policy.demands_signatures() { Some(Need::Role(role)) } else { None }
}

fn admit_unsigned(act: &Act, need: Option<Need>) -> Result<(), Refusal> {
    match need {
        None => Ok(()),
        Some(Need::AdminInPlaceOfChange) => Err(change_required()),
        Some(Need::Role(role)) => {
            Err(Rule::SignatureRequired.because(format!("`{}` must be signed with the key of an {role}", act.kind)))
        }
    }
}

fn admit_role(act: &Act, signer: &Signer, need: Option<Need>) -> Result<(), Refusal> {
    match need {
        Some(Need::AdminInPlaceOfChange) if signer.role < Role::Admin => Err(change_required()),
        Some(Need::Role(role)) if signer.role < role => {
            let fact = format!("`{}` needs an {role}, and {} is an {}", act.kind, signer.email, signer.role);
            Err(Rule::RoleRequired.because(fact))
        }
        Some(Need::AdminInPlaceOfChange | Need::Role(_)) | None => Ok(()),
    }
}

/// Tests that nobody accepts their own work.
fn admit_reviewer(state: State, act: &Act, key: &PublicKey, signer: &Signer) -> Result<(), Refusal> {
    let Body::Step(step) = &act.body else { return Ok(()) };
    if !step.accepts() {
        return Ok(());
    }
    let Some(change) = state.change(step.change) else { return Ok(()) };
    if is_own_work(&change, key, &signer.email) {
        let fact = format!("{} started this change or recorded its attempt, and so cannot accept it", signer.email);
        return Err(Rule::SeparateReviewer.because(fact));
    }
    Ok(())
}

/// Whether this person started a change, or recorded its latest attempt.
pub(crate) fn is_own_work(change: &Change, key: &PublicKey, email: &Email) -> bool {
    let is_theirs = |deed: &Deed| deed.signer.as_ref() == Some(key) || Email::of(&deed.actor).as_ref() == Some(email);
    is_theirs(&change.started) || change.attempts.last().is_some_and(|attempt| is_theirs(&attempt.by))
}

fn owner_of<'a>(key: &PublicKey, trust: &'a Trust) -> Result<&'a Signer, Refusal> {
    trust.signers.get(key).ok_or_else(|| {
        let standing =
            if trust.revoked.contains(key) { "has been revoked" } else { "is not among the project's signers" };
        Rule::UntrustedSigner.because(format!("the key {} {standing}", key.fingerprint()))
    })
}

fn is_actor(signer: &Signer, actor: &NonEmpty) -> bool {
    Email::of(actor).is_some_and(|email| email == signer.email)
}

fn change_required() -> Refusal {
    Rule::ChangeRequired.because("by policy, only a landed change or an admin may replace a baseline")
}
