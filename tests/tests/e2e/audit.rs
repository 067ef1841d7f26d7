//! What `verify` finds in an unsigned log, with and without a checkpoint.

use insta::assert_snapshot;
use serde_json::json;

use crate::common::keys::Keys;
use crate::common::verifying::{failing_levels, first, forge_a_pass};
use crate::common::{LOG, prebuilt};

#[test]
fn an_unsigned_log_is_intact_and_re_derived_and_no_more() {
    let workspace = prebuilt::landed();
    let open = "not-established";
    assert_eq!(
        workspace.line("verify --json").exits(0).json()["levels"],
        json!({ "intact": "ok", "re-derived": "ok", "signed": open, "trusted": open, "anchored": open })
    );
    assert_snapshot!(workspace.transcript(&["verify --require intact,signed", "status"]), @r#"
    $ verify --require intact,signed
        Intact: ok (the chain, the acts and the evidence agree)
        Re-derived: ok (2 attempts judged again from the evidence)
        Signed: not established, but required (no act is signed)
        Trusted: not established (give `--trust-root`, the first admin's public key)
        Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
        Checked: 12 acts, [some] blobs, 19 views
        Head: 12 [id]
        [exit 1]
    $ status
        Branch: default
        Log: 12 acts, head [id]
        Baselines:
          home@desktop  approved by Tester <tester@example.test> at [time] ([id]) "Taller"
        Policy: none; anyone with a shell can accept
        Aliases: baseline, current
        Last check: PASS at [time] ([id])
        Next: change the page, then run `check`
        [exit 0]
    "#);
}

#[test]
fn an_edited_message_is_found() {
    let workspace = prebuilt::landed();
    let mut log = workspace.bytes(LOG);
    let message = log.windows(8).position(|window| window == b"Too tall").unwrap();
    log[message] = b'Z';
    workspace.write(LOG, log);
    assert_eq!(failing_levels(&workspace, ""), "intact");
}

#[test]
fn a_swapped_screenshot_is_found() {
    let workspace = prebuilt::landed();
    let attempts = workspace.acts().into_iter().filter(|act| act["kind"] == "attempt");
    let screenshots = attempts.map(|act| {
        let capture = &act["body"]["step"]["attempt"]["check"]["scenes"]["home@desktop"]["capture"];
        workspace.blob(&capture["screenshot"])
    });
    let [failed, passed] = screenshots.collect::<Vec<_>>().try_into().unwrap();
    workspace.write(&failed, workspace.bytes(&passed));
    assert_snapshot!(failing_levels(&workspace, ""), @"intact re-derived");
}

#[test]
fn a_failed_attempt_cannot_be_left_out() {
    let workspace = prebuilt::landed();
    workspace.forge(|entries| {
        entries.drain(first(entries, "attempt")..=first(entries, "review"));
    });
    assert_eq!(failing_levels(&workspace, ""), "intact");
}

#[test]
fn a_forged_pass_is_judged_again_whichever_rules_it_names() {
    let workspace = prebuilt::landed();
    forge_a_pass(&workspace);
    assert_eq!(failing_levels(&workspace, ""), "re-derived");
    assert_snapshot!(workspace.line("verify"), @"
    Intact: ok (the chain, the acts and the evidence agree)
    Re-derived: failed (1 finding)
    Signed: not established (no act is signed)
    Trusted: not established (give `--trust-root`, the first admin's public key)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 7 acts, [some] blobs, 0 views
    Head: 7 [id]
    Finding: entry 7 (attempt [id]): home@desktop is recorded as PASS, but its evidence gives FAIL
    Note: for 1 scene, frontend-observer.lock names an approval that this log does not have
    [exit 1]
    ");

    workspace.forge(|entries| entries.last_mut().unwrap().act["body"]["step"]["attempt"]["check"]["rules"] = json!(99));
    assert_snapshot!(workspace.line("verify"), @"
    Intact: ok (the chain, the acts and the evidence agree)
    Re-derived: failed (1 finding)
    Signed: not established (no act is signed)
    Trusted: not established (give `--trust-root`, the first admin's public key)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 7 acts, [some] blobs, 0 views
    Head: 7 [id]
    Finding: entry 7 (attempt [id]): it was judged by rules version 99, which this program does not know
    Note: for 1 scene, frontend-observer.lock names an approval that this log does not have
    [exit 1]
    ");
}

#[test]
fn a_checkpoint_says_who_signed_it_and_cannot_be_edited() {
    let workspace = prebuilt::landed();
    assert_snapshot!(workspace.line("checkpoint"), @"
    frontend-observer checkpoint 1
    project [id]
    head 12 [id]
    time [time]
    [stderr] note: this checkpoint is unsigned, because there is no signing key
    [exit 0]
    ");
    let signed = Keys::new().acting_as("admin", &workspace).line("checkpoint").exits(0);
    assert_eq!(signed.stderr, "");
    workspace.write("from-windows.txt", format!("\u{feff}{}\r\n", signed.stdout.replace('\n', "\r\n")));
    workspace.write("backdated.txt", signed.stdout.replace("time 2", "time 1"));
    workspace.line("check").exits(0);
    assert_snapshot!(workspace.transcript(&[
        "verify --checkpoint from-windows.txt --require anchored",
        "verify --checkpoint backdated.txt",
    ]), @"
    $ verify --checkpoint from-windows.txt --require anchored
        Intact: ok (the chain, the acts and the evidence agree)
        Re-derived: ok (2 attempts judged again from the evidence)
        Signed: not established (no act is signed)
        Trusted: not established (give `--trust-root`, the first admin's public key)
        Anchored: ok (up to entry 12, by a checkpoint of [time], signed by the unlisted key [fingerprint])
        Checked: 13 acts, [some] blobs, 19 views
        Head: 13 [id]
        [exit 0]
    $ verify --checkpoint backdated.txt
        [stderr] error: backdated.txt: the signature is not valid
        [stderr]
        [stderr] Usage: frontend-observer verify [OPTIONS] [BUNDLE]
        [exit 1]
    ");
}

#[test]
fn only_a_checkpoint_shows_a_rollback() {
    let workspace = prebuilt::landed();
    workspace.write("checkpoint.txt", workspace.line("checkpoint").exits(0).stdout);
    workspace.forge(|entries| entries.truncate(first(entries, "review")));
    assert_eq!(failing_levels(&workspace, ""), "");
    assert_eq!(failing_levels(&workspace, "--checkpoint checkpoint.txt"), "anchored");
}

#[test]
fn only_a_checkpoint_shows_a_fork() {
    let workspace = prebuilt::landed();
    workspace.write("checkpoint.txt", Keys::new().acting_as("admin", &workspace).line("checkpoint").exits(0).stdout);
    workspace.forge(|entries| {
        for review in entries.iter_mut().filter(|entry| entry.act["kind"] == "review") {
            review.act["actor"] = json!("Another");
        }
    });
    assert_eq!(failing_levels(&workspace, ""), "");
    assert_eq!(failing_levels(&workspace, "--checkpoint checkpoint.txt"), "anchored");
}

#[test]
fn an_auditor_needs_no_right_to_write() {
    let workspace = prebuilt::landed();
    workspace.write("checkpoint.txt", workspace.line("checkpoint").exits(0).stdout);
    let before = workspace.files("");
    workspace.tool("chmod", &["-R", "a-w", "."]).exits(0);
    workspace.succeeds(&["verify --checkpoint checkpoint.txt", "checkpoint"]);
    workspace.tool("chmod", &["-R", "u+w", "."]).exits(0);
    assert!(workspace.files("") == before);
}
