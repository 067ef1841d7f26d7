//! A temporary folder in which the real binary runs with a clean environment.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Site;

/// The binary of the profile that this test or benchmark was built with.
pub fn binary() -> PathBuf {
    let binary = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("frontend-observer");
    assert!(binary.exists(), "{} is not built; run `make test` or `make bench`", binary.display());
    binary
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Whether to try every fault and many more seeds, as `make test-faults` does.
pub fn is_thorough() -> bool {
    std::env::var_os("THOROUGH").is_some()
}

/// Waits for something that another process does. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub struct Workspace {
    folder: Arc<TempDir>,
    name: &'static str,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Keeps the files that the output names.
    _folder: Option<Arc<TempDir>>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::named("project")
    }
}

impl Workspace {
    /// An empty folder of this name.
    pub fn named(name: &'static str) -> Self {
        let folder = tempfile::Builder::new().prefix("fo").tempdir().unwrap();
        [name, "tmp"].iter().for_each(|name| fs::create_dir(folder.path().join(name)).unwrap());
        Self { folder: folder.into(), name, variables: Vec::new() }
    }

    /// A 2.0.0 project for `site`, with the scene `home@desktop` unless `keys` says otherwise.
    pub fn project(site: &Site, keys: Value) -> Self {
        let workspace = Self::default();
        workspace.write("frontend-observer.json", "{}");
        workspace.configure(json!({ "schemaVersion": "2.0.0", "baseUrl": site.url(), "viewports": { "desktop": "800x600" }, "pages": { "home": { "path": "/" } } }));
        workspace.configure(keys);
        workspace
    }

    /// Captures the pages as they are now, and approves them.
    #[track_caller]
    pub fn approved(self) -> Self {
        self.run(&["capture", "baseline", "--replace"]).exits(0);
        self.run(&["approve", "baseline"]).exits(0);
        self
    }

    /// Replaces these keys of the config. `null` removes one.
    pub fn configure(&self, keys: Value) {
        let mut config = self.json("frontend-observer.json").as_object().unwrap().clone();
        config.extend(keys.as_object().unwrap().clone());
        config.retain(|_, value| !value.is_null());
        self.write("frontend-observer.json", Value::Object(config).to_string());
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(self.name).join(relative)
    }

    /// Where the binary keeps its temporary files.
    pub fn temporary(&self) -> PathBuf {
        self.folder.path().join("tmp")
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    #[track_caller]
    pub fn json(&self, relative: &str) -> Value {
        serde_json::from_str(&self.read(relative)).unwrap()
    }

    /// Every file at or below `relative`, by its path below that.
    pub fn files(&self, relative: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(relative);
        let files = walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files.map(|file| (file.path().strip_prefix(&root).unwrap().into(), fs::read(file.path()).unwrap())).collect()
    }

    /// Any program, in the project's folder and with none of this machine's settings.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let inherited =
            std::env::vars().filter(|(name, _)| name == "PATH" || name.starts_with("FRONTEND_OBSERVER_CHROME"));
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.path("")).env_clear().envs(inherited);
        command
            .env("HOME", self.folder.path())
            .env("TMPDIR", self.temporary())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.folder.path());
        command.env("FRONTEND_OBSERVER_ACTOR", "Tester <tester@example.test>").envs(self.variables.clone());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(binary(), arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome { _folder: Some(self.folder.clone()), ..self.command(arguments).output().unwrap().into() }
    }

    /// The arguments are split as a shell would split them.
    pub fn command_line(&self, line: &str) -> Command {
        self.command(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn line(&self, line: &str) -> Outcome {
        Outcome { _folder: Some(self.folder.clone()), ..self.command_line(line).output().unwrap().into() }
    }

    pub fn spawn(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.test"];
        Outcome::from(self.program("git", &[&identity, arguments].concat()).output().unwrap())
            .exits(0)
            .stdout
            .trim()
            .into()
    }

    /// The acts in the log, oldest first.
    #[track_caller]
    pub fn acts(&self) -> Vec<Value> {
        self.run(&["log", "--json"]).exits(0).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The command lines of the processes that runs of the binary have left, and the temporary files.
    pub fn leftovers(&self) -> Vec<String> {
        let marker = self.temporary().display().to_string();
        let process = |entry: fs::DirEntry| {
            let read =
                |name| String::from_utf8_lossy(&fs::read(entry.path().join(name)).unwrap_or_default()).into_owned();
            let (command, group) = (read("cmdline"), read("stat").rsplit(") ").next()?.split(' ').nth(2)?.to_owned());
            let marked = command.contains(&marker) || read("environ").contains(&marker);
            Some((entry.file_name().into_string().ok()?, group, command, marked))
        };
        let all: Vec<_> = fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(process).collect();
        // Chromium's children overwrite their environment, and are known by the leader of their group.
        let led = |group: &String| all.iter().any(|(pid, .., marked)| pid == group && *marked);
        let ours = all.iter().filter(|(_, group, command, marked)| *marked || (led(group) && !command.is_empty()));
        let files = fs::read_dir(self.temporary()).unwrap().map(|file| file.unwrap().path().display().to_string());
        ours.map(|(pid, _, command, _)| format!("{pid} {command}")).chain(files).collect()
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { code: output.status.code(), stdout, stderr, _folder: None }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream has `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "expected {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "did not expect {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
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

    /// The manifest in the folder that the `Artifact` line names.
    #[track_caller]
    pub fn manifest(&self) -> Value {
        serde_json::from_slice(&fs::read(Path::new(&self.label("Artifact")).join("manifest.json")).unwrap()).unwrap()
    }
}
