//! The tutorial, run as it is written.
//!
//! A `console` block is a transcript. A command must exit with 0, unless `echo $?` follows it. The `sh` block is the
//! web server, and any other block is the file that the line before it names.

use std::io::{BufRead, BufReader};
use std::process::Child;

use observer_tests::{Outcome, Workspace, binary, repository};

const PORT: &str = "8000";

struct Server {
    process: Child,
    port: String,
}

impl Server {
    /// On a port that the system chooses.
    fn start(workspace: &Workspace, command: &str) -> Self {
        let script = format!("exec {}", command.replace(PORT, "0"));
        let process = workspace.program("sh", &["-c", &script]).env("PYTHONUNBUFFERED", "1").spawn().unwrap();
        let mut server = Self { process, port: String::new() };
        let greeting = BufReader::new(server.process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        server.port = greeting.split(' ').skip_while(|word| *word != "port").nth(1).unwrap().into();
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// `…` stands for any text.
fn line_fits(shown: &str, line: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return shown == line };
    line.strip_prefix(start)
        .is_some_and(|line| (0..=line.len()).filter_map(|at| line.get(at..)).any(|end| line_fits(rest, end)))
}

/// `...` stands for any lines.
fn fits(shown: &[&str], lines: &[&str]) -> bool {
    match (shown, lines) {
        (["...", rest @ ..], _) => (0..=lines.len()).any(|at| fits(rest, &lines[at..])),
        ([first, rest @ ..], [line, more @ ..]) => line_fits(first, line) && fits(rest, more),
        _ => shown.is_empty() && lines.is_empty(),
    }
}

fn play(workspace: &Workspace, transcript: &str) {
    let transcript = format!("\n{transcript}");
    let mut steps = transcript.split("\n$ ").skip(1).map(|step| Vec::from_iter(step.lines())).peekable();
    while let Some(step) = steps.next() {
        let status = steps.next_if(|next| next[0] == "echo $?").map_or(0, |echo| echo[1].parse().unwrap());
        let output = workspace.program("sh", &["-c", &format!("exec 2>&1; {}", step[0])]).output().unwrap();
        let printed = Outcome::from(output).exits(status).stdout;
        assert!(
            fits(&step[1..], &Vec::from_iter(printed.lines())),
            "shown:\n{}\n\nprinted:\n{printed}",
            step.join("\n")
        );
    }
}

#[test]
fn the_tutorial_does_what_it_shows() {
    let path = format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap());
    let workspace = Workspace::default().with_variable("PATH", &path);
    workspace.write("../.gitconfig", "[user]\nname = Tester\nemail = tester@example.test\n");
    let text = std::fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    let mut server = None;
    for [prose, block] in Vec::from_iter(text.split("```")).as_chunks().0 {
        match block.split_once('\n').unwrap() {
            ("sh", command) => server = Some(Server::start(&workspace, command)),
            ("console", transcript) => play(&workspace, &transcript.replace(PORT, &server.as_ref().unwrap().port)),
            (_, content) => workspace.write(prose.rsplit('`').nth(1).unwrap(), content),
        }
    }
    assert!(workspace.path("evidence.zip").exists());
}

#[test]
fn only_a_gap_in_the_shown_output_excuses_a_difference() {
    assert!(fits(&["a … d", "...", "f"], &["a b c d", "e", "f"]));
    assert!(!fits(&["a … d"], &["a b c d e"]));
    assert!(!fits(&["a", "c"], &["a", "b", "c"]));
    assert!(!fits(&["a"], &["a", "b"]));
    assert!(!fits(&["...", "b"], &["a"]));
}
