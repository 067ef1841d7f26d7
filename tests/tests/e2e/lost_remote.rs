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
    assert_snapshot!(team.fresh_clone().transcript(&["sync --pull", "verify"]), @"");
    assert_snapshot!(behind.transcript(&["sync --pull", "sync"]), @"");
    assert_snapshot!(team.first.line("sync"), @"");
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
    assert_snapshot!(team.first.transcript(&["sync --pull", "sync"]), @"");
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
    assert_snapshot!(forger.line("sync"), @"");

    push_unverified(&team, &forger, 3);
    let fresh = team.fresh_clone();
    assert_snapshot!(fresh.line("sync --pull"), @"");
    assert_eq!(fresh.kinds(), "");
    assert_snapshot!(team.first.line("sync --restore"), @"");
    fresh.succeeds(&["sync --pull", "verify"]);
    assert!(!fresh.kinds().contains("attempt"));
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
    assert_snapshot!(team.first.line("sync"), @"");

    assert_snapshot!(team.first.line("sync --restore"), @"");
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
