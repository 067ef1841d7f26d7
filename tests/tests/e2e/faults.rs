//! Each command that writes, with each of its file operations failing in turn, and with the power cut after each.
//!
//! A seeded sample of the operations is tried. `make test-faults` tries them all.

use std::collections::BTreeSet;
use std::path::Path;

use observer_store::{Log, Position};
use observer_tests::{Disk, Image, Loss, Outcome, Trace, Workspace, binary, is_thorough};
use serde_json::json;

use crate::common::prebuilt;
use crate::common::shop::{TALLER, approved_shop, page, shop};
use crate::common::{LOCK, LOG, change_contract};

const SAMPLE: usize = 10;
const FIRST_LOOKS: usize = 25;
const SAVE: &str = "save-change-contract --contract-file contract.json --output saved";

fn with_a_contract(project: Workspace) -> Workspace {
    project.write("contract.json", change_contract("first", json!([])));
    project
}

#[test]
fn the_first_act_of_a_project() {
    let (_site, project) = shop();
    withstands_faults(with_a_contract(project), SAVE);
}

#[test]
fn an_act_after_a_torn_write() {
    let project = with_a_contract(prebuilt::approved());
    let log = project.bytes(LOG);
    project.write(LOG, [&log, &log[..500]].concat());
    withstands_faults(project, SAVE);
}

#[test]
fn several_acts_and_blobs_at_once() {
    withstands_faults(prebuilt::approved(), TALLER);
}

#[test]
fn an_approval_and_its_lock_file() {
    withstands_faults(prebuilt::failed_check(), "approve");
}

#[test]
fn exporting_the_views() {
    withstands_faults(prebuilt::failed_check(), "export out");
}

#[test]
fn replaying_missing_views() {
    let project = prebuilt::failed_check();
    project.remove(".frontend-observer/evidence/observations");
    withstands_faults(project, "replay");
}

#[test]
fn collecting_garbage() {
    // `gc` keeps the last check, so there must be an earlier one, of another page.
    let (site, project) = approved_shop();
    for height in [70, 80] {
        site.page(&page(height));
        project.line("check").exits(1);
    }
    withstands_faults(project, "gc --keep-days 0");
}

#[test]
fn importing_a_bundle() {
    let project = prebuilt::approved();
    project.line("bundle --output log.zip").exits(0);
    project.remove(".frontend-observer");
    withstands_faults(project, "import log.zip");
}

#[test]
fn moving_the_log_into_gits_folder() {
    let project = with_a_contract(prebuilt::approved());
    project.git(&["init", "-q", "--template="]);
    withstands_faults(project, SAVE);
}

#[test]
fn a_sync_that_moves_this_clones_acts() {
    let project = with_a_contract(prebuilt::approved());
    project.write(".gitignore", ".frontend-observer/\nremote.git/\n");
    project.git(&["init", "-q", "--template=", "-b", "main"]);
    project.git(&["init", "-q", "--template=", "--bare", "remote.git"]);
    project.git(&["remote", "add", "origin", "remote.git"]);
    project.line("sync").exits(0);
    let other = project.copy();
    other.remove(".frontend-observer/clone");
    other.succeeds(&[TALLER, "sync"]);
    for (path, content) in other.files("remote.git") {
        project.write(&format!("remote.git/{}", path.display()), content);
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
    let project = prebuilt::approved();
    let done = project.copy();
    done.line(TALLER).exits(0);
    let subject = Subject::new(project, TALLER, &done);
    let mut codes = BTreeSet::new();
    for pages in 0..60 {
        let trial = subject.project.copy();
        let mut unshare = trial.program("unshare", &["--map-root-user", "--mount", "sh", "-c", SCRIPT, "sh"]);
        unshare.arg(binary()).args(shlex::split(TALLER).unwrap()).env("ROOM", (pages * 4096).to_string());
        let outcome = Outcome::of(&mut unshare);
        codes.insert(outcome.code);
        assert!(outcome.code == Some(0) || outcome.stderr.contains("No space left on device"), "{outcome}");
        subject.survived_failure(&trial, &outcome);
    }
    assert_eq!(codes, [Some(0), Some(1)].into());
}

fn withstands_faults(project: Workspace, line: &'static str) {
    let done = project.copy();
    let disk = Disk::of(&done);
    let trace = done.traced(line);
    let subject = Subject::new(project, line, &done);
    let failures = subject.fail_operations(&trace);
    let cuts = subject.cut_the_power(disk, &trace);
    eprintln!("{line}: {failures} failed operations, {cuts} power cuts");
}

/// A command, and what it does to a project when nothing goes wrong.
struct Subject {
    project: Workspace,
    line: &'static str,
    before: Image,
    after: Image,
    old_acts: Vec<[u8; 32]>,
    final_acts: Vec<[u8; 32]>,
}

/// What a power cut leaves of a project.
struct Cut {
    /// The place in the trace of the last call before it.
    step: usize,
    loss: Loss,
    image: Image,
    /// Whether the command had begun to print its result.
    is_acknowledged: bool,
}

impl Subject {
    /// `done` is a copy of the project in which the command has run.
    fn new(project: Workspace, line: &'static str, done: &Workspace) -> Self {
        let before = project.files("");
        let old_acts = acts(&project);
        Self { project, line, before, after: done.files(""), old_acts, final_acts: acts(done) }
    }

    /// Runs the command once for each sampled operation, which fails. Gives the number of faults that were reached.
    fn fail_operations(&self, trace: &Trace) -> usize {
        let mut operations = BTreeSet::from_iter(sampled(Vec::from_iter(&trace.operations)));
        // The last sync is sled's as it closes, where it panics on a failure.
        operations.extend(trace.operations.iter().rfind(|operation| operation.name == "fsync"));
        // In a repository, the first looks at the disk decide which log is used.
        if self.project.path(".git").exists() {
            operations.extend(trace.operations.iter().filter(|operation| operation.name == "statx").take(FIRST_LOOKS));
        }
        let mut reached = 0;
        for operation in &operations {
            let needs_room = operation.name.contains("write") || operation.name.contains("mkdir");
            let error = if needs_room { "ENOSPC" } else { "EIO" };
            println!("{operation:?} fails with {error}");
            let trial = self.project.copy();
            if let Some(outcome) = trial.failing(self.line, operation, error) {
                reached += 1;
                self.survived_failure(&trial, &outcome);
            }
        }
        assert!(reached * 2 >= operations.len(), "only {reached} of {} faults were reached", operations.len());
        reached
    }

    /// Tries a sample of the cuts before the acknowledgement, and all after it. Gives their number.
    fn cut_the_power(&self, mut disk: Disk, trace: &Trace) -> usize {
        let cuts = distinct_cuts(&mut disk, trace);
        assert!(ours(&disk.image(Loss::Nothing)) == ours(&self.after), "the model has missed an operation");
        let (late, early): (Vec<_>, Vec<_>) = cuts.into_iter().partition(|cut| cut.is_acknowledged);
        assert!(!late.is_empty() && !early.is_empty());
        let mut cuts = sampled(early);
        cuts.extend(late);
        for cut in &cuts {
            let call = &trace.calls[cut.step];
            println!("the power is cut after {} {:?}, losing {:?}", call.name, call.paths, cut.loss);
            let trial = Workspace::default();
            let gits = self.after.iter().filter(|(path, _)| is_gits(path));
            for (path, content) in ours(&cut.image).iter().chain(gits) {
                trial.write(path.to_str().unwrap(), content);
            }
            if matches!(cut.loss, Loss::Random(_)) {
                trial.line("replay").exits(0); // Half a view is a finding, like any other that differs.
            }
            self.survived(&trial, cut.is_acknowledged);
        }
        cuts.len()
    }

    fn survived_failure(&self, trial: &Workspace, outcome: &Outcome) {
        let succeeded = outcome.code == Some(0);
        assert!(succeeded || (outcome.code.is_some() && !outcome.stderr.is_empty()), "{outcome}");
        if succeeded && self.line.starts_with("export") {
            assert!(trial.files("out") == below(&self.after, "out"), "it reported success, but its files differ");
        }
        self.survived(trial, succeeded);
    }

    fn survived(&self, trial: &Workspace, is_acknowledged: bool) {
        let now = acts(trial);
        // An empty log does not verify beside a lock file that names approvals.
        let lacks_its_log = now.is_empty() && self.line.starts_with("import") && trial.path(LOCK).exists();
        trial.line("verify").exits(lacks_its_log.into());
        let files = trial.files("");
        let mut kept_acts = self.old_acts.iter().filter(|act| self.final_acts.contains(act));
        assert!(kept_acts.all(|act| now.contains(act)), "an earlier act is lost");
        let is_done = now.len() == self.final_acts.len() && now != self.old_acts;
        let copies_acts = self.line.starts_with("sync") || self.line.starts_with("import");
        assert!(is_done || now == self.old_acts || copies_acts, "only some of its acts are there");
        if is_acknowledged {
            assert_eq!(now.len(), self.final_acts.len(), "an acknowledged act is lost");
            let has_a_new_lock = |image: &Image| image.get(Path::new(LOCK)) != self.before.get(Path::new(LOCK));
            assert_eq!(has_a_new_lock(&files), has_a_new_lock(&self.after), "the lock file does not follow the log");
        }
        for (path, content) in &self.before {
            if is_record(path) && self.after.get(path) == Some(content) {
                assert!(files.get(path) == Some(content), "{path:?} has changed");
            }
        }

        // The work can be finished, and the index agrees with the log afterwards.
        if copies_acts || !is_done {
            std::fs::remove_dir_all(trial.path("out")).ok();
            trial.line(self.line).exits(0);
            assert_eq!(acts(trial).len(), self.final_acts.len());
            trial.line("verify").exits(0);
        }
        let indexed = trial.line("status --json").exits(0).stdout;
        std::fs::remove_dir_all(trial.path(&trial.stored("index"))).ok();
        assert_eq!(indexed, trial.line("status --json").exits(0).stdout);
    }
}

/// Replays the trace on the disk, and gives each different thing that a power cut could leave on the way.
fn distinct_cuts(disk: &mut Disk, trace: &Trace) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut states = BTreeSet::new();
    let mut remains = BTreeSet::new();
    let mut is_acknowledged = false;
    for (step, call) in trace.calls.iter().enumerate() {
        disk.apply(call);
        is_acknowledged |= call.name == "write" && call.arguments[0].starts_with("1<");
        if !states.insert((disk.image(Loss::Nothing), disk.image(Loss::Everything), is_acknowledged)) {
            continue;
        }
        for loss in [Loss::Nothing, Loss::Everything, Loss::Content, Loss::Random(step as u64)] {
            let image = disk.image(loss);
            if remains.insert((image.clone(), is_acknowledged)) {
                cuts.push(Cut { step, loss, image, is_acknowledged });
            }
        }
    }
    cuts
}

fn acts(project: &Workspace) -> Vec<[u8; 32]> {
    let frames = Log::at(project.path(&project.stored("log"))).read(Position::START).unwrap();
    frames.flat_map(Result::unwrap).map(|entry| entry.act_id).collect()
}

fn below(image: &Image, folder: &str) -> Image {
    image.iter().filter_map(|(path, content)| Some((path.strip_prefix(folder).ok()?.into(), content.clone()))).collect()
}

/// The files that are not git's.
fn ours(image: &Image) -> Image {
    image.clone().into_iter().filter(|(path, _)| !is_gits(path)).collect()
}

/// git is not traced, and looks after its own files.
fn is_gits(path: &Path) -> bool {
    !path.starts_with(".git/frontend-observer") && path.iter().any(|name| name.to_string_lossy().ends_with(".git"))
}

/// Whether it cannot be made again.
fn is_record(path: &Path) -> bool {
    let derived = ["index", "cache", "evidence", "catalog.json", "catalog.head"];
    !is_gits(path) && !path.iter().any(|name| derived.iter().any(|derived| name == *derived))
}

fn sampled<T>(mut all: Vec<T>) -> Vec<T> {
    if !is_thorough() {
        fastrand::Rng::with_seed(9).shuffle(&mut all);
        all.truncate(SAMPLE);
    }
    all
}
