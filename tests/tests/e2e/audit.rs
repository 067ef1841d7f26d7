//! Signatures, policy, checkpoints, and what `verify` finds at each level. The keys are real.

use std::path::PathBuf;

use observer_store::Signer;
use observer_tests::{Forged, Outcome, Site, Workspace};
use serde_json::{Value, json};

use crate::changes::TALLER;
use crate::{page, shop};

/// A folder of keys. Each is named for the part that its owner plays.
pub struct Keys(Workspace);

impl Keys {
    pub fn new() -> Self {
        let folder = Workspace::default();
        for (name, kind) in
            [("admin", "ed25519"), ("author", "ecdsa"), ("reviewer", "ed25519"), ("stranger", "ed25519")]
        {
            Outcome::from(folder.program("ssh-keygen", &["-q", "-t", kind, "-N", "", "-f", name]).output().unwrap())
                .exits(0);
        }
        Self(folder)
    }

    fn private(&self, who: &str) -> PathBuf {
        self.0.path(who)
    }

    pub fn public(&self, who: &str) -> String {
        format!("{}.pub", self.private(who).display())
    }

    pub fn run(&self, who: &str, workspace: &Workspace, line: &str) -> Outcome {
        let mut command = workspace.command_line(line);
        command
            .env("FRONTEND_OBSERVER_SIGNING_KEY", self.private(who))
            .env("FRONTEND_OBSERVER_ACTOR", format!("The {who} <{who}@example.test>"));
        command.output().unwrap().into()
    }

    /// The admin's own key, and then those of an author and a reviewer.
    pub fn enrol(&self, workspace: &Workspace, author_role: &str, policy: &str) {
        for (who, role) in [("admin", "admin"), ("author", author_role), ("reviewer", "approver")] {
            self.run(
                "admin",
                workspace,
                &format!("trust add {who}@example.test --key {} --role {role}", self.public(who)),
            )
            .exits(0);
        }
        self.run("admin", workspace, &format!("trust policy {policy}")).exits(0);
    }

    fn sign(&self, who: &str, act: &Value) -> Vec<u8> {
        let mut act = act.clone();
        act.as_object_mut().unwrap().shift_remove("was");
        Signer::new(self.private(who).to_str().unwrap(), None)
            .unwrap()
            .sign(&observer_engine::json::canonical(&act))
            .unwrap()
    }
}

/// The levels that fail.
pub fn failing(workspace: &Workspace, flags: &str) -> String {
    let outcome = workspace.line(&format!("verify --json {flags}"));
    let levels = outcome.json()["levels"].clone();
    let failed: Vec<_> =
        levels.as_object().unwrap().iter().filter(|(_, it)| *it == "failed").map(|(level, _)| level.as_str()).collect();
    outcome.exits((!failed.is_empty()).into());
    failed.join(" ")
}

/// A change whose first attempt failed and whose second was accepted and landed, all unsigned.
pub fn landed() -> (Site, Workspace) {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    workspace.line(TALLER).exits(0);
    site.page(&page(82));
    workspace.line("change check").exits(1);
    workspace.line("change correct -m 'Too tall'").exits(0);
    site.page(&page(70));
    ["change check", "change accept -m 'Looks right'", "change land"]
        .iter()
        .for_each(|line| drop(workspace.line(line).exits(0)));
    (site, workspace)
}

fn position(acts: &[Forged], kind: &str) -> usize {
    acts.iter().position(|(act, _)| act["kind"] == kind).unwrap()
}

#[test]
fn an_unsigned_log_gives_away_edits_and_a_forged_pass() {
    let (_site, workspace) = landed();
    let levels = workspace.line("verify --json").exits(0).json()["levels"].clone();
    let open = "not-established";
    assert_eq!(
        levels,
        json!({ "intact": "ok", "re-derived": "ok", "signed": open, "trusted": open, "anchored": open })
    );
    workspace
        .line("verify --require intact,signed")
        .exits(1)
        .says("Signed: not established, but required (no act is signed)");
    workspace.line("status").exits(0).says("anyone with a shell can accept");

    let edited = workspace.copy();
    let mut log = std::fs::read(edited.path(".frontend-observer/log/events.log")).unwrap();
    let at = log.windows(8).position(|window| window == b"Too tall").unwrap();
    log[at] = b'Z';
    edited.write(".frontend-observer/log/events.log", log);
    assert_eq!(failing(&edited, ""), "intact");

    let swapped = workspace.copy();
    let shots: Vec<_> = workspace
        .acts()
        .iter()
        .filter_map(|act| {
            act.pointer("/body/step/attempt/check/scenes/home@desktop/capture/screenshot")?.as_str().map(String::from)
        })
        .collect();
    let file = |digest: &str| {
        swapped
            .files(".frontend-observer/blobs")
            .into_iter()
            .find(|(path, _)| path.to_str().unwrap().contains(digest))
            .unwrap()
    };
    swapped.write(&format!(".frontend-observer/blobs/{}", file(&shots[0]).0.display()), file(&shots[1]).1);
    assert!(failing(&swapped, "").starts_with("intact"));

    let dropped = workspace.copy();
    dropped.forge(|acts| drop(acts.drain(position(acts, "attempt")..=position(acts, "review"))));
    assert_eq!(failing(&dropped, ""), "intact");

    let passed = workspace.copy();
    passed.forge(|acts| {
        acts.truncate(position(acts, "attempt") + 1);
        let check = &mut acts.last_mut().unwrap().0["body"]["step"]["attempt"]["check"];
        (check["status"], check["scenes"]["home@desktop"]["status"]) = (json!("PASS"), json!("PASS"));
    });
    assert_eq!(failing(&passed, ""), "re-derived");
    passed.line("verify").says("home@desktop is recorded as PASS, but its evidence gives FAIL");
    passed.forge(|acts| acts.last_mut().unwrap().0["body"]["step"]["attempt"]["check"]["rules"] = json!(99));
    passed.line("verify").exits(1).says("rules version 99");
}

#[test]
fn policy_decides_who_may_act_and_verify_holds_a_forger_to_it() {
    let ((site, workspace), keys) = (shop(), Keys::new());
    let run = |who, line: &str| keys.run(who, &workspace, line);
    let add = |who, role| format!("trust add {who}@example.test --key {} --role {role}", keys.public(who));
    run("admin", "trust policy --require-signed").exits(1).says("no admin would be left");
    run("stranger", &add("admin", "admin")).exits(1).says("[untrusted-signer]");
    workspace.line(&add("admin", "admin")).exits(1).says("[signature-required]");
    keys.enrol(&workspace, "author", "--require-signed --require-change");
    run("reviewer", &add("stranger", "admin")).exits(1).says("[role-required]");
    run("admin", "trust revoke admin@example.test").exits(1).says("no admin would be left");

    run("stranger", "capture baseline").exits(0);
    workspace.line("approve baseline").exits(1).says("[signature-required]");
    run("stranger", "approve baseline").exits(1).says("[untrusted-signer]");
    run("author", "approve baseline").exits(1).says("[role-required]");
    let impostor = workspace
        .command_line("approve baseline")
        .env("FRONTEND_OBSERVER_SIGNING_KEY", keys.private("reviewer"))
        .output()
        .unwrap();
    Outcome::from(impostor).exits(1).says("[actor-mismatch]");
    run("reviewer", "approve baseline").exits(0);
    run("reviewer", "check").exits(0);
    assert!(workspace.acts().last().unwrap().get("signature").is_none());
    run("reviewer", "approve").exits(1).says("[change-required]");
    run("admin", "approve").exits(0);

    workspace.line(TALLER).exits(1).says("[signature-required]");
    run("author", TALLER).exits(0);
    site.page(&page(70));
    workspace.line("change check").exits(3).says("signature-required");
    run("author", "change check").exits(0);
    run("author", "change accept").exits(1).says("[role-required]");
    run("reviewer", "change accept").exits(0);
    run("reviewer", "change land").exits(0);
    run("admin", "trust revoke reviewer@example.test").exits(0);
    run("reviewer", "change rebase").exits(1).says("has been revoked");
    let root = format!("--trust-root {}", keys.public("admin"));
    workspace.line(&format!("verify {root} --require signed,trusted")).exits(0);
    assert_eq!(failing(&workspace, &format!("--trust-root {}", keys.public("stranger"))), "trusted");

    let forged = |edit: &dyn Fn(&mut Vec<Forged>)| {
        let copy = workspace.copy();
        copy.forge(edit);
        failing(&copy, &root)
    };
    let again = |acts: &mut Vec<Forged>, who: Option<&str>| {
        let mut act = acts[position(acts, "approve")].0.clone();
        (act["stream"], act["actor"]) =
            (json!(format!("act/{}", "1".repeat(32))), json!(format!("{}@example.test", who.unwrap_or("admin"))));
        act["was"] = json!("none");
        acts.push((act.clone(), who.map(|who| keys.sign(who, &act)).unwrap_or_default()));
    };
    assert_eq!(forged(&|acts| again(acts, Some("admin"))), "");
    assert_eq!(forged(&|acts| again(acts, Some("stranger"))), "trusted");
    assert_eq!(forged(&|acts| again(acts, Some("reviewer"))), "trusted");
    assert_eq!(
        forged(&|acts| acts
            .iter_mut()
            .filter(|(act, _)| act["kind"] == "review")
            .for_each(|(_, signature)| signature.clear())),
        "signed"
    );
    assert_eq!(forged(&|acts| acts.last_mut().unwrap().0["actor"] = json!("Someone <admin@example.test>")), "signed");
    // Leaving the policy out shows in every signed act that knew of it.
    let without_policy = |acts: &mut Vec<Forged>| {
        acts.pop();
        acts.retain(|(act, _)| act["body"].get("policy").is_none());
    };
    assert_eq!(forged(&without_policy), "trusted");

    let other = Workspace::project(&site, json!({}));
    keys.run("admin", &other, "capture baseline").exits(0);
    keys.run("admin", &other, "approve baseline").exits(0);
    let foreign = std::cell::RefCell::new(Vec::new());
    other.copy().forge(|acts| *foreign.borrow_mut() = acts.clone());
    assert_eq!(forged(&|acts| acts.extend(foreign.borrow().clone())), "intact");

    // The same story under new keys agrees with itself, but does not descend from the root.
    let (rebuilt, others) = (Workspace::project(&site, json!({})), Keys::new());
    others.enrol(&rebuilt, "author", "--require-signed");
    ["capture baseline", "approve baseline"]
        .iter()
        .for_each(|line| drop(others.run("reviewer", &rebuilt, line).exits(0)));
    assert_eq!((failing(&rebuilt, ""), failing(&rebuilt, &root)), ("".into(), "trusted".into()));
}

#[test]
fn a_checkpoint_shows_a_rollback_and_a_fork() {
    let ((_site, workspace), keys) = (landed(), Keys::new());
    workspace.write("plain.txt", workspace.line("checkpoint").exits(0).says("unsigned").stdout);
    let signed = keys.run("admin", &workspace, "checkpoint").exits(0).never_says("unsigned").stdout;
    workspace.write("signed.txt", format!("\u{feff}{}\r\n", signed.replace('\n', "\r\n")));
    workspace.write("moved.txt", signed.replace("time 2", "time 1"));
    workspace.line("check").exits(0);
    workspace.line("verify --checkpoint signed.txt --require anchored").exits(0).says("signed by the unlisted key");
    workspace.line("verify --checkpoint moved.txt").exits(1).says("the signature is not valid");

    let rolled_back = workspace.copy();
    rolled_back.forge(|acts| acts.truncate(position(acts, "review")));
    assert_eq!(
        (failing(&rolled_back, ""), failing(&rolled_back, "--checkpoint plain.txt")),
        ("".into(), "anchored".into())
    );
    let forked = workspace.copy();
    forked.forge(|acts| {
        acts.iter_mut().filter(|(act, _)| act["kind"] == "review").for_each(|(act, _)| act["actor"] = json!("Another"))
    });
    assert_eq!((failing(&forked, ""), failing(&forked, "--checkpoint signed.txt")), ("".into(), "anchored".into()));

    let before = workspace.files("");
    Outcome::from(workspace.program("chmod", &["-R", "a-w", "."]).output().unwrap()).exits(0);
    ["verify --checkpoint plain.txt", "checkpoint"].iter().for_each(|line| drop(workspace.line(line).exits(0)));
    Outcome::from(workspace.program("chmod", &["-R", "u+w", "."]).output().unwrap()).exits(0);
    assert_eq!(workspace.files(""), before);
}

#[test]
fn gits_key_signs_through_an_agent_and_ssh_keygen_accepts_the_signature() {
    let ((_site, workspace), keys) = (shop(), Keys::new());
    let (socket, public) =
        (workspace.temporary().join("agent"), std::fs::read_to_string(keys.public("admin")).unwrap());
    let mut agent = workspace.program("ssh-agent", &["-D", "-a", socket.to_str().unwrap()]).spawn().unwrap();
    observer_tests::eventually("the agent listens", || socket.exists());
    let workspace = workspace.with_variable("SSH_AUTH_SOCK", socket.to_str().unwrap());
    workspace.git(&["init", "-q"]);
    workspace.git(&["config", "gpg.format", "ssh"]);
    workspace.git(&["config", "user.signingKey", &format!("key::{}", public.trim())]);
    let without_key = workspace.line("capture baseline");
    let added = workspace.program("ssh-add", &[keys.private("admin").to_str().unwrap()]).output().unwrap();
    let with_key = workspace.line("capture baseline");
    agent.kill().and_then(|()| agent.wait()).unwrap();
    without_key.exits(1).says("[signing-failed]");
    Outcome::from(added).exits(0);
    with_key.exits(0);

    workspace.line("bundle --output all.zip").exits(0);
    let files = workspace.unzip("all.zip");
    ["json", "sig"]
        .iter()
        .for_each(|kind| workspace.write(&format!("act.{kind}"), &files[&format!("acts/00000001.{kind}")]));
    workspace.write("allowed", format!("tester@example.test {public}"));
    let mut check = workspace.program(
        "ssh-keygen",
        &["-Y", "verify", "-f", "allowed", "-I", "tester@example.test", "-n", "frontend-observer", "-s", "act.sig"],
    );
    Outcome::from(check.stdin(std::fs::File::open(workspace.path("act.json")).unwrap()).output().unwrap())
        .exits(0)
        .says("Good");

    let broken = workspace.with_variable("FRONTEND_OBSERVER_SIGNING_KEY", "no-such-key");
    broken.line("approve baseline").exits(1).says("FRONTEND_OBSERVER_SIGNING_KEY: no-such-key");
    broken.line("check").exits(2);
}
