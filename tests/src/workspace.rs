//! A temporary folder in which the real binary runs with a clean environment.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use observer_capture::Supervised;
use observer_store::git::Checkout;
use observer_store::{BlobStore, Hash};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, Site, table};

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

/// A clone is the same folder. [`Workspace::copy`] makes another.
#[derive(Clone)]
pub struct Workspace {
    folder: Arc<TempDir>,
    name: &'static str,
    variables: Vec<(String, String)>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self::named("project")
    }
}

impl Workspace {
    /// An empty folder of this name.
    pub fn named(name: &'static str) -> Self {
        let folder =
            tempfile::Builder::new().prefix("fo").tempdir_in(std::env::temp_dir().canonicalize().unwrap()).unwrap();
        fs::create_dir(folder.path().join(name)).unwrap();
        fs::create_dir(folder.path().join("tmp")).unwrap();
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

    /// A frozen project of `migrations/samples`, whose `state` folder is its `.frontend-observer`.
    pub fn sample(name: &str) -> Self {
        let workspace = Self::default();
        let files = repository().join("migrations/samples").join(name).join(".");
        workspace.tool("cp", &["-R", files.to_str().unwrap(), "."]).exits(0);
        fs::rename(workspace.path("state"), workspace.path(".frontend-observer")).unwrap();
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

    /// The same folder, whose commands also get this variable.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        let mut same = self.clone();
        same.variables.push((name.into(), value.into()));
        same
    }

    /// Another folder with the same files and variables.
    pub fn copy(&self) -> Self {
        let copy = Self { variables: self.variables.clone(), ..Self::default() };
        // The files keep their times, by which an index knows that its log has not been edited.
        self.tool("cp", &["-a", ".", copy.path("").to_str().unwrap()]).exits(0);
        copy
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(self.name).join(relative)
    }

    /// The path of a part of the store, such as `log`. In a git repository the store moves into git's folder.
    pub fn stored(&self, part: &str) -> String {
        match Checkout::around(&self.path("")).filter(|_| !self.path(".frontend-observer/log").exists()) {
            Some(checkout) => checkout.common.join("frontend-observer/project").join(part).display().to_string(),
            None => format!(".frontend-observer/{part}"),
        }
    }

    /// The content of each blob in the store, by its digest.
    pub fn blobs(&self) -> BTreeMap<String, Vec<u8>> {
        let store = BlobStore::at(self.path(&self.stored("blobs")));
        store
            .list()
            .unwrap()
            .into_iter()
            .map(Hash::from)
            .map(|digest| (digest.to_string(), store.get(digest).unwrap()))
            .collect()
    }

    /// Where the binary keeps its temporary files.
    pub fn temporary(&self) -> PathBuf {
        self.folder.path().join("tmp")
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), content).unwrap();
    }

    /// Writes a file that can be run, and gives its absolute path.
    pub fn write_script(&self, relative: &str, script: &str) -> String {
        // A file that this process had open for writing might still be open in a child of another thread, and so busy.
        self.tool("sh", &["-c", r#"mkdir -p "$(dirname "$0")" && printf %s "$1" >"$0""#, relative, script]).exits(0);
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(relative).display().to_string()
    }

    /// Removes a file, or a folder with all that is in it.
    #[track_caller]
    pub fn remove(&self, relative: &str) {
        let path = self.path(relative);
        let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        removed.unwrap_or_else(|error| panic!("{relative}: {error}"));
    }

    #[track_caller]
    pub fn bytes(&self, relative: &str) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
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

    /// Runs another program than ours to its end.
    #[track_caller]
    pub fn tool(&self, program: &str, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.program(program, arguments))
    }

    /// Starts a server. It ends when the result is dropped or the tests end, even if they fail.
    pub fn background(&self, program: &str, arguments: &[&str]) -> Supervised {
        Supervised::spawn(|_| Ok(self.program(program, arguments))).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(binary(), arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome { _folder: Some(self.folder.clone()), ..Outcome::of(&mut self.command(arguments)) }
    }

    /// The arguments are split as a shell would split them.
    pub fn command_line(&self, line: &str) -> Command {
        self.command(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub fn line(&self, line: &str) -> Outcome {
        Outcome { _folder: Some(self.folder.clone()), ..Outcome::of(&mut self.command_line(line)) }
    }

    /// Runs command lines that must all succeed.
    #[track_caller]
    pub fn succeeds(&self, lines: &[&str]) {
        for line in lines {
            let outcome = self.line(line);
            assert_eq!(outcome.code, Some(0), "$ {line}\n{outcome}");
        }
    }

    /// Runs command lines, and gives each with its outcome.
    pub fn transcript(&self, lines: &[&str]) -> String {
        table(lines.iter().map(|line| (format!("$ {line}"), self.line(line))))
    }

    pub fn spawn(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.test"];
        self.tool("git", &[&identity, arguments].concat()).exits(0).stdout.trim().into()
    }

    /// The acts in the log, oldest first.
    #[track_caller]
    pub fn acts(&self) -> Vec<Value> {
        self.run(&["log", "--json"]).exits(0).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The kinds of those acts, with a space between them.
    #[track_caller]
    pub fn kinds(&self) -> String {
        self.acts().iter().map(|act| act["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    /// The processes that runs of the binary have left, each as its id and command line, and the temporary files.
    pub fn leftovers(&self) -> Vec<String> {
        let marker = self.temporary().display().to_string();
        let all = Process::all();
        let is_marked = |process: &Process| process.command.contains(&marker) || process.environment.contains(&marker);
        // Chromium's children overwrite their environment, and are known by the leader of their group.
        let is_led = |process: &Process| all.iter().any(|leader| leader.id == process.group && is_marked(leader));
        let ours = all.iter().filter(|process| is_marked(process) || (is_led(process) && !process.command.is_empty()));
        let files = fs::read_dir(self.temporary()).unwrap().map(|file| file.unwrap().path().display().to_string());
        ours.map(|process| format!("{} {}", process.id, process.command)).chain(files).collect()
    }
}

struct Process {
    id: String,
    group: String,
    command: String,
    environment: String,
}

impl Process {
    fn all() -> Vec<Self> {
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(Self::read).collect()
    }

    fn read(entry: fs::DirEntry) -> Option<Self> {
        let read = |name| String::from_utf8_lossy(&fs::read(entry.path().join(name)).unwrap_or_default()).into_owned();
        Some(Self {
            id: entry.file_name().into_string().ok()?,
            group: read("stat").rsplit(") ").next()?.split(' ').nth(2)?.to_owned(),
            command: read("cmdline"),
            environment: read("environ"),
        })
    }
}
