//! How the program behaves in a shell: help, completions, man pages, colour, `-v`, and pipes that close.

use std::fs::File;

use insta::assert_snapshot;
use observer_tests::{Outcome, Site, Workspace, binary, normalised, table};
use serde_json::json;

use crate::common::prebuilt;
use crate::common::shop::{TALLER, page};

/// A pipe whose reader has left before the first byte, as `head` does after its line.
fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn the_help_groups_the_commands_and_shows_examples() {
    let workspace = Workspace::default();
    assert_snapshot!(workspace.line("--help"), @"
    Decides whether a change to a web frontend did what was asked and nothing else, and keeps the proof

    Usage: frontend-observer [OPTIONS] <COMMAND>

    Everyday:
      init     Make this folder a project. It notices Playwright tests, a Storybook or a dev server, and takes a first capture
      capture  Capture the pages and keep them under an alias. This approves nothing
      approve  Make captures the baseline, and record who decided so. It first says what that accepts
      check    Capture the pages and judge them against the baseline
      status   Say what is approved, how the last check went and what to do next
      view     Look at the evidence, draw on it and review changes, in your browser

    Changes, designs and agents:
      change             Take a request from its scope, through attempts and reviews, to a new baseline
      annotation         Save marks on a capture or a design, and turn the confirmed ones into a contract or a new design
      import-reference   Import a design image, with its regions and what is required of them. This approves nothing
      approve-reference  Approve an imported design. The approval is a new reference, with an id of its own
      reference          List designs, look into one, or draw one beside the page
      mcp                Serve a coding agent over the Model Context Protocol, on stdin and stdout
      context            Print the facts of the last check that a coding agent needs, as one bounded line of JSON

    History and audit:
      log         List the acts, oldest first
      show        Explain one act: who, when, and on what evidence
      blame       List each approved change to a scene, newest first: both values, who, when and why
      verify      Say what the log, or a bundle, can be shown to be. Exits with 1 on any finding
      bundle      Write the evidence as a ZIP file that anyone can verify, with a page that anyone can read
      checkpoint  Print a signed statement of how far the log has come. Keep it where the log's keeper cannot write
      trust       Say who may sign, and what must be signed. An admin signs each of these acts

    Sharing and upkeep:
      sync    Share the log through a git remote. Exits with 1 if an act had to be set aside or held back
      gate    In CI: pull the log, verify it, and pass only pages that match reviewed baselines
      import  Take in a whole project's bundle, or a project of my-frontend-observer
      export  Write the catalog and every manifest folder somewhere else
      redact  Withdraw evidence for good, such as a picture that shows a secret. An admin signs it
      gc      Drop the evidence of old plain checks. No act is removed, nor anything that another act rests on
      replay  Rebuild the index, the views and a missing lock file from the log

    Manifests, one step at a time:
      observe                      Capture one page into an observation folder
      compare                      Compare two observation folders
      approve-baseline             Approve a hand-written baseline contract for one observation
      save-change-contract         Store a hand-written change contract
      evaluate-contract            Judge a comparison by a baseline contract and a change contract
      evaluate-reference-fidelity  Measure an observation against a design's requirements. It writes nothing

    Setup:
      demo         Write a sample site and project, serve it, and run a whole story on it
      doctor       Test the browser, the driver, the config, the server and the log, and say how to mend each
      browser      Keep a browser warm between commands, which then use it by themselves
      schema       Print the JSON Schema of the config, the check result or a manifest
      completions  Print a script that completes commands and flags in a shell
      man          Print the man page, or write one for every command

    Options:
      -v, --verbose...  Say on stderr what is being done. Twice, also each call to the browser
      -h, --help        Print help
      -V, --version     Print version

    Examples:
      frontend-observer demo
      frontend-observer init --url http://localhost:3000
      frontend-observer capture baseline
      frontend-observer approve baseline
      frontend-observer check
    [exit 0]
    ");
    let help = workspace.line("check --help").exits(0).stdout;
    assert_snapshot!(&help[help.find("Examples:").unwrap()..], @"
    Examples:
      frontend-observer check --watch
      frontend-observer check --request 'sidebar.width -30' --allow 'page reflow'
      frontend-observer check --junit report.xml
    ");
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
        let completed = workspace.tool("bash", &[&["-c", complete, "bash"], typed].concat());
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
    let workspace = prebuilt::approved();
    let on_a_terminal = |argument, no_color| {
        let mut python = workspace.program("python3", &["-c", "import pty, sys; pty.spawn(sys.argv[1:])"]);
        // `CI` turns off the progress bar, which moves the cursor.
        python.arg(binary()).arg(argument).env("TERM", "xterm").env("CI", "1").env("NO_COLOR", no_color);
        Outcome::of(&mut python).exits(0)
    };
    let first_marked_lines =
        [("check", "PASS"), ("--help", "Everyday:"), ("--wrong", "error:")].map(|(argument, word)| {
            let line_of =
                |outcome: Outcome| normalised(outcome.stdout.lines().find(|line| line.contains(word)).unwrap());
            let coloured = line_of(on_a_terminal(argument, ""));
            let plain = line_of(on_a_terminal(argument, "1").never_says("\x1b"));
            (argument, format!("{coloured}\n{plain}"))
        });
    assert_snapshot!(table(first_marked_lines), @"
    check
        [escape][1;32mCheck: PASS[escape][0m
        Check: PASS
    --help
        [escape][1m[escape][4mEveryday:[escape][0m
        Everyday:
    --wrong
        [escape][1m[escape][31merror:[escape][0m unexpected argument '[escape][33m--wrong[escape][0m' found
        error: unexpected argument '--wrong' found
    ");
    workspace.line("check").exits(0).never_says("\x1b");
}

#[test]
fn verbose_tells_each_stage_on_stderr_and_no_secret() {
    let keys =
        json!({ "headers": { "X-Token": { "env": "TOKEN" } }, "pages": { "home": { "path": "/?key=hunter2" } } });
    let site = Site::with_page(&page(60));
    let workspace = Workspace::project(&site, keys).with_variable("TOKEN", "hunter2-header").approved();
    assert_eq!(workspace.line("check --json").exits(0).stderr, "");
    let told = workspace.line("check --json -v").exits(0);
    assert_eq!(told.json()["status"], "PASS");
    assert_snapshot!(normalised(&told.stderr), @"
    [elapsed]  the index was at entry 3
    [elapsed]  starting [program]
    [elapsed]  Chromium [version] is ready
    [elapsed]  visiting http://127.0.0.1:[port]/ at 800x600
    [elapsed]  captured http://127.0.0.1:[port]/ at 800x600
    [elapsed]  entry 4 is recorded and shown
    ");
    // The trace of DevTools calls differs with the browser's timing.
    workspace.line("-vv check").exits(0).says("Page.navigate").never_says("hunter2");
    workspace.line("-v check --wrong").exits(3);
}

#[test]
fn verbose_tells_where_a_sync_goes_and_no_password() {
    let workspace = prebuilt::approved();
    workspace.git(&["init", "-q"]);
    workspace.git(&["init", "-q", "--bare", "../remote.git"]);
    assert_snapshot!(workspace.line("sync ../remote.git -v"), @"
    Received: 0 acts
    Sent: 2 acts
    Remote head: 2 [id]
    [stderr] [elapsed]  syncing with ../remote.git
    [stderr] [elapsed]  the log was moved to [tmp]/project/.git/frontend-observer/project
    [stderr] [elapsed]  the index was at entry 0
    [stderr] [elapsed]  the index was at entry 2
    [stderr] [elapsed]  the index was at entry 2
    [stderr] [elapsed]  the index was at entry 2
    [stderr] [elapsed]  the remote is at entry 2
    [exit 0]
    ");
    let no_repository = Site::with_page("").url().replace("//", "//me:hunter2@");
    // The rest of this error is in the words of git, which differ between its versions.
    workspace.run(&["sync", "-v", &no_repository]).exits(1).says("syncing with http://127.0.0.1").never_says("hunter2");
}

#[test]
fn a_closed_pipe_is_quiet_and_changes_no_exit_code() {
    let workspace = prebuilt::failed_check();
    let observe = format!("observe --url {}", Site::with_page(&page(60)).url());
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
        ("browser status", 0),
        ("schema config", 0),
        ("completions zsh", 0),
        ("man", 0),
        ("--help", 0),
    ];
    for (line, code) in cases {
        let outcome = Outcome::of(workspace.command_line(line).stdout(closed_pipe()));
        assert_eq!(outcome.code, Some(code), "{line}: {}", outcome.stderr);
        outcome.never_says("pipe").never_says("could not be written");
    }
    for (line, code) in [("check -v", 1), ("checkpoint", 0), ("check --wrong", 3), ("show 999", 1)] {
        Outcome::of(workspace.command_line(line).stdout(closed_pipe()).stderr(closed_pipe())).exits(code);
    }
    Outcome::of(Workspace::default().command_line("browser status").stdout(closed_pipe())).exits(1).never_says("pipe");
    let hello = r#"{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}"#;
    workspace
        .write("hello", format!("{{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\",\"params\":{hello}}}\n"));
    let hello = File::open(workspace.path("hello")).unwrap();
    Outcome::of(workspace.command_line("mcp").stdin(hello).stdout(closed_pipe())).exits(0).never_says("pipe");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_a_full_disk_loses_is_no_success() {
    let lost = |workspace: Workspace, line| {
        Outcome::of(workspace.command_line(line).stdout(File::create("/dev/full").unwrap()))
    };
    assert_snapshot!(lost(prebuilt::approved(), "checkpoint"), @"
    [stderr] note: this checkpoint is unsigned, because there is no signing key
    [stderr] error: the output could not be written: No space left on device (os error 28)
    [exit 1]
    ");
    // A pass that no one could read is blocked, and a failure stays one.
    assert_snapshot!(lost(prebuilt::approved(), "check --json"), @"
    [stderr] error: the output could not be written: No space left on device (os error 28)
    [exit 3]
    ");
    assert_snapshot!(lost(prebuilt::failed_check(), "check --json"), @"
    [stderr] error: the output could not be written: No space left on device (os error 28)
    [exit 1]
    ");
}
