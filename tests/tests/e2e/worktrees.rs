//! One log for all working trees of a repository, which no everyday git command destroys.

use std::collections::BTreeSet;
use std::thread::sleep;
use std::time::Duration;

use insta::assert_snapshot;
use observer_tests::{Outcome, Workspace, is_thorough};

use crate::common::prebuilt;
use crate::common::team::{Team, act_ids, start_taller, worktree};
use crate::common::{LOG, image, side_by_side};

#[test]
fn acts_outlive_a_clean_and_their_working_tree_and_are_said_to_be_unshared() {
    let team = Team::new();
    let tree = worktree(&team.first, "taller");
    tree.succeeds(&[&start_taller(10, "home"), "change check", "change accept"]);
    tree.git(&["clean", "-fdxq"]);
    assert_snapshot!(tree.line("change land"), @"
    Change: [id] Taller
    State: landed, 1 attempt, the last PASS
    Next: commit frontend-observer.lock with the code
    [stderr] note: 8 acts not shared yet; run `sync` before you push
    [exit 0]
    ");
    tree.git(&["commit", "-qam", "Taller"]);
    team.first.git(&["worktree", "remove", "--force", tree.path("").to_str().unwrap()]);

    team.first.git(&["merge", "-q", "taller"]);
    team.first.git(&["clean", "-fdxq"]);
    assert_snapshot!(team.first.line("status").label("Not shared"), @"the last 8 acts; `sync` publishes them");
    team.first.succeeds(&["check", "verify", "sync"]);
    team.first.line("status").never_says("Not shared");
}

#[test]
fn the_logs_that_working_trees_kept_for_themselves_become_one() {
    // Outside a repository, a project keeps its log in its own folder.
    let main = prebuilt::landed();
    let elsewhere = main.copy();
    main.line("capture in-main").exits(0);
    elsewhere.line("capture elsewhere").exits(0);
    let all = &act_ids(&main) | &act_ids(&elsewhere);

    main.write(".gitignore", ".frontend-observer/\n");
    main.git(&["init", "-q", "-b", "main"]);
    main.git(&["add", "."]);
    main.git(&["commit", "-qm", "Start"]);
    let tree = worktree(&main, "other");
    elsewhere.tool("cp", &["-a", ".frontend-observer", tree.path("").to_str().unwrap()]).exits(0);

    side_by_side([&main, &tree], |it| it.line("status").exits(0));
    for it in [&main, &tree] {
        assert!(!it.path(LOG).exists());
        it.git(&["clean", "-fdxq"]);
        assert_eq!(act_ids(it), all);
        it.line("verify").exits(0);
    }
    tree.line("check").exits(0);
}

#[test]
fn sync_runs_in_a_pre_push_hook() {
    let team = Team::new();
    let hook = format!("#!/bin/sh\nexec '{}' sync \"$1\"\n", observer_tests::binary().display());
    team.first.write_script(".git/hooks/pre-push", &hook);
    let tree = worktree(&team.first, "work");
    tree.line("capture work --scene home").exits(0);
    tree.git(&["push", "-q", "origin", "work"]);
    assert_eq!(team.synced_clone().kinds(), "capture approve capture");
}

const IMPORT: [&str; 2] = ["import-reference", "design.png"];

/// Does random things in one working tree. Each act has an actor of its own, and it gives those that were acknowledged.
fn work_at_random(team: &Team, tree: &Workspace, seed: u64) -> BTreeSet<String> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut acknowledged = BTreeSet::new();
    for step in 0..if is_thorough() { 120 } else { 14 } {
        let actor = format!("worker-{seed}-{step}");
        let tree = tree.with_variable("FRONTEND_OBSERVER_ACTOR", &actor);
        let killed = |arguments: &[&str], random: &mut fastrand::Rng| {
            let mut child = tree.spawn(arguments);
            sleep(Duration::from_millis(random.u64(..300)));
            child.kill().unwrap();
            Outcome::of_child(child)
        };
        match random.u8(..12) {
            0..4 => {
                tree.run(&IMPORT).exits(0);
                acknowledged.insert(actor);
            }
            4..7 => _ = tree.line("sync").exits(0),
            7 => _ = tree.git(&["clean", "-fdxq"]),
            8 => acknowledged.extend(killed(&IMPORT, &mut random).code.map(|_| actor)),
            9 | 10 => _ = killed(&["sync"], &mut random),
            _ => _ = team.synced_clone().line("verify").exits(0),
        }
    }
    acknowledged
}

#[test]
fn random_acts_syncs_cleans_and_kills_in_six_working_trees_lose_nothing() {
    let team = Team::new();
    team.first.write("design.png", image("plain.png"));
    team.first.git(&["add", "."]);
    team.first.git(&["commit", "-qm", "Add a design"]);
    team.first.git(&["push", "-q", "origin", "main"]);
    let clones = [team.synced_clone(), team.synced_clone(), team.synced_clone()];
    let trees: Vec<_> = clones.iter().flat_map(|clone| [clone.clone(), worktree(clone, "other")]).collect();

    let acknowledged = side_by_side(trees.iter().zip(1..), |(tree, seed)| work_at_random(&team, tree, seed));
    let acknowledged: BTreeSet<_> = acknowledged.into_iter().flatten().collect();
    assert!(acknowledged.len() > 15, "{acknowledged:?}");
    for clone in clones.iter().chain(&clones) {
        clone.line("sync").exits(0);
    }

    let fresh = team.synced_clone();
    let head = fresh.line("verify").exits(0).label("Head");
    let actors: BTreeSet<_> = fresh.acts().iter().map(|act| act["actor"].as_str().unwrap().to_owned()).collect();
    assert_eq!(Vec::from_iter(acknowledged.difference(&actors)), Vec::<&String>::new());
    for tree in &trees {
        assert_eq!(tree.line("verify").exits(0).label("Head"), head);
    }
}
