//! Signatures and policy: who may act, and how `verify` holds a forger to that. The keys are real.

use std::fs::{self, File};

use insta::assert_snapshot;
use observer_tests::{Forged, Outcome, eventually};
use serde_json::json;

use crate::common::keys::Keys;
use crate::common::shop::{TALLER, page, shop};
use crate::common::verifying::{failing_levels, first};

const STRICT: &str = "--require-signed --require-change";

#[test]
fn only_an_admin_changes_trust_and_one_must_remain() {
    let (_site, unsigned) = shop();
    let keys = Keys::new();
    let [admin, reviewer, stranger] = ["admin", "reviewer", "stranger"].map(|who| keys.acting_as(who, &unsigned));
    assert_snapshot!(admin.line("trust policy --require-signed"), @"
    [stderr] error [trust-invalid]: no admin would be left; first add your own key with `trust add EMAIL --key FILE --role admin`
    [exit 1]
    ");
    assert_snapshot!(stranger.line(&keys.add("admin", "admin")), @"
    [stderr] error [untrusted-signer]: the key [fingerprint] is not among the project's signers; `trust list` shows the signers, and an admin can `trust add` one
    [exit 1]
    ");
    assert_snapshot!(unsigned.line(&keys.add("admin", "admin")), @"
    [stderr] error [signature-required]: `trust` must be signed with the key of an admin; set FRONTEND_OBSERVER_SIGNING_KEY, or git's SSH signing key
    [exit 1]
    ");
    keys.enrol(&unsigned, "author", STRICT);
    assert_snapshot!(reviewer.line(&keys.add("stranger", "admin")), @"
    [stderr] error [role-required]: `trust` needs an admin, and reviewer@example.test is an approver; `trust list` shows the signers, and an admin can `trust add` one
    [exit 1]
    ");
    assert_snapshot!(admin.line("trust revoke admin@example.test"), @"
    [stderr] error [trust-invalid]: no admin would be left; first add your own key with `trust add EMAIL --key FILE --role admin`
    [exit 1]
    ");
}

#[test]
fn anyone_may_capture_and_check_but_policy_says_who_approves() {
    let (_site, unsigned) = shop();
    let keys = Keys::new();
    keys.enrol(&unsigned, "author", STRICT);
    let [admin, author, reviewer, stranger] =
        ["admin", "author", "reviewer", "stranger"].map(|who| keys.acting_as(who, &unsigned));
    let impostor = unsigned.with_variable("FRONTEND_OBSERVER_SIGNING_KEY", &keys.private("reviewer"));

    stranger.line("capture baseline").exits(0);
    assert_snapshot!(unsigned.line("approve baseline"), @"
    [stderr] error [signature-required]: `approve` must be signed with the key of an approver; set FRONTEND_OBSERVER_SIGNING_KEY, or git's SSH signing key
    [exit 1]
    ");
    assert_snapshot!(stranger.line("approve baseline"), @"
    [stderr] error [untrusted-signer]: the key [fingerprint] is not among the project's signers; `trust list` shows the signers, and an admin can `trust add` one
    [exit 1]
    ");
    assert_snapshot!(author.line("approve baseline"), @"
    [stderr] error [role-required]: `approve` needs an approver, and author@example.test is an author; `trust list` shows the signers, and an admin can `trust add` one
    [exit 1]
    ");
    assert_snapshot!(impostor.line("approve baseline"), @"
    [stderr] error [actor-mismatch]: the actor is Tester <tester@example.test>, but the key is that of reviewer@example.test; set git's user.email, or FRONTEND_OBSERVER_ACTOR, to that address
    [exit 1]
    ");
    reviewer.succeeds(&["approve baseline", "check"]);
    assert_eq!(unsigned.acts().last().unwrap().get("signature"), None);

    // Once there is a baseline, only an admin moves it without a change.
    assert_snapshot!(reviewer.line("approve"), @"
    [stderr] error [change-required]: by policy, only a landed change or an admin may replace a baseline; run `change start --from-diff`
    [exit 1]
    ");
    admin.line("approve").exits(0);
}

#[test]
fn each_step_of_a_change_needs_its_role() {
    let (site, unsigned) = shop();
    let keys = Keys::new();
    keys.enrol(&unsigned, "author", STRICT);
    let [admin, author, reviewer] = ["admin", "author", "reviewer"].map(|who| keys.acting_as(who, &unsigned));
    reviewer.succeeds(&["capture baseline", "approve baseline"]);

    assert_snapshot!(unsigned.line(TALLER), @"
    [stderr] error [signature-required]: `start` must be signed with the key of an author; set FRONTEND_OBSERVER_SIGNING_KEY, or git's SSH signing key
    [exit 1]
    ");
    author.line(TALLER).exits(0);
    site.page(&page(70));
    assert_snapshot!(unsigned.line("change check"), @"
    Check: BLOCKED
    Blocker: signature-required - `attempt` must be signed with the key of an author; set FRONTEND_OBSERVER_SIGNING_KEY, or git's SSH signing key
    [stderr] note: no attempt was recorded
    [exit 3]
    ");
    author.line("change check").exits(0);
    assert_snapshot!(author.line("change accept"), @"
    [stderr] error [role-required]: `review` needs an approver, and author@example.test is an author; `trust list` shows the signers, and an admin can `trust add` one
    [exit 1]
    ");
    reviewer.succeeds(&["change accept", "change land"]);
    admin.line("trust revoke reviewer@example.test").exits(0);
    assert_snapshot!(reviewer.line("change rebase"), @"
    [stderr] error [untrusted-signer]: the key [fingerprint] has been revoked; `trust list` shows the signers, and an admin can `trust add` one
    [exit 1]
    ");

    assert_snapshot!(unsigned.line(&format!("verify {} --require signed,trusted", keys.root())), @"
    Intact: ok (the chain, the acts and the evidence agree)
    Re-derived: ok (1 attempt judged again from the evidence)
    Signed: ok (13 valid signatures)
    Trusted: ok (a trusted key signed 4 of the 4 approvals, acceptances and landings)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 15 acts, [some] blobs, 14 views
    Head: 15 [id]
    [exit 0]
    ");
    assert_eq!(failing_levels(&unsigned, &format!("--trust-root {}", keys.public("stranger"))), "trusted");
}

/// Adds the first approval once more, in the name of `who` and with their signature.
fn approve_again(entries: &mut Vec<Forged>, keys: &Keys, who: &str) {
    let mut act = entries[first(entries, "approve")].act.clone();
    act["stream"] = json!(format!("act/{}", "1".repeat(32)));
    act["actor"] = json!(format!("{who}@example.test"));
    entries.push(Forged { signature: keys.sign(who, &act), act, former_id: None });
}

#[test]
fn verify_holds_a_forger_to_the_policy() {
    let (site, workspace) = shop();
    let keys = Keys::new();
    keys.enrol(&workspace, "author", STRICT);
    let reviewer = keys.acting_as("reviewer", &workspace);
    reviewer.succeeds(&["capture baseline", "approve baseline", TALLER]);
    site.page(&page(70));
    reviewer.succeeds(&["change check", "change accept", "change land"]);
    keys.acting_as("admin", &workspace).line("trust revoke reviewer@example.test").exits(0);
    let failing_after = |edit: &dyn Fn(&mut Vec<Forged>)| {
        let copy = workspace.copy();
        copy.forge(edit);
        failing_levels(&copy, &keys.root())
    };

    assert_eq!(failing_after(&|entries| approve_again(entries, &keys, "admin")), "");
    assert_eq!(failing_after(&|entries| approve_again(entries, &keys, "stranger")), "trusted");
    assert_eq!(failing_after(&|entries| approve_again(entries, &keys, "reviewer")), "trusted");

    let strip_a_signature = |entries: &mut Vec<Forged>| {
        let review = first(entries, "review");
        entries[review].signature.clear();
    };
    assert_eq!(failing_after(&strip_a_signature), "signed");

    let rename_an_actor =
        |entries: &mut Vec<Forged>| entries.last_mut().unwrap().act["actor"] = json!("Someone <admin@example.test>");
    assert_eq!(failing_after(&rename_an_actor), "signed");

    // Leaving the policy out shows in every signed act that knew of it.
    let drop_the_policy = |entries: &mut Vec<Forged>| {
        entries.pop();
        entries.retain(|entry| entry.act["body"].get("policy").is_none());
    };
    assert_eq!(failing_after(&drop_the_policy), "trusted");

    let (_site, other) = shop();
    keys.acting_as("admin", &other).succeeds(&["capture baseline", "approve baseline"]);
    assert_eq!(failing_after(&|entries| entries.extend(other.forgeable())), "intact");
}

#[test]
fn a_log_under_other_keys_agrees_with_itself_but_does_not_descend_from_the_root() {
    let (_site, workspace) = shop();
    let forgers = Keys::new();
    forgers.enrol(&workspace, "author", "--require-signed");
    forgers.acting_as("reviewer", &workspace).succeeds(&["capture baseline", "approve baseline"]);
    assert_eq!(failing_levels(&workspace, ""), "");
    assert_eq!(failing_levels(&workspace, &Keys::new().root()), "trusted");
}

#[test]
fn gits_key_signs_through_an_agent_and_ssh_keygen_accepts_the_signature() {
    let (_site, workspace) = shop();
    let keys = Keys::new();
    let public_key = fs::read_to_string(keys.public("admin")).unwrap();
    let socket = workspace.temporary().join("agent");
    let workspace = workspace.with_variable("SSH_AUTH_SOCK", socket.to_str().unwrap());
    workspace.git(&["init", "-q"]);
    workspace.git(&["config", "gpg.format", "ssh"]);
    workspace.git(&["config", "user.signingKey", &format!("key::{}", public_key.trim())]);

    let _agent = workspace.background("ssh-agent", &["-D", "-a", socket.to_str().unwrap()]);
    eventually("the agent listens", || socket.exists());
    // The rest of this error is in the words of ssh-keygen, which differ between its versions.
    workspace.line("capture first").exits(0).says("recorded without a signature");
    workspace.line("approve first").exits(1).says("error [signing-failed]");
    workspace.tool("ssh-add", &[&keys.private("admin")]).exits(0);
    workspace.succeeds(&["capture baseline", "bundle --output all.zip"]);

    let files = workspace.unzip("all.zip");
    workspace.write("act.json", &files["acts/00000002.json"]);
    workspace.write("act.sig", &files["acts/00000002.sig"]);
    workspace.write("allowed", format!("tester@example.test {public_key}"));
    let mut verify = workspace.program("ssh-keygen", &["-Y", "verify", "-f", "allowed", "-s", "act.sig"]);
    verify.args(["-I", "tester@example.test", "-n", "frontend-observer"]);
    assert_snapshot!(Outcome::of(verify.stdin(File::open(workspace.path("act.json")).unwrap())), @r#"
    Good "frontend-observer" signature for tester@example.test with ED25519 key [fingerprint]
    [exit 0]
    "#);
}

#[test]
fn a_key_that_cannot_be_read_stops_an_approval_but_not_a_check() {
    let (_site, workspace) = shop();
    workspace.line("capture baseline").exits(0);
    let broken = workspace.with_variable("FRONTEND_OBSERVER_SIGNING_KEY", "no-such-key");
    assert_snapshot!(broken.line("approve baseline"), @"
    [stderr] error [signing-failed]: FRONTEND_OBSERVER_SIGNING_KEY: no-such-key: No such file or directory (os error 2); nothing was recorded. Name a key that can sign, or set FRONTEND_OBSERVER_SIGNING_KEY to nothing
    [exit 1]
    ");
    broken.line("check").exits(2);
}
