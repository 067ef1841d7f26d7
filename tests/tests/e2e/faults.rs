//! Each command that writes, with each of its file operations failing in turn, and with the power cut after each.
//!
//! A seeded sample of the operations is tried. `make test-faults` tries them all.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use observer_store::{Log, Position};
use observer_tests::{Disk, Image, Loss, Outcome, Workspace, is_thorough};
use serde_json::json;

use crate::changes::TALLER;
use crate::{change_contract, page, shop};

const SAMPLE: usize = 10;
const SAVE: &str = "save-change-contract --contract-file contract.json --output saved";
const LOG: &str = ".frontend-observer/log/events.log";
const LOCK: &str = "frontend-observer.lock";

/// A command, and what it does to a project when nothing goes wrong.
struct Subject {
    project: Workspace,
    line: &'static str,
    before: Image,
    after: Image,
    old_acts: Vec<[u8; 32]>,
    final_acts: Vec<[u8; 32]>,
}

fn withstands_faults(project: Workspace, line: &'static str) {
    let run = project.copy();
    let (mut disk, trace) = (Disk::of(&run), run.traced(line));
    let (before, after, old_acts, final_acts) = (project.files(""), run.files(""), acts(&project), acts(&run));
    let subject = Subject { project, line, before, after, old_acts, final_acts };

    let mut reached = 0;
    // The last sync is sled's as it closes, where it panics on a failure.
    let last_sync = trace.operations.iter().rfind(|operation| operation.name == "fsync");
    let operations = BTreeSet::from_iter(sampled(Vec::from_iter(&trace.operations)).into_iter().chain(last_sync));
    for operation in &operations {
        let trial = subject.project.copy();
        let error = if operation.name.contains("write") || operation.name.contains("mkdir") { "ENOSPC" } else { "EIO" };
        println!("{operation:?} fails with {error}");
        let Some(outcome) = trial.failing(line, operation, error) else { continue };
        reached += 1;
        subject.survived_failure(&trial, outcome);
    }
    assert!(reached * 2 >= operations.len(), "only {reached} of {} faults were reached", operations.len());

    let (mut cuts, mut seen, mut acknowledged) = (Vec::new(), BTreeSet::new(), false);
    for (step, call) in trace.calls.iter().enumerate() {
        disk.apply(call);
        acknowledged |= call.name == "write" && call.arguments[0].starts_with("1<");
        let has_changed = seen.insert((disk.image(Loss::Nothing), disk.image(Loss::Everything), acknowledged));
        let losses = [Loss::Nothing, Loss::Everything, Loss::Content, Loss::Random(step as u64)];
        cuts.extend(
            losses.into_iter().filter(|_| has_changed).map(|loss| (step, loss, disk.image(loss), acknowledged)),
        );
    }
    let own = |image: &Image| Image::from_iter(image.clone().into_iter().filter(|(path, _)| !is_gits(path)));
    assert!(own(&disk.image(Loss::Nothing)) == own(&subject.after), "the model has missed an operation");
    let mut distinct = BTreeSet::new();
    cuts.retain(|(_, _, image, acknowledged)| distinct.insert((image.clone(), *acknowledged)));
    let (late, early): (Vec<_>, Vec<_>) = cuts.into_iter().partition(|(.., acknowledged)| *acknowledged);
    assert!(!late.is_empty() && !early.is_empty());
    let cuts = [sampled(early), late].concat();
    for (step, loss, image, acknowledged) in &cuts {
        println!("the power is cut after {} {:?}, losing {loss:?}", trace.calls[*step].name, trace.calls[*step].paths);
        let (trial, gits) = (Workspace::default(), subject.after.iter().filter(|(path, _)| is_gits(path)));
        own(image).iter().chain(gits).for_each(|(path, content)| trial.write(path.to_str().unwrap(), content));
        if matches!(loss, Loss::Random(_)) {
            trial.line("replay").exits(0); // Half a view is a finding, like any other that differs.
        }
        subject.survived(&trial, *acknowledged);
    }
    eprintln!("{line}: {reached} failed operations, {} power cuts", cuts.len());
}

impl Subject {
    fn survived_failure(&self, trial: &Workspace, outcome: Outcome) {
        let succeeded = outcome.code == Some(0);
        assert!(succeeded || (outcome.code.is_some() && !outcome.stderr.is_empty()), "{outcome:?}");
        if succeeded && self.line.starts_with("export") {
            assert!(trial.files("out") == below(&self.after, "out"), "it reported success, but its files differ");
        }
        self.survived(trial, succeeded);
    }

    fn survived(&self, trial: &Workspace, acknowledged: bool) {
        trial.line("verify").exits(0);
        let (now, files) = (acts(trial), trial.files(""));
        let is_kept = |act: &&[u8; 32]| self.final_acts.contains(act);
        assert!(self.old_acts.iter().filter(is_kept).all(|act| now.contains(act)), "an earlier act is lost");
        let is_done = now.len() == self.final_acts.len() && now != self.old_acts;
        let copies_acts = ["sync", "import"].iter().any(|command| self.line.starts_with(command));
        assert!(is_done || now == self.old_acts || copies_acts, "only some of its acts are there");
        if acknowledged {
            assert_eq!(now.len(), self.final_acts.len(), "an acknowledged act is lost");
            let [was, should_be, is] = [&self.before, &self.after, &files].map(|image| image.get(Path::new(LOCK)));
            assert_eq!(is == was, should_be == was, "the lock file does not follow the log");
        }
        for (path, content) in self.before.iter().filter(|(path, _)| is_record(path)) {
            assert!(self.after.get(path) != Some(content) || files.get(path) == Some(content), "{path:?} has changed");
        }

        // The work can be finished, and the index agrees with the log afterwards.
        if copies_acts || !is_done {
            std::fs::remove_dir_all(trial.path("out")).ok();
            let outcome = trial.line(self.line);
            assert_eq!(acts(trial).len(), self.final_acts.len(), "{outcome:?}");
            outcome.exits(0);
            trial.line("verify").exits(0);
        }
        let indexed = trial.line("status --json").exits(0).stdout;
        std::fs::remove_dir_all(trial.path(".frontend-observer/index")).ok();
        assert_eq!(indexed, trial.line("status --json").exits(0).stdout);
    }
}

fn acts(project: &Workspace) -> Vec<[u8; 32]> {
    let frames = Log::at(project.path(".frontend-observer/log")).read(Position::START).unwrap();
    frames.flat_map(Result::unwrap).map(|entry| entry.act_id).collect()
}

fn below(image: &Image, folder: &str) -> Image {
    let inside =
        |(path, content): (&PathBuf, &Vec<u8>)| Some((path.strip_prefix(folder).ok()?.into(), content.clone()));
    image.iter().filter_map(inside).collect()
}

/// git is not traced, and looks after its own files.
fn is_gits(path: &Path) -> bool {
    path.iter().any(|name| name.to_string_lossy().ends_with(".git"))
}

/// Whether it cannot be made again.
fn is_record(path: &Path) -> bool {
    let derived = ["index", "evidence", "catalog.json"];
    !is_gits(path) && !derived.iter().any(|name| path.starts_with(Path::new(".frontend-observer").join(name)))
}

fn sampled<T>(mut all: Vec<T>) -> Vec<T> {
    if !is_thorough() {
        fastrand::Rng::with_seed(9).shuffle(&mut all);
        all.truncate(SAMPLE);
    }
    all
}

fn with_a_contract(project: Workspace) -> Workspace {
    project.write("contract.json", change_contract("first", json!([])));
    project
}

/// An approved baseline, and two checks of a changed page.
fn checked() -> Workspace {
    let (site, project) = shop();
    let project = project.approved();
    for height in [70, 80] {
        site.page(&page(height));
        project.line("check").exits(1);
    }
    project
}

#[test]
fn the_first_act_of_a_project() {
    withstands_faults(with_a_contract(shop().1), SAVE);
}

#[test]
fn replaying_where_nothing_was_recorded() {
    shop().1.line("replay").exits(0).says("0 acts");
}

#[test]
fn an_act_after_a_torn_write() {
    let project = with_a_contract(shop().1.approved());
    let log = std::fs::read(project.path(LOG)).unwrap();
    project.write(LOG, [&log, &log[..500]].concat());
    withstands_faults(project, SAVE);
}

#[test]
fn several_acts_and_blobs_at_once() {
    withstands_faults(shop().1.approved(), TALLER);
}

#[test]
fn an_approval_and_its_lock_file() {
    withstands_faults(checked(), "approve");
}

#[test]
fn exporting_the_views() {
    withstands_faults(checked(), "export out");
}

#[test]
fn replaying_missing_views() {
    let project = checked();
    std::fs::remove_dir_all(project.path(".frontend-observer/evidence/observations")).unwrap();
    withstands_faults(project, "replay");
}

#[test]
fn collecting_garbage() {
    withstands_faults(checked(), "gc --keep-days 0");
}

#[test]
fn importing_a_bundle() {
    let project = shop().1.approved();
    project.line("bundle --output log.zip").exits(0);
    std::fs::remove_dir_all(project.path(".frontend-observer")).unwrap();
    withstands_faults(project, "import log.zip");
}

#[test]
fn a_sync_that_moves_this_clones_acts() {
    let project = with_a_contract(shop().1.approved());
    project.write(".gitignore", ".frontend-observer/\nremote.git/\n");
    project.git(&["init", "-q", "--template=", "-b", "main"]);
    project.git(&["init", "-q", "--template=", "--bare", "remote.git"]);
    project.git(&["remote", "add", "origin", "remote.git"]);
    project.line("sync").exits(0);
    let other = project.copy();
    std::fs::remove_file(other.path(".frontend-observer/clone")).unwrap();
    other.line(TALLER).exits(0);
    other.line("sync").exits(0);
    for (path, content) in other.files("remote.git") {
        project.write(Path::new("remote.git").join(path).to_str().unwrap(), content);
    }
    project.line(SAVE).exits(0);
    withstands_faults(project, "sync");
}

/// A small file system in a namespace of its own, which is filled to leave more room each time.
#[test]
#[ignore = "needs user namespaces; run `make test-faults`"]
fn a_disk_that_is_really_full() {
    const SCRIPT: &str = r#"
        set -e; mkdir "$TMPDIR/disk"; mount -t tmpfs -o size=8m small "$TMPDIR/disk"
        project=$PWD; cp -a . "$TMPDIR/disk"; cd "$TMPDIR/disk"
        cat /dev/zero > filler 2>/dev/null || truncate -s "-$ROOM" filler
        set +e; "$@"; code=$?
        rm filler; find "$project" -mindepth 1 -delete; cp -a . "$project"; exit $code"#;
    let (project, run) = (shop().1.approved(), |project: &Workspace| project.line(TALLER).exits(0));
    let done = project.copy();
    run(&done);
    let (before, after, old_acts, final_acts) = (project.files(""), done.files(""), acts(&project), acts(&done));
    let (subject, mut codes) =
        (Subject { project, line: TALLER, before, after, old_acts, final_acts }, BTreeSet::new());
    for pages in 0..60 {
        let trial = subject.project.copy();
        let mut unshare = trial.program("unshare", &["--map-root-user", "--mount", "sh", "-c", SCRIPT, "sh"]);
        unshare
            .arg(observer_tests::binary())
            .args(shlex::split(TALLER).unwrap())
            .env("ROOM", (pages * 4096).to_string());
        let outcome = Outcome::from(unshare.output().unwrap());
        codes.insert(outcome.code);
        assert!(outcome.code == Some(0) || outcome.stderr.contains("No space left on device"), "{outcome:?}");
        subject.survived_failure(&trial, outcome);
    }
    assert_eq!(codes, [Some(0), Some(1)].into());
}
