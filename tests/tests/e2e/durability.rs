//! No act is lost or altered: not by damage, by racing writers or by a kill.

use std::collections::BTreeSet;
use std::thread;
use std::time::{Duration, Instant};

use observer_tests::{Outcome, Site, Workspace, is_thorough};
use serde_json::json;

use crate::changes::TALLER;
use crate::{change_contract, shop};

const LOG: &str = ".frontend-observer/log/events.log";

fn project() -> Workspace {
    Workspace::project(&Site::with_page(""), json!({}))
}

/// A command that records one act and needs no browser.
fn save(workspace: &Workspace, id: &str) -> std::process::Child {
    workspace.write(&format!("{id}.json"), change_contract(id, json!([])));
    workspace.spawn(&["save-change-contract", "--contract-file", &format!("{id}.json"), "--output", "saved"])
}

fn finish(child: std::process::Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

fn saved_ids(workspace: &Workspace) -> BTreeSet<String> {
    workspace.acts().iter().map(|act| act["body"]["artifact"]["path"].as_str().unwrap().replace("saved/", "")).collect()
}

/// A log of two acts, and the length of the first one's frame.
fn small_log() -> (Workspace, Vec<u8>, usize) {
    let workspace = project();
    let lengths = ["a", "b"].map(|id| {
        finish(save(&workspace, id)).exits(0);
        std::fs::read(workspace.path(LOG)).unwrap()
    });
    (workspace, lengths[1].clone(), lengths[0].len())
}

#[test]
fn verify_names_the_entry_of_every_changed_byte() {
    let (workspace, sound, first) = small_log();
    // The store's own tests change every bit.
    for at in (0..sound.len()).step_by(if is_thorough() { 1 } else { 7 }) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        workspace.write(LOG, bytes);
        workspace.run(&["verify"]).exits(1).says(if at < first {
            "damaged at entry 1 "
        } else {
            "damaged at entry 2 "
        });
    }
    workspace.write(LOG, sound);
    workspace.run(&["verify"]).exits(0);
}

#[test]
fn a_damaged_log_stops_every_writer_and_is_never_repaired() {
    let (workspace, sound, first) = small_log();
    let mut edited = sound.clone();
    edited[first / 2] ^= 1;
    for (bytes, place) in [
        (&sound[..first], "entry 2"),
        (&sound[..sound.len() - 9], "entry 2"),
        (&sound[first..], "entry 1"),
        (&edited, "entry 1"),
        (&[], "entry 1"),
    ] {
        workspace.write(LOG, bytes);
        workspace.run(&["verify"]).exits(1).says(place);
        finish(save(&workspace, "c")).exits(1).says(place);
        workspace.run(&["replay"]).exits(1).says(place);
        assert_eq!(std::fs::read(workspace.path(LOG)).unwrap(), bytes);
    }
}

#[test]
fn a_torn_write_is_set_aside_by_the_next_act() {
    let (workspace, sound, _) = small_log();
    workspace.write(LOG, [&sound, &sound[..50]].concat());
    workspace.run(&["verify"]).exits(0).says("unfinished write of 50 bytes");
    finish(save(&workspace, "c")).exits(0).says("moved to log/torn-3-");
    assert_eq!(saved_ids(&workspace).len(), 3);
}

#[test]
fn eight_processes_appending_at_once_lose_nothing() {
    let workspace = project();
    let ids = |writer| (0..8).map(move |turn| format!("w{writer}-{turn}"));
    thread::scope(|scope| {
        for writer in 0..8 {
            let workspace = &workspace;
            scope.spawn(move || ids(writer).for_each(|id| drop(finish(save(workspace, &id)).exits(0))));
        }
        // A reader beside them sees a whole log at every moment.
        (0..10).for_each(|_| drop(workspace.run(&["verify"]).exits(0)));
    });
    assert_eq!(saved_ids(&workspace), (0..8).flat_map(ids).collect());
    workspace.run(&["verify"]).exits(0).says("64 acts");
}

#[test]
fn no_acknowledged_act_is_lost_when_writers_are_killed() {
    let (workspace, mut random) = (project(), fastrand::Rng::with_seed(3));
    let (mut acknowledged, mut killed, mut usual) = (BTreeSet::new(), 0, Duration::ZERO);
    let kills = if is_thorough() { 1000 } else { 60 };
    for turn in 0.. {
        let (id, started) = (format!("k{turn}"), Instant::now());
        let mut child = save(&workspace, &id);
        // Every sixth writer finishes, which says how long one lives on this machine just now.
        if turn % 6 != 0 {
            thread::sleep(usual.mul_f64(random.f64()));
            child.kill().unwrap();
        }
        let outcome = finish(child);
        killed += usize::from(outcome.code.is_none());
        if outcome.stdout.contains("Change contract:") {
            acknowledged.insert(id);
        }
        if turn % 6 == 0 {
            usual = started.elapsed();
            outcome.exits(0);
        } else {
            workspace.run(&["verify"]).exits(0);
        }
        if killed == kills {
            break;
        }
    }
    assert!(acknowledged.len() > kills / 6 && saved_ids(&workspace).is_superset(&acknowledged));
}

#[test]
fn an_index_that_is_deleted_stale_or_corrupt_changes_no_answer_and_is_rebuilt() {
    const INDEX: &str = ".frontend-observer/index";
    let (workspace, mut random) = (shop().1.approved(), fastrand::Rng::with_seed(5));
    let stale = workspace.files(INDEX);
    workspace.line(TALLER).exits(0);
    let foreign = shop().1.approved().files(INDEX);
    let (sound, expected) = (workspace.files(INDEX), workspace.line("status --json").exits(0).stdout);
    let corrupt = (0..if is_thorough() { 500 } else { 30 }).map(|turn| {
        let mut files = sound.clone();
        let bytes = random.choice(Vec::from_iter(files.values_mut().filter(|bytes| !bytes.is_empty()))).unwrap();
        let at = random.usize(..=bytes.iter().rposition(|byte| *byte != 0).unwrap());
        match turn % 3 {
            0 => bytes[at] ^= 1 << random.u8(..8),
            1 => bytes.truncate(at),
            _ => random.fill(&mut bytes[at..]),
        }
        files
    });
    for (turn, files) in [Default::default(), stale, foreign].into_iter().chain(corrupt).enumerate() {
        std::fs::remove_dir_all(workspace.path(INDEX)).ok();
        files.iter().for_each(|(name, bytes)| workspace.write(&format!("{INDEX}/{}", name.display()), bytes));
        for _ in 0..2 {
            assert_eq!(workspace.line("status --json").exits(0).stdout, expected, "turn {turn}");
        }
        let mut logged = workspace.command_line("status");
        let outcome = Outcome::from(logged.env("FRONTEND_OBSERVER_LOG", "debug").output().unwrap());
        outcome.exits(0).says("the index was at entry 6");
    }
}
