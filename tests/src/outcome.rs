//! How a program ended, and what it printed.

use std::fmt;
use std::path::Path;
use std::process::{Child, Command, Output};
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

use crate::transcript::{normalised, progress_in_order};

/// It displays as a transcript: stdout as it is, each line of stderr after `[stderr]`, and then the exit status.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// There is none if a signal ended the program.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Keeps the files that the output names.
    pub(crate) _folder: Option<Arc<TempDir>>,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code(), stdout, stderr, _folder: None }
    }
}

impl Outcome {
    /// Runs a command to its end.
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        match command.output() {
            Ok(output) => output.into(),
            Err(error) => panic!("{} could not be run: {error}", command.get_program().display()),
        }
    }

    /// Waits for a command that is already running.
    pub fn of_child(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }

    /// For a step whose words do not matter to the test.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream has `text`. It is for output that no transcript can pin.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "expected {text:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that neither stream has `text`, such as a secret.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "did not expect {text:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    fn has(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    /// Shows `text` as `[name]`, so that a transcript says which id or address it is.
    pub fn naming(&self, text: &str, name: &str) -> Self {
        let name = format!("[{name}]");
        Self { stdout: self.stdout.replace(text, &name), stderr: self.stderr.replace(text, &name), ..self.clone() }
    }

    /// The value of the first `Label: value` line.
    #[track_caller]
    pub fn label(&self, label: &str) -> String {
        let value = self.stdout.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("expected a line {label:?} in\n{}{}", self.stdout, self.stderr)).into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in\n{}{}", self.stdout, self.stderr))
    }

    /// The folder that the `Artifact` line names, or that of the first scene of `capture --json`.
    #[track_caller]
    pub fn artifact(&self) -> String {
        let first: Option<Value> = self.stdout.lines().next().and_then(|line| serde_json::from_str(line).ok());
        first.map_or_else(|| self.label("Artifact"), |scene| scene["artifact"].as_str().unwrap().into())
    }

    /// The manifest in that folder.
    #[track_caller]
    pub fn manifest(&self) -> Value {
        let file = Path::new(&self.artifact()).join("manifest.json");
        serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_stream(formatter, "", &self.stdout)?;
        write_stream(formatter, "[stderr] ", &progress_in_order(&self.stderr))?;
        match self.code {
            Some(code) => write!(formatter, "[exit {code}]"),
            None => write!(formatter, "[killed]"),
        }
    }
}

fn write_stream(formatter: &mut fmt::Formatter<'_>, mark: &str, text: &str) -> fmt::Result {
    for line in normalised(text).lines() {
        writeln!(formatter, "{}", format!("{mark}{line}").trim_end())?;
    }
    if !text.is_empty() && !text.ends_with('\n') {
        writeln!(formatter, "{mark}[no newline]")?;
    }
    Ok(())
}
