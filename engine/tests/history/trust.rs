//! Who may sign what.

use observer_engine::history::trust::{Policy, PublicKey, Role, TrustBody};
use observer_engine::history::{Body, Kind, admit, admit_signer};
use observer_engine::model::id::{ActId, Digest};

use crate::given::*;
use crate::project::{Decided, Project, home};

const NO_POLICY: Policy = Policy { require_signed: false, separate_reviewer: false, require_change: false };
const SIGNED: Policy = Policy { require_signed: true, ..NO_POLICY };
const SEPARATE_REVIEWER: Policy = Policy { separate_reviewer: true, ..NO_POLICY };
const CHANGES_ONLY: Policy = Policy { require_change: true, ..NO_POLICY };

/// The key of the one person who has this role.
fn key(role: Role) -> PublicKey {
    format!("ssh-ed25519 AAA{}", role as u8).parse().unwrap()
}

fn add(role: Role) -> TrustBody {
    TrustBody::Add { email: format!("{role}@example.com").parse().unwrap(), key: key(role), role }
}

fn revoke(role: Role) -> TrustBody {
    TrustBody::Revoke { keys: vec![key(role)] }
}

impl Project {
    fn trust(&mut self, body: TrustBody) -> Decided<ActId> {
        self.act(Kind::Trust, Body::Trust(body))
    }

    /// Hands the keyboard to the person with this role.
    fn by(mut self, role: Role) -> Self {
        self.context.actor = format!("{role}@example.com").parse().unwrap();
        self.context.key = Some(Ok(key(role)));
        self
    }

    fn without_key(self) -> Self {
        self.with(|it| it.context.key = None)
    }

    /// The admin trusts one signer of each role, and sets the policy.
    fn under(self, policy: Policy) -> Self {
        let mut project = self.by(Role::Admin);
        for body in [add(Role::Admin), add(Role::Approver), add(Role::Author), TrustBody::Policy(policy)] {
            project.trust(body).unwrap();
        }
        project
    }

    fn last_signer(&self) -> Option<PublicKey> {
        self.acts.last().unwrap().1.clone()
    }
}

#[test]
fn the_first_trust_act_vouches_for_itself() {
    let project =
        given(a_new_project().by(Role::Admin)).when(|it| it.trust(add(Role::Admin))).then_recorded(&[Kind::Trust]);
    assert_eq!(project.state().trust().root, Some(key(Role::Admin)));

    let words = format!("the key {} is not among the project's signers", key(Role::Author).fingerprint());
    given(a_new_project().by(Role::Author))
        .when(|it| it.trust(add(Role::Admin)))
        .then_refused("untrusted-signer", &words);
}

#[test]
fn an_admin_always_remains() {
    let words = "no admin would be left; first add your own key with `trust add EMAIL --key FILE --role admin`";
    given(a_new_project().by(Role::Author)).when(|it| it.trust(add(Role::Author))).then_refused("trust-invalid", words);
    given(a_new_project().under(NO_POLICY))
        .when(|it| it.trust(revoke(Role::Admin)))
        .then_refused("trust-invalid", words);
}

#[test]
fn only_a_trusted_key_is_revoked() {
    for body in [revoke(Role::Author), TrustBody::Revoke { keys: Vec::new() }] {
        given(a_new_project().under(NO_POLICY).and(|it| it.trust(revoke(Role::Author))))
            .when(|it| it.trust(body))
            .then_refused("trust-invalid", "no such key is trusted");
    }
}

#[test]
fn only_an_admin_changes_the_trust_whatever_the_policy() {
    let tighten = |it: &mut Project| it.trust(TrustBody::Policy(SIGNED));
    given(a_new_project().under(NO_POLICY).by(Role::Approver))
        .when(tighten)
        .then_refused("role-required", "`trust` needs an admin, and approver@example.com is an approver");
    given(a_new_project().under(NO_POLICY).without_key())
        .when(tighten)
        .then_refused("signature-required", "`trust` must be signed with the key of an admin");
}

#[test]
fn without_a_policy_an_approval_needs_no_signature() {
    let project =
        given(a_capture().under(NO_POLICY).without_key()).when(Project::approve).then_recorded(&[Kind::Approve]);
    assert_eq!(project.baseline(&home()).approval.unwrap().role, None);
}

#[test]
fn a_decision_needs_the_signature_of_an_approver() {
    given(a_capture().under(SIGNED).without_key())
        .when(Project::approve)
        .then_refused("signature-required", "`approve` must be signed with the key of an approver");
    given(a_passed_attempt().under(SIGNED).by(Role::Author))
        .when(Project::accept)
        .then_refused("role-required", "`review` needs an approver, and author@example.com is an author");
    let project =
        given(a_capture().under(SIGNED).by(Role::Approver)).when(Project::approve).then_recorded(&[Kind::Approve]);
    assert_eq!(project.baseline(&home()).approval.unwrap().role, Some(Role::Approver));
}

#[test]
fn work_on_a_change_needs_the_signature_of_an_author() {
    given(a_baseline().under(SIGNED).without_key())
        .when(Project::start)
        .then_refused("signature-required", "`start` must be signed with the key of an author");
    given(a_passed_attempt().under(SIGNED).by(Role::Author))
        .when(Project::ask_for_correction)
        .then_recorded(&[Kind::Review]);
}

#[test]
fn routine_and_preparing_acts_are_not_signed() {
    let project = a_baseline().under(SIGNED).by(Role::Author).and(Project::check).and(Project::start);
    let signed: Vec<_> = project.acts[6..].iter().map(|(act, signer)| (act.kind, signer.is_some())).collect();
    assert_eq!(signed, [(Kind::Check, false), (Kind::Annotate, false), (Kind::Promote, false), (Kind::Start, true)]);
}

#[test]
fn a_key_that_cannot_be_used_stops_the_act() {
    given(a_capture().with(|it| it.context.key = Some(Err("the agent is locked".into()))))
        .when(Project::approve)
        .then_refused("signing-failed", "the agent is locked");
}

#[test]
fn a_revoked_key_signs_nothing_more() {
    let project = || a_capture().under(SIGNED).and(|it| it.trust(revoke(Role::Approver))).by(Role::Approver);
    let words = format!("the key {} has been revoked", key(Role::Approver).fingerprint());
    given(project()).when(Project::approve).then_refused("untrusted-signer", &words);
    assert_eq!(project().and(Project::capture).last_signer(), None);
}

#[test]
fn a_revoked_key_can_be_trusted_again() {
    let project = a_capture().under(SIGNED).and(|it| it.trust(revoke(Role::Approver)));
    let project = project.and(|it| it.trust(add(Role::Approver))).by(Role::Approver).and(Project::approve);
    assert_eq!(project.last_signer(), Some(key(Role::Approver)));
    assert_eq!(project.state().trust().revoked, []);
}

#[test]
fn the_actor_is_the_owner_of_the_key() {
    let approval = || a_capture().under(SIGNED).by(Role::Approver).and(Project::approve);
    given(approval()).when_last_act_has("/actor", "Approver <APPROVER@example.com>").then_recorded(&[]);
    for actor in ["admin@example.com", "Admin <admin@example.com> <approver@example.com>"] {
        let words = format!("the actor is {actor}, but the key is that of approver@example.com");
        given(approval()).when_last_act_has("/actor", actor).then_refused("actor-mismatch", &words);
    }
}

#[test]
fn a_log_that_lost_a_trust_act_refuses_what_was_signed_after_it() {
    let mut project = a_capture().under(SIGNED).and(Project::approve);
    let (approval, signer) = project.take_last_act();
    project.take_last_act();
    given(project)
        .when(|it| admit(it.state(), &approval, signer.as_ref()))
        .then_refused("trust-rewritten", "it was made after a trust act that is not in the log before it");
}

#[test]
fn a_signer_is_judged_without_the_acts_that_the_act_rests_on() {
    let (approval, _) = a_baseline().take_last_act();
    let project = a_new_project().under(SIGNED);
    assert_eq!(admit_signer(a_new_project().state(), &approval, None), Ok(()));
    given(project)
        .when(|it| admit_signer(it.state(), &approval, Some(&key(Role::Author))))
        .then_refused("role-required", "`approve` needs an approver, and author@example.com is an author");
}

#[test]
fn whoever_started_or_attempted_a_change_does_not_accept_it() {
    for (starter, attempter) in [(Role::Approver, Role::Author), (Role::Author, Role::Approver)] {
        let attempted = || {
            let project = a_baseline().under(SEPARATE_REVIEWER).by(starter).and(Project::start);
            project.and(Project::activate).by(attempter).and(Project::pass)
        };
        given(attempted().by(Role::Approver)).when(Project::accept).then_refused(
            "separate-reviewer",
            "approver@example.com started this change or recorded its attempt, and so cannot accept it",
        );
        given(attempted().by(Role::Admin)).when(Project::accept).then_recorded(&[Kind::Review]);
    }
}

#[test]
fn without_that_policy_an_approver_accepts_their_own_change() {
    given(an_active_change().under(SIGNED).by(Role::Approver).and(Project::pass))
        .when(Project::accept)
        .then_recorded(&[Kind::Review]);
}

#[test]
fn only_a_landing_or_an_admin_replaces_a_baseline() {
    let words = "by policy, only a landed change or an admin may replace a baseline";
    let project = || an_accepted_change().under(CHANGES_ONLY);
    given(project().by(Role::Approver)).when(Project::approve_anew).then_refused("change-required", words);
    given(project().without_key()).when(Project::approve_anew).then_refused("change-required", words);
    given(project().by(Role::Admin)).when(Project::approve_anew).then_recorded(&[Kind::Capture, Kind::Approve]);
    given(project().by(Role::Approver)).when(Project::land).then_recorded(&[Kind::Approve, Kind::Land]);
}

#[test]
fn a_first_baseline_needs_no_change() {
    given(a_capture().under(CHANGES_ONLY).by(Role::Approver)).when(Project::approve).then_recorded(&[Kind::Approve]);
}

#[test]
fn only_an_admin_withdraws_evidence_and_the_act_must_say_that_it_does() {
    let redaction =
        || Body::Trust(TrustBody::Redact { blobs: [Digest::of(b"secret")].into(), reason: "A leak".parse().unwrap() });
    given(a_new_project().under(NO_POLICY).by(Role::Approver))
        .when(|it| it.act(Kind::Redact, redaction()))
        .then_refused("role-required", "`redact` needs an admin, and approver@example.com is an approver");
    given(a_new_project().under(NO_POLICY))
        .when(|it| it.act(Kind::Trust, redaction()))
        .then_refused("Malformed", "its kind is not that of its body");
    let project = given(a_new_project().under(NO_POLICY))
        .when(|it| it.act(Kind::Redact, redaction()))
        .then_recorded(&[Kind::Redact]);
    assert_eq!(project.state().withdrawn(), [Digest::of(b"secret")].into());
}
