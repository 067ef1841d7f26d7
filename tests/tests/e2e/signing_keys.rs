//! Each kind of key that git signs with.

use insta::assert_snapshot;
use observer_tests::{Workspace, normalised};
use ssh_key::private::Ed25519Keypair;
use ssh_key::public::{KeyData, SkEd25519};
use ssh_key::sha2::{Digest, Sha256};
use ssh_key::{Algorithm, HashAlg, LineEnding, PrivateKey, PublicKey, Signature, SigningKey, SshSig};

use crate::common::keys::Keys;
use crate::common::prebuilt;
use crate::common::verifying::failing_levels;

fn keygen(workspace: &Workspace, arguments: &str) {
    workspace.tool("sh", &["-c", &format!("ssh-keygen -q {arguments}")]).exits(0);
}

fn signing_with(workspace: &Workspace, file: &str) -> Workspace {
    workspace.with_variable("FRONTEND_OBSERVER_SIGNING_KEY", workspace.path(file).to_str().unwrap())
}

fn is_last_act_signed(workspace: &Workspace) -> bool {
    workspace.acts().last().unwrap().get("signature").is_some()
}

#[test]
fn a_pem_key_and_a_certificate_sign() {
    let workspace = prebuilt::approved();
    keygen(&workspace, "-t ecdsa -m PEM -N '' -f pem");
    keygen(&workspace, "-t ed25519 -N '' -f authority");
    keygen(&workspace, "-t ed25519 -N '' -f certified");
    keygen(&workspace, "-s authority -I tester -n tester certified.pub");
    for key in ["pem", "certified-cert.pub"] {
        signing_with(&workspace, key).line("approve baseline").exits(0);
        assert!(is_last_act_signed(&workspace), "{key}");
    }
    workspace.line("verify --require signed").exits(0);
}

#[test]
fn a_passphrase_that_nobody_can_type_stops_a_decision_but_not_a_capture() {
    let workspace = prebuilt::approved();
    keygen(&workspace, "-t ed25519 -a 1 -N open-sesame -f locked");
    let locked = signing_with(&workspace, "locked");
    locked.line("capture next").exits(0).says("this is recorded without a signature");
    assert!(!is_last_act_signed(&workspace));
    locked.line("approve next").exits(1).says("error [signing-failed]");

    let asker = workspace.write_script("ask", "#!/bin/sh\necho open-sesame\n");
    let asking = locked.with_variable("SSH_ASKPASS", &asker).with_variable("SSH_ASKPASS_REQUIRE", "force");
    asking.line("approve next").exits(0);
    assert!(is_last_act_signed(&workspace));
}

const APPLICATION: &str = "ssh:";

fn hardware_key() -> (Ed25519Keypair, PublicKey) {
    let pair = Ed25519Keypair::from_seed(&[7; 32]);
    let public = KeyData::SkEd25519(SkEd25519::new(pair.public, APPLICATION));
    (pair, public.into())
}

/// What a hardware key makes of a message, by OpenSSH's PROTOCOL.u2f. The lowest bit of `flags` says it was touched.
fn hardware_signature(message: &[u8], flags: u8) -> Vec<u8> {
    fn sign(key: &impl SigningKey, bytes: &[u8]) -> Signature {
        key.sign(bytes)
    }
    let (pair, key) = hardware_key();
    let data = SshSig::signed_data("frontend-observer", HashAlg::Sha512, message).unwrap();
    let flags_and_counter = [flags, 0, 0, 0, 1];
    let signed = sign(
        &PrivateKey::from(pair),
        &[&Sha256::digest(APPLICATION)[..], &flags_and_counter, &Sha256::digest(data)].concat(),
    );
    let signature = Signature::new(Algorithm::SkEd25519, [signed.as_bytes(), &flags_and_counter].concat()).unwrap();
    SshSig::new(key.into(), "frontend-observer", HashAlg::Sha512, signature)
        .unwrap()
        .to_pem(LineEnding::LF)
        .unwrap()
        .into()
}

#[test]
fn a_hardware_key_counts_only_if_it_was_touched() {
    let workspace = prebuilt::approved();
    let sign_approval = |flags| {
        workspace.forge(|entries| {
            let message = observer_engine::model::json::canonical(&entries[1].act);
            entries[1].signature = hardware_signature(&message, flags);
        });
    };
    sign_approval(1);
    assert_eq!(failing_levels(&workspace, "--require signed"), "");
    sign_approval(0);
    assert_eq!(failing_levels(&workspace, ""), "signed");
    assert_snapshot!(normalised(&workspace.line("verify").label("Finding")), @"entry 2: the hardware key signed without a touch; an admin must revoke [fingerprint]");

    let keys = Keys::new();
    workspace.write("hardware.pub", hardware_key().1.to_openssh().unwrap());
    keys.acting_as("admin", &workspace).succeeds(&[
        &keys.add("admin", "admin"),
        "trust add token@example.test --key hardware.pub --role approver",
        "trust revoke token@example.test",
        "verify",
    ]);
}
