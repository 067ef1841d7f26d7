//! `log`, `show` and `sync` read only the parts of a long log that they need.

use observer_tests::{Recording, Workspace};

use crate::common::change_contract;
use crate::common::team::{Team, act_ids};

/// The share of the log's file that a command reads.
fn share_read(workspace: &Workspace, line: &str) -> f64 {
    let log = workspace.path(&workspace.stored("log/events.log"));
    let trace = workspace.temporary().join("reads");
    let options = ["-f", "-e", "trace=read", "-P", log.to_str().unwrap(), "-o", trace.to_str().unwrap()];
    let mut strace = workspace.program("strace", &options);
    strace.arg(observer_tests::binary()).args(line.split(' '));
    observer_tests::Outcome::of(&mut strace).exits(0);
    let text = std::fs::read_to_string(trace).unwrap();
    let bytes: u64 = text.lines().filter_map(|call| call.rsplit(" = ").next()?.parse::<u64>().ok()).sum();
    bytes as f64 / log.metadata().unwrap().len() as f64
}

fn save_contract(workspace: &Workspace, name: &str) {
    workspace.write("contract.json", change_contract(name, serde_json::json!([])));
    workspace.line(&format!("save-change-contract --contract-file contract.json --output {name}")).exits(0);
}

#[test]
fn a_command_reads_a_small_part_of_a_long_log_and_answers_as_if_it_had_read_all() {
    let first = Recording::default().with_changes(24, 70);
    first.write(".gitignore", ".frontend-observer/\n");
    first.git(&["init", "-q", "-b", "main"]);
    first.git(&["add", "."]);
    first.git(&["commit", "-qm", "Start"]);
    let team = Team::around(first);
    let (first, second) = (&team.first, &team.synced_clone());

    let all = first.acts();
    let middle = all[all.len() / 2..].iter().find(|act| act["kind"] == "start").unwrap();
    let id = middle["id"].as_str().unwrap();
    let listed = |line: &str| {
        let lines = first.line(&format!("{line} --json")).exits(0).stdout;
        Vec::from_iter(lines.lines().map(|act| serde_json::from_str::<serde_json::Value>(act).unwrap()))
    };
    assert_eq!(listed(&format!("show {}", &id[..13]))[0], *middle);
    assert_eq!(listed(&format!("show {}", middle["seq"]))[0], *middle);
    assert_eq!(listed("log --last 300"), all[all.len() - 300..]);
    let of_change = all.iter().filter(|act| act["id"] == id || act["body"]["change"] == id).cloned();
    assert_eq!(listed(&format!("log --change {id}")), Vec::from_iter(of_change));

    for round in ["a", "b"] {
        save_contract(second, &format!("theirs-{round}"));
        second.line("sync").exits(0);
        save_contract(first, &format!("ours-{round}"));
        if round == "a" {
            first.line("sync").exits(0);
        }
    }
    for line in ["sync", "status", &format!("show {id}"), &format!("log --change {id}"), "log --last 5"] {
        let share = share_read(first, line);
        assert!(share > 0.0 && share < 0.5, "`{line}` read {share} of the log");
    }
    second.line("sync").exits(0);
    assert_eq!(act_ids(first), act_ids(second));
    first.line("verify --quick").exits(0);
}
