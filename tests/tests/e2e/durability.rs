//! No act is lost or altered: not by damage, by racing writers or by a kill.

use std::collections::BTreeSet;
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use insta::assert_snapshot;
use observer_tests::{Image, Outcome, Workspace, is_thorough, table};
use serde_json::json;

use crate::common::shop::{TALLER, shop};
use crate::common::{LOG, change_contract, prebuilt, side_by_side};

const INDEX: &str = ".frontend-observer/index";

/// Starts a command that records one act and needs no browser.
fn start_saving(workspace: &Workspace, id: &str) -> Child {
    workspace.write(&format!("{id}.json"), change_contract(id, json!([])));
    workspace.spawn(&["save-change-contract", "--contract-file", &format!("{id}.json"), "--output", "saved"])
}

fn save(workspace: &Workspace, id: &str) -> Outcome {
    Outcome::of_child(start_saving(workspace, id))
}

fn saved_ids(workspace: &Workspace) -> BTreeSet<String> {
    workspace.acts().iter().map(|act| act["body"]["artifact"]["path"].as_str().unwrap().replace("saved/", "")).collect()
}

/// A project with a log of two acts.
struct SmallLog {
    workspace: Workspace,
    sound: Vec<u8>,
    /// The offset at which the second act's frame begins.
    second: usize,
}

impl SmallLog {
    fn new() -> Self {
        let (_site, workspace) = shop();
        save(&workspace, "a").exits(0);
        let second = workspace.bytes(LOG).len();
        save(&workspace, "b").exits(0);
        Self { sound: workspace.bytes(LOG), second, workspace }
    }
}

#[test]
fn verify_names_the_entry_of_every_changed_byte() {
    let SmallLog { workspace, sound, second } = SmallLog::new();
    // The store's own tests change every bit.
    for at in (0..sound.len()).step_by(if is_thorough() { 1 } else { 7 }) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        workspace.write(LOG, bytes);
        let entry = if at < second { 1 } else { 2 };
        workspace.line("verify").exits(1).says(&format!("damaged at entry {entry} "));
    }
    workspace.write(LOG, sound);
    workspace.line("verify").exits(0);
}

#[test]
fn a_damaged_log_stops_every_writer_and_is_never_repaired() {
    let SmallLog { workspace, sound, second } = SmallLog::new();
    let mut edited = sound.clone();
    edited[second / 2] ^= 1;
    let logs: [(&str, &[u8]); 5] = [
        ("without its last act", &sound[..second]),
        ("cut short", &sound[..sound.len() - 9]),
        ("without its first act", &sound[second..]),
        ("with a changed bit", &edited),
        ("empty", &[]),
    ];
    let refusals = logs.map(|(what, bytes)| {
        workspace.write(LOG, bytes);
        let place = format!("byte {second}");
        let finding = workspace.line("verify").exits(1).naming(&place, "its offset").label("Finding");
        let saving = save(&workspace, "c").naming(&place, "its offset").to_string();
        assert_eq!(workspace.line("replay").naming(&place, "its offset").to_string(), saving);
        assert_eq!(workspace.bytes(LOG), bytes);
        (what, format!("verify finds: {finding}\n{saving}"))
    });
    assert_snapshot!(table(refusals), @"
    without its last act
        verify finds: log/events.log is damaged at entry 2 ([its offset]): the file ends here, but log/head names entry 2
        [stderr] error [log-damaged]: log/events.log is damaged at entry 2 ([its offset]): the file ends here, but log/head names entry 2. Nothing was changed; run `verify`, and restore the file from a backup
        [exit 1]
    cut short
        verify finds: log/events.log is damaged at entry 2 ([its offset]): the file ends inside its frame
        [stderr] error [log-damaged]: log/events.log is damaged at entry 2 ([its offset]): the file ends inside its frame. Nothing was changed; run `verify`, and restore the file from a backup
        [exit 1]
    without its first act
        verify finds: log/events.log is damaged at entry 1 (byte 0): entry 2 stands in its place
        [stderr] error [log-damaged]: log/events.log is damaged at entry 1 (byte 0): entry 2 stands in its place. Nothing was changed; run `verify`, and restore the file from a backup
        [exit 1]
    with a changed bit
        verify finds: log/events.log is damaged at entry 1 (byte 0): its frame fails its checksum
        [stderr] error [log-damaged]: log/events.log is damaged at entry 1 (byte 0): its frame fails its checksum. Nothing was changed; run `verify`, and restore the file from a backup
        [exit 1]
    empty
        verify finds: log/events.log is damaged at entry 1 (byte 0): the file ends here, but log/head names entry 2
        [stderr] error [log-damaged]: log/events.log is damaged at entry 1 (byte 0): the file ends here, but log/head names entry 2. Nothing was changed; run `verify`, and restore the file from a backup
        [exit 1]
    ");
}

#[test]
fn a_torn_write_is_set_aside_by_the_next_act() {
    let SmallLog { workspace, sound, .. } = SmallLog::new();
    workspace.write(LOG, [&sound, &sound[..50]].concat());
    assert_snapshot!(workspace.line("verify"), @"
    Intact: ok (the chain, the acts and the evidence agree)
    Re-derived: ok (0 attempts judged again from the evidence)
    Signed: not established (no act is signed)
    Trusted: not established (give `--trust-root`, the first admin's public key)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 2 acts, [some] blobs, 2 views
    Head: 2 [id]
    Note: the log ends in an unfinished write of 50 bytes, which was never acknowledged; the next act sets it aside
    [exit 0]
    ");
    assert_snapshot!(save(&workspace, "c"), @"
    Change contract: c
    Artifact: [tmp]/project/saved/c
    Clauses: 0
    Supersedes baseline clauses: 0
    [stderr] warning: an unfinished write of 50 bytes was moved to log/torn-3-[id]; it was never acknowledged
    [exit 0]
    ");
    assert_eq!(saved_ids(&workspace).len(), 3);
}

#[test]
fn eight_processes_appending_at_once_lose_nothing() {
    let (_site, workspace) = shop();
    let ids_of = |writer| (0..8).map(move |turn| format!("w{writer}-{turn}"));
    thread::scope(|scope| {
        // A reader beside them sees a whole log at every moment.
        scope.spawn(|| workspace.succeeds(&["verify"; 10]));
        side_by_side(0..8, |writer| {
            for id in ids_of(writer) {
                save(&workspace, &id).exits(0);
            }
        });
    });
    assert_eq!(saved_ids(&workspace), (0..8).flat_map(ids_of).collect());
    assert_snapshot!(workspace.line("verify"), @"
    Intact: ok (the chain, the acts and the evidence agree)
    Re-derived: ok (0 attempts judged again from the evidence)
    Signed: not established (no act is signed)
    Trusted: not established (give `--trust-root`, the first admin's public key)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 64 acts, [some] blobs, 64 views
    Head: 64 [id]
    [exit 0]
    ");
}

#[test]
fn no_acknowledged_act_is_lost_when_writers_are_killed() {
    let (_site, workspace) = shop();
    let mut random = Rng::with_seed(3);
    let wanted_kills = if is_thorough() { 1000 } else { 60 };
    let mut kills = 0;
    let mut acknowledged = BTreeSet::new();
    let mut lifetime = Duration::ZERO;
    for turn in 0.. {
        let id = format!("k{turn}");
        let started = Instant::now();
        let mut writer = start_saving(&workspace, &id);
        // Every sixth writer finishes, which says how long one lives on this machine at the moment.
        let outcome = if turn % 6 == 0 {
            let outcome = Outcome::of_child(writer).exits(0);
            lifetime = started.elapsed();
            outcome
        } else {
            thread::sleep(lifetime.mul_f64(random.f64()));
            writer.kill().unwrap();
            let outcome = Outcome::of_child(writer);
            workspace.line("verify").exits(0);
            outcome
        };
        if outcome.stdout.contains("Change contract:") {
            acknowledged.insert(id);
        }
        if outcome.code.is_none() {
            kills += 1;
        }
        if kills == wanted_kills {
            break;
        }
    }
    assert!(acknowledged.len() > wanted_kills / 6);
    assert!(saved_ids(&workspace).is_superset(&acknowledged));
}

/// These files, with a bit flipped in one of them, or its end cut off or overwritten.
fn corrupted(sound: &Image, turn: usize, random: &mut Rng) -> Image {
    let mut files = sound.clone();
    let bytes = random.choice(Vec::from_iter(files.values_mut().filter(|bytes| !bytes.is_empty()))).unwrap();
    let at = random.usize(..=bytes.iter().rposition(|byte| *byte != 0).unwrap());
    match turn % 3 {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes.truncate(at),
        _ => random.fill(&mut bytes[at..]),
    }
    files
}

#[test]
fn an_index_that_is_deleted_stale_or_corrupt_changes_no_answer_and_is_rebuilt() {
    let workspace = prebuilt::approved();
    let stale = workspace.files(INDEX);
    let foreign = prebuilt::failed_check().files(INDEX);
    workspace.line(TALLER).exits(0);
    let sound = workspace.files(INDEX);
    let expected = workspace.line("status --json").exits(0).stdout;

    let mut random = Rng::with_seed(5);
    let corrupt = (0..if is_thorough() { 500 } else { 30 }).map(|turn| corrupted(&sound, turn, &mut random));
    for (turn, files) in [Image::new(), stale, foreign].into_iter().chain(corrupt).enumerate() {
        workspace.remove(INDEX);
        for (name, bytes) in files {
            workspace.write(&format!("{INDEX}/{}", name.display()), bytes);
        }
        for _ in 0..2 {
            assert_eq!(workspace.line("status --json").exits(0).stdout, expected, "turn {turn}");
        }
        let logged = workspace.with_variable("FRONTEND_OBSERVER_LOG", "debug").line("status");
        logged.exits(0).says("the index was at entry 6");
    }
}
