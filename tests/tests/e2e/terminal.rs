//! How the program behaves in a shell: help, completions, man pages, colour, `-v`, and pipes that close.

use std::fs::File;
use std::process::Command;

use observer_tests::{Outcome, Workspace, binary};
use serde_json::json;

use crate::changes::TALLER;
use crate::{page, shop};

fn finished(command: &mut Command) -> Outcome {
    command.output().unwrap().into()
}

/// A pipe whose reader has left before the first byte, as `head` does after its line.
fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn the_help_groups_the_commands_and_shows_examples() {
    let workspace = Workspace::default();
    let help = workspace.line("--help").exits(0).says("Everyday:\n  init ").says("History and audit:\n  log ");
    help.says("Examples:\n  frontend-observer demo\n").never_says("\x1b");
    workspace.line("check --help").exits(0).says("Examples:\n  frontend-observer check --watch\n");
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let workspace = Workspace::default();
    workspace.write("completions", workspace.line("completions bash").exits(0).stdout);
    let complete = r#"source ./completions; COMP_WORDS=(frontend-observer "$@"); COMP_CWORD=$#
        $(complete -p frontend-observer | sed 's/.*-F \([^ ]*\).*/\1/') frontend-observer "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}""#;
    for (typed, expected) in
        [(&["bl"][..], "blame"), (&["change", "start", "--act"], "--activate"), (&["schema", "conf"], "config")]
    {
        let completed = finished(&mut workspace.program("bash", &[&["-c", complete, "bash"], typed].concat()));
        assert_eq!(completed.exits(0).stdout.trim(), expected);
    }
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        workspace.run(&["completions", shell]).exits(0).says("bindings-file");
    }
}

#[test]
fn each_command_has_a_man_page() {
    let workspace = Workspace::default();
    let overview = workspace.line("man").exits(0).says(".TH frontend-observer 1").never_says("\x1b").stdout;
    workspace.line("man --output share/man1").exits(0);
    let cited: Vec<_> = overview.lines().filter_map(|line| line.strip_suffix("(1)")).collect();
    assert!(cited.len() > 30, "{overview}");
    for name in cited {
        assert!(workspace.read(&format!("share/man1/{}.1", name.replace('\\', ""))).contains(".SH SYNOPSIS"));
    }
    assert!(workspace.read("share/man1/frontend-observer-change-start.1").contains(r"\-\-activate"));
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let (_site, workspace) = shop();
    let workspace = workspace.approved();
    let on_terminal = |argument, no_color| {
        let (script, binary) = ("import pty, sys; pty.spawn(sys.argv[1:])", binary());
        let mut python = workspace.program("python3", &["-c", script, binary.to_str().unwrap(), argument]);
        // `CI` turns off the progress bar, which moves the cursor.
        finished(python.env("TERM", "xterm").env("CI", "1").env("NO_COLOR", no_color)).exits(0)
    };
    for (argument, text) in [("check", "PASS"), ("--help", "Everyday:"), ("--wrong", "error:")] {
        on_terminal(argument, "").says(text).says("\x1b[");
        on_terminal(argument, "1").says(text).never_says("\x1b");
    }
    workspace.line("check").exits(0).never_says("\x1b");
}

#[test]
fn verbose_tells_each_stage_on_stderr_and_no_secret() {
    let (site, workspace) = shop();
    let workspace = workspace.with_variable("TOKEN", "hunter2-header");
    workspace.configure(
        json!({ "headers": { "X-Token": { "env": "TOKEN" } }, "pages": { "home": { "path": "/?key=hunter2" } } }),
    );
    let workspace = workspace.approved();
    assert_eq!(workspace.line("check --json").exits(0).stderr, "");
    let told = workspace.line("check --json -v").exits(0);
    assert_eq!(told.json()["status"], "PASS");
    let visit = format!("captured {}/ at 800x600", site.url());
    let mut lines = told.stderr.lines();
    for stage in ["starting /", "is ready", "visiting", &visit, "entry 4 is recorded"] {
        assert!(lines.any(|line| line.contains(stage)), "no {stage:?} in its place in\n{}", told.stderr);
    }
    told.never_says("Page.navigate");
    workspace.line("-vv check").exits(0).says("Page.navigate").never_says("hunter2");
    workspace.line("-v check --wrong").exits(3);

    workspace.git(&["init", "-q"]);
    workspace.git(&["init", "-q", "--bare", "../remote.git"]);
    workspace
        .line("sync ../remote.git -v")
        .exits(0)
        .says("syncing with ../remote.git")
        .says("the remote is at entry 5");
    let refusing = site.url().replace("//", "//me:hunter2@");
    workspace.run(&["sync", "-v", &refusing]).exits(1).says("syncing with http://127.0.0.1").never_says("hunter2");
}

#[test]
fn a_closed_pipe_is_quiet_and_changes_no_exit_code() {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    site.page(&page(90));
    let observe = format!("observe --url {}", site.url());
    let cases = [
        ("check", 1),
        ("check --json", 1),
        ("check --markdown /dev/stdout", 1),
        ("context", 0),
        (TALLER, 0),
        ("change handoff", 0),
        ("change check", 1),
        ("change show", 0),
        ("change list", 0),
        ("capture other", 0),
        (&observe, 0),
        ("status", 0),
        ("log", 0),
        ("log --json", 0),
        ("log --csv", 0),
        ("show 1", 0),
        ("blame home@desktop", 0),
        ("verify", 0),
        ("verify --require signed", 1),
        ("trust list", 0),
        ("reference list", 0),
        ("annotation list", 0),
        ("bundle --output all.zip", 0),
        ("export views", 0),
        ("replay", 0),
        ("gc", 0),
        ("doctor", 0),
        ("browser status", 1),
        ("schema config", 0),
        ("completions zsh", 0),
        ("man", 0),
        ("--help", 0),
    ];
    for (line, code) in cases {
        let outcome = finished(workspace.command_line(line).stdout(closed_pipe()));
        assert_eq!(outcome.code, Some(code), "{line}: {}", outcome.stderr);
        outcome.never_says("pipe").never_says("could not be written");
    }
    for (line, code) in [("check -v", 1), ("checkpoint", 0), ("check --wrong", 3), ("show 999", 1)] {
        finished(workspace.command_line(line).stdout(closed_pipe()).stderr(closed_pipe())).exits(code);
    }
    let hello = r#"{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}"#;
    workspace
        .write("hello", format!("{{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\",\"params\":{hello}}}\n"));
    let hello = std::fs::File::open(workspace.path("hello")).unwrap();
    finished(workspace.command_line("mcp").stdin(hello).stdout(closed_pipe())).exits(0).never_says("pipe");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_a_full_disk_loses_is_no_success() {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    let lost = |line| finished(workspace.command_line(line).stdout(File::create("/dev/full").unwrap()));
    lost("checkpoint").exits(1).says("the output could not be written: No space left");
    lost("check --json").exits(3);
    site.page(&page(90));
    lost("check --json").exits(1);
}
