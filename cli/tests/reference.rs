//! `docs/commands.md` is the binary's own help. `UPDATE_DOCS=1 cargo test` writes it again.

use std::path::Path;
use std::process::Command;

fn help(command: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_frontend-observer")).args(command).arg("-h").output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap().lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// A section for each command below this one, and for each below those.
fn sections(command: &[&str]) -> String {
    let overview = help(command);
    let lists_commands = |paragraph: &&str| {
        paragraph.contains(":\n") && !["Arguments:", "Examples:"].iter().any(|other| paragraph.starts_with(other))
    };
    let listed = overview
        .split("\n\n")
        .skip(2)
        .take_while(|paragraph| !paragraph.starts_with("Options:"))
        .filter(lists_commands)
        .flat_map(|paragraph| paragraph.lines().skip(1))
        .filter_map(|line| line.split_whitespace().next());
    let section = |name| {
        let path = [command, &[name]].concat();
        format!("\n#{} {}\n\n```text\n{}```\n{}", "#".repeat(path.len()), path.join(" "), help(&path), sections(&path))
    };
    listed.filter(|name| *name != "help").map(section).collect()
}

#[test]
fn the_command_reference_is_the_help_text() {
    let reference = format!(
        "# Commands\n\nThis page is generated from the program's help.\n\n```text\n{}```\n{}",
        help(&[]),
        sections(&[])
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/commands.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &reference).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), reference);
}
