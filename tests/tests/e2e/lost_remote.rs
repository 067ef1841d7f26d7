//! A remote whose log is deleted, forced back, forged or broken, and the ways back.

use insta::assert_snapshot;
use observer_store::{Log, Position, write_frames};
use observer_tests::Workspace;

use crate::common::keys::Keys;
use crate::common::team::{REF, Team, act_ids, start_taller};
use crate::common::verifying::forge_a_pass;
use crate::common::{LOCK, empty_folder};

#[test]
fn any_clone_puts_back_a_log_that_a_mirror_push_deleted() {
    let team = Team::new();
    let behind = team.synced_clone();
    behind.line("capture mine --scene home").exits(0);
    team.attempt(&Keys::new());
    let published = team.first.acts();

    let mirror = empty_folder();
    mirror.git(&["clone", "-q", "--bare", &team.address(), "."]);
    mirror.git(&["push", "-q", "--mirror", "origin"]);
    assert_snapshot!(team.fresh_clone().transcript(&["sync --pull", "verify"]), @"
    $ sync --pull
        [stderr] error [remote-log-missing]: frontend-observer.lock names approvals, but the remote has no log. Either nobody has run `sync`, or refs/frontend-observer/log was deleted, as `git push --mirror` does. Run `sync` in a clone that has the log
        [exit 1]
    $ verify
        Intact: failed (1 finding)
        Re-derived: ok (0 attempts judged again from the evidence)
        Signed: not established (no act is signed)
        Trusted: not established (give `--trust-root`, the first admin's public key)
        Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
        Checked: 0 acts, 0 blobs, 0 views
        Head: 0 [id]
        Finding: the log is empty, although frontend-observer.lock names approvals; run `sync --pull`
        Next: `replay` restores a view, and `import .` takes in my-frontend-observer's. The log and the blobs must come from a backup
        [exit 1]
    ");
    assert_snapshot!(behind.transcript(&["sync --pull", "sync"]), @"
    $ sync --pull
        [stderr] error [remote-rewritten]: refs/frontend-observer/log has been deleted, as `git push --mirror` does, and this clone saw 2 entries there. Run `sync`, which puts them back
        [exit 1]
    $ sync
        Received: 0 acts
        Restored: 2 acts, which the remote had lost
        Sent: 0 acts
        Remote head: 2 [id]
        Held back: 1 act
        Next: let teammates who may have seen more run `sync`, and then run it again here
        [exit 1]
    ");
    assert_snapshot!(team.first.line("sync"), @"
    Received: 0 acts
    Restored: 5 acts, which the remote had lost
    Sent: 0 acts
    Remote head: 7 [id]
    [exit 0]
    ");
    behind.line("sync").exits(0);

    let fresh = team.synced_clone();
    fresh.line("verify").exits(0);
    assert_eq!(fresh.acts()[..published.len()], published);
    assert_eq!(fresh.acts().len(), published.len() + 1);
}

#[test]
fn a_remote_that_was_forced_back_gets_the_same_entries_again() {
    let team = Team::new();
    let early = team.remote.git(&["rev-parse", REF]);
    team.attempt(&Keys::new());
    team.remote.git(&["update-ref", REF, &early]);
    assert_snapshot!(team.first.transcript(&["sync --pull", "sync"]), @"
    $ sync --pull
        [stderr] error [remote-rewritten]: refs/frontend-observer/log has been forced back to entry 2, and this clone saw 7 entries there. Run `sync`, which puts them back
        [exit 1]
    $ sync
        Received: 0 acts
        Restored: 5 acts, which the remote had lost
        Sent: 0 acts
        Remote head: 7 [id]
        [exit 0]
    ");
    assert_eq!(team.synced_clone().acts(), team.first.acts());
}

/// Publishes a clone's entries from this one on, with plain git and no verifying.
fn push_unverified(team: &Team, clone: &Workspace, first_seq: u64) {
    let frames = Log::at(clone.path(&clone.stored("log"))).read(Position::START).unwrap().map(Result::unwrap);
    let mut frames: Vec<_> = frames.collect();
    frames.iter_mut().for_each(|frame| frame.retain(|entry| entry.seq >= first_seq));
    frames.retain(|frame| !frame.is_empty());
    let lock = clone.read(LOCK);
    let project = lock.lines().find_map(|line| line.strip_prefix("project ")).unwrap();

    let files = empty_folder();
    files.git(&["init", "-q"]);
    files.git(&["pull", "-q", &team.address(), REF]);
    files.write(&format!("{project}/log/{first_seq:012}"), write_frames(&frames).unwrap());
    for (digest, content) in clone.blobs() {
        files.write(&format!("{project}/blobs/{}/{digest}", &digest[..2]), content);
    }
    files.git(&["add", "."]);
    files.git(&["commit", "-qm", "Unverified"]);
    files.git(&["push", "-q", &team.address(), &format!("HEAD:{REF}")]);
}

#[test]
fn a_forged_log_is_neither_sent_nor_adopted_and_the_remote_can_be_mended() {
    let team = Team::new();
    let forger = team.synced_clone();
    forger.line(&start_taller(99, "home")).exits(0);
    forger.line("change check").exits(1);
    forge_a_pass(&forger);
    assert_snapshot!(forger.line("sync"), @"
    [stderr] error [log-refused]: nothing was sent, because this log does not verify: entry 7 (attempt [id]): home@desktop is recorded as PASS, but its evidence gives FAIL. `verify` lists every finding
    [exit 1]
    ");

    push_unverified(&team, &forger, 3);
    let fresh = team.fresh_clone();
    assert_snapshot!(fresh.line("sync --pull"), @"
    [stderr] error [log-refused]: nothing was adopted, because the other log does not verify: entry 7 (attempt [id]): home@desktop is recorded as PASS, but its evidence gives FAIL. Run `sync --restore` in a clone that you trust, and then `sync --follow` wherever `sync` asks for it
    [exit 1]
    ");
    assert_eq!(fresh.kinds(), "");
    assert_snapshot!(team.first.line("sync --restore"), @r#"
    Received: 0 acts
    Set aside: annotate [id] (annotation [id]), because it holds an attempt that cannot be judged again. It is kept in [tmp]/project/.git/frontend-observer/project/set-aside/acts/[id].jsonl
    Set aside: promote [id] (2 clauses), because it holds an attempt that cannot be judged again. It is kept in [tmp]/project/.git/frontend-observer/project/set-aside/acts/[id].jsonl
    Set aside: start [id] ("Taller": home@desktop), because it holds an attempt that cannot be judged again. It is kept in [tmp]/project/.git/frontend-observer/project/set-aside/acts/[id].jsonl
    Set aside: activate [id] (change [id]), because it holds an attempt that cannot be judged again. It is kept in [tmp]/project/.git/frontend-observer/project/set-aside/acts/[id].jsonl
    Set aside: attempt [id] (change [id]: PASS on 2 scenes), because it holds an attempt that cannot be judged again. It is kept in [tmp]/project/.git/frontend-observer/project/set-aside/acts/[id].jsonl
    Next: see `status`, and do again what still applies
    Restored: 2 acts, which the remote had lost
    Sent: 0 acts
    Remote head: 2 [id]
    [exit 1]
    "#);
    fresh.succeeds(&["sync --pull", "verify"]);
    assert_eq!(fresh.kinds(), "capture approve");
}

#[test]
fn a_broken_chain_is_mended_with_every_act_that_it_holds() {
    let team = Team::new();
    let [one, other] = ["one", "other"].map(|alias| {
        let clone = team.synced_clone();
        clone.succeeds(&[&format!("capture {alias} --scene home"), &format!("capture {alias}-too --scene home")]);
        clone
    });
    let all = &act_ids(&one) | &act_ids(&other);
    // Entries 3 and 4 of one clone, and then an entry 4 that follows another entry 3.
    one.line("sync").exits(0);
    push_unverified(&team, &other, 4);
    assert_snapshot!(team.first.line("sync"), @"
    [stderr] error [log-refused]: nothing was adopted, because the remote's log does not verify: log/events.log is damaged at entry 5 (byte 0): entry 4 stands in its place. Run `sync --restore` in a clone that you trust, and then `sync --follow` wherever `sync` asks for it
    [exit 1]
    ");

    assert_snapshot!(team.first.line("sync --restore"), @"
    Received: 3 acts
    Restored: 2 acts, which the remote had lost
    Sent: 3 acts
    Remote head: 5 [id]
    [exit 0]
    ");
    for clone in [&one, &other] {
        clone.line("sync").exits(0);
    }
    let fresh = team.synced_clone();
    fresh.line("verify").exits(0);
    assert_eq!(act_ids(&fresh), all);
    assert_eq!(fresh.acts()[..4], one.acts()[..4]);
}

#[test]
fn after_a_restore_a_clone_that_saw_the_other_history_follows_and_loses_nothing() {
    let team = Team::new();
    let early = team.remote.git(&["rev-parse", REF]);
    let other = team.synced_clone();
    team.first.succeeds(&["capture first --scene home", "sync"]);
    team.remote.git(&["update-ref", REF, &early]);
    other.succeeds(&["capture other --scene home", "sync"]);

    team.first.line("sync").exits(1).says("sync --restore");
    team.first.line("sync --restore").exits(0);
    other.line("sync").exits(1).says("sync --follow");
    other.succeeds(&["sync --follow", "verify"]);
    assert_eq!(other.acts(), team.first.acts());
    assert_eq!(other.kinds(), "capture approve capture capture");
}
