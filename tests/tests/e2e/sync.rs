//! Several clones, one bare repository, and real git.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use observer_tests::{Outcome, Reply, Workspace};

use crate::common::keys::Keys;
use crate::common::prebuilt::commit_two_pages;
use crate::common::shop::{page, shop};
use crate::common::team::{Team, act_ids, start_taller};
use crate::common::{image, side_by_side};

/// Records four acts, each while a sync may be putting others before it. Gives every act that the clone has held.
fn work_while_syncing(clone: &Workspace, alias: &str) -> BTreeSet<String> {
    clone.write("design.png", image("plain.png"));
    let import = "import-reference design.png";
    let mut held = BTreeSet::new();
    for line in [import, &format!("capture {alias} --scene home"), import, import] {
        let syncing = clone.spawn(&["sync"]);
        clone.line(line).exits(0);
        Outcome::of_child(syncing).exits(0);
        held.extend(act_ids(clone));
    }
    clone.line("sync").exits(0);
    held
}

#[test]
fn three_clones_that_work_and_sync_at_once_agree_and_lose_no_act() {
    let team = Team::new();
    let clones = [team.synced_clone(), team.synced_clone(), team.fresh_clone()];
    let held = side_by_side(clones.iter().zip(["a", "b", "c"]), |(clone, alias)| work_while_syncing(clone, alias));
    let held: BTreeSet<_> = held.into_iter().flatten().collect();
    assert_eq!(held.len(), 14);

    let mut heads = BTreeSet::new();
    for clone in &clones {
        clone.line("sync").exits(0);
        heads.insert(clone.line("verify").exits(0).label("Head"));
        assert_eq!(act_ids(clone), held);
        assert_eq!(clone.git(&["status", "--porcelain"]), "?? design.png");
        assert_eq!(clone.git(&["branch", "-a"]), team.fresh_clone().git(&["branch", "-a"]));
    }
    assert_eq!(heads.len(), 1, "{heads:?}");
    assert!(heads.first().unwrap().starts_with("14 "), "{heads:?}");
}

#[test]
fn an_author_cannot_accept_and_a_second_person_can_from_another_clone() {
    let team = Team::new();
    let keys = Keys::new();
    keys.enrol(&team.first, "approver", "--separate-reviewer");
    team.attempt(&keys);
    let author = keys.acting_as("author", &team.first);
    assert_snapshot!(author.line("change accept"), @"
    [stderr] error [separate-reviewer]: author@example.test started this change or recorded its attempt, and so cannot accept it; run `sync`, and ask another approver
    [exit 1]
    ");

    let other = team.synced_clone();
    keys.acting_as("reviewer", &other).line("change accept").exits(0);
    assert_snapshot!(other.line("sync"), @"
    Received: 0 acts
    Sent: 1 act
    Remote head: 12 [id]
    [exit 0]
    ");
    assert_snapshot!(team.first.line("sync"), @"
    Received: 1 act
    Sent: 0 acts
    Remote head: 12 [id]
    [exit 0]
    ");
    author.line("change land").exits(0);
    team.first.line(&format!("verify {} --require trusted", keys.root())).exits(0);
}

#[test]
fn of_two_conflicting_reviews_one_is_published_and_one_is_kept_aside() {
    let team = Team::new();
    let keys = Keys::new();
    team.attempt(&keys);
    let other = team.synced_clone();
    team.first.succeeds(&["change correct -m 'Not yet'", "sync"]);
    keys.acting_as("reviewer", &other).succeeds(&["change accept -m 'Fine by me'", "change land", "capture unrelated"]);
    let capture = other.acts().pop().unwrap();

    let synced = other.line("sync --json").exits(1).json();
    let aside = synced["setAside"].as_array().unwrap();
    assert_eq!(aside.iter().map(|act| &act["kind"]).collect::<Vec<_>>(), ["review", "approve", "land"]);
    assert_snapshot!(observer_tests::normalised(aside[0]["reason"].as_str().unwrap()), @"someone acted on change [id] first; it is now correction-requested, by Tester <tester@example.test>");
    assert!(other.read(aside[0]["file"].as_str().unwrap()).contains("Fine by me"));

    // The capture had nothing to do with it, and has only moved.
    assert_eq!(synced["sent"], 1);
    let moved = other.acts().pop().unwrap();
    assert_eq!(moved["id"], capture["id"]);
    assert_eq!(moved["signature"], capture["signature"]);
    assert_ne!(moved["seq"], capture["seq"]);
    assert_snapshot!(other.transcript(&["change show", "verify", "sync"]), @"
    $ change show
        Change: [id] Taller
        State: correction-requested, active, 1 attempt, the last PASS
        Origin: http://127.0.0.1:[port]
        Scenes: home@desktop
          request   header.height +10
          allow     page reflow
        Must not change: about@desktop
        History:
          [id]  [time]  started by The author <author@example.test> on main
          [id]  [time]  activated by The author <author@example.test> on main
          [id]  [time]  attempt 1, PASS, by The author <author@example.test> on main
          [id]  [time]  correction-requested by Tester <tester@example.test>: Not yet
        Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
        [exit 0]
    $ verify
        Intact: ok (the chain, the acts and the evidence agree)
        Re-derived: ok (1 attempt judged again from the evidence)
        Signed: ok (4 valid signatures)
        Trusted: not established (give `--trust-root`, the first admin's public key)
        Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
        Checked: 9 acts, [some] blobs, 15 views
        Head: 9 [id]
        Note: for 1 scene, frontend-observer.lock names an approval that this log does not have
        [exit 0]
    $ sync
        Received: 0 acts
        Sent: 0 acts
        Remote head: 9 [id]
        [exit 0]
    ");
}

#[test]
fn the_name_of_a_remote_is_never_taken_for_a_flag_of_git() {
    let clone = Team::new().first;
    // The rest of this error is in the words of git, which differ between its versions.
    clone.run(&["sync", "--", "--upload-pack=touch run"]).exits(1).says("error [sync-failure]");
    assert!(!clone.path("run").exists());
}

#[test]
fn two_branches_land_on_different_scenes_and_a_fresh_clone_of_their_squash_passes() {
    let (site, first) = shop();
    let serve = |home, about| {
        site.page(&page(home)).route("/about", Reply::new(page(about)));
    };
    serve(60, 60);
    commit_two_pages(&first);
    let team = Team::around(first);

    let branches = [("home", 70, 60), ("about", 60, 70)].map(|(scene, home, about)| {
        let clone = team.synced_clone();
        clone.git(&["switch", "-qc", scene]);
        clone.line(&start_taller(10, scene)).exits(0);
        serve(home, about);
        clone.succeeds(&["change check", "change accept", "change land"]);
        clone.git(&["commit", "-qam", scene]);
        clone.git(&["push", "-q", "origin", scene]);
        (scene, clone)
    });
    for (scene, clone) in &branches {
        clone.line("sync").exits(0);
        team.first.git(&["pull", "-q", "--squash", "--no-rebase", "origin", scene]);
        team.first.git(&["commit", "-qm", scene]);
    }
    team.first.git(&["push", "-q", "origin", "main"]);

    serve(70, 70);
    let fresh = team.fresh_clone();
    assert_snapshot!(fresh.transcript(&["check", "sync --pull"]), @"
    $ check
        Check: BLOCKED
        2 of 2 scenes could not be judged
        Blocker: baseline-approval-unknown - frontend-observer.lock names approval [id], which is not in this clone's log; run `sync --pull`, after whoever approved it has run `sync` (in home@desktop)
        Blocker: baseline-approval-unknown - frontend-observer.lock names approval [id], which is not in this clone's log; run `sync --pull`, after whoever approved it has run `sync` (in about@desktop)
        Inspect: frontend-observer show [id]
        [exit 3]
    $ sync --pull
        Received: 18 acts
        Sent: 0 acts
        Remote head: 18 [id]
        [exit 0]
    ");
    fresh.succeeds(&["check", "verify"]);
    assert_eq!(fresh.git(&["status", "--porcelain"]), "");
}
