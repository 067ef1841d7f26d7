//! How the commands bear a log of a thousand, a hundred thousand and a million acts, and how they compare with git.

use std::cell::Cell;
use std::io::{BufWriter, Write};
use std::process::Stdio;
use std::time::Duration;

use observer_store::{Log, Position};
use observer_tests::bench::{Cost, is_selected, medians, print_limit, print_ratio, timed};
use observer_tests::{Outcome, Recording, Workspace};
use serde_json::json;

fn main() {
    if !is_selected("scale") {
        return;
    }
    let recording = Recording::default();
    let [small, large, huge] = [1_000, 100_000, 1_000_000].map(|acts| {
        eprintln!("Making a log of {acts} acts");
        let project = recording.repeated(acts);
        project.write(".gitignore", ".frontend-observer/\nsaved/\n");
        project.git(&["init", "--quiet"]);
        project.line("replay").exits(0);
        project
    });
    small.line("verify").exits(0).says("Re-derived: ok");

    let run = |project: &Workspace, line| timed(&mut project.command_line(line));
    let (turn, repository) = (Cell::new(0), repository());
    let next = || turn.replace(turn.get() + 1);
    let append = [&small, &large, &huge].map(|project| move || append(project, next()));
    let [first, second, third, git] =
        medians(21, [&append[0], &append[1], &append[2], &|| commit(&repository, turn.get())]);
    print_growth("append", [first, second, third]);
    print_ratio("append", "git commit", [first, git], 2.0);

    // After the appends, since each command checks the last frame, and those of the filling are large.
    let status = [&small, &large, &huge].map(|project| move || run(project, "status"));
    print_growth("status", medians(21, [&status[0], &status[1], &status[2]]));

    let commits = as_commits(&large);
    let fsck = || timed(&mut commits.program("git", &["fsck", "--full"]));
    print_ratio("verify --quick", "git fsck", medians(5, [&|| run(&large, "verify --quick"), &fsck]), 0.2);

    // A million acts may not fit the page cache, so the time on the processor is given too.
    for line in ["replay", "verify"] {
        let turns = [(); 3].map(|()| [&huge, &large].map(|project| Cost::of(project, line)));
        let [cost, at_a_tenth] = [0, 1].map(|side| Cost::typical(turns.map(|turn| turn[side])));
        let row = format!("{line} 10^6");
        print_ratio(&row, "at 10^5", [cost.wall, at_a_tenth.wall], 12.0);
        print_ratio(&format!("{row}, processor"), "at 10^5", [cost.processor, at_a_tenth.processor], 12.0);
        print_limit(&row, "MB of memory", cost.peak_bytes.div_ceil(1_000_000), 256);
    }
}

fn print_growth(command: &str, [small, large, huge]: [Duration; 3]) {
    print_ratio(&format!("{command} 10^5"), "at 10^3", [large, small], 2.0);
    print_ratio(&format!("{command} 10^6"), "at 10^3", [huge, small], 5.0);
}

/// A command that records one act with one new blob and its view, and needs no browser.
fn append(project: &Workspace, turn: usize) -> Duration {
    project.write("contract.json", contract(turn));
    timed(&mut project.command_line("save-change-contract --contract-file contract.json --output saved"))
}

fn contract(turn: usize) -> String {
    let contract = json!({
        "artifactKind": "my-frontend-observer/frontend-contract", "schemaVersion": "1.0.0", "contractClass": "change",
        "contractId": format!("turn-{turn}"), "contractRequestId": "request", "activeBaselineIds": [], "clauses": [],
    });
    contract.to_string()
}

fn repository() -> Workspace {
    let repository = Workspace::default();
    repository.git(&["init", "--quiet", "--initial-branch=main"]);
    repository.write("contract.json", "");
    repository.git(&["add", "contract.json"]);
    repository
}

fn commit(repository: &Workspace, turn: usize) -> Duration {
    repository.write("contract.json", contract(turn));
    let settings = ["-c", "core.fsync=all", "-c", "user.name=Tester", "-c", "user.email=tester@example.test"];
    timed(repository.program("git", &settings).args(["commit", "--quiet", "--all", "--message=Save"]))
}

/// A packed repository with a commit for each act, which replaces its one file with that act.
fn as_commits(project: &Workspace) -> Workspace {
    let repository = repository();
    let mut git = repository.program("git", &["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
    let mut input = BufWriter::new(git.stdin.take().unwrap());
    for entry in Log::at(project.path(&project.stored("log"))).read(Position::START).unwrap().flat_map(Result::unwrap) {
        let header = format!("commit refs/heads/main\ncommitter Tester <tester@example.test> {} +0000", entry.seq);
        write!(input, "{header}\ndata 4\nAct\nM 100644 inline act.json\ndata {}\n", entry.act.len()).unwrap();
        input.write_all(&entry.act).unwrap();
    }
    drop(input);
    Outcome::from(git.wait_with_output().unwrap()).exits(0);
    repository
}
