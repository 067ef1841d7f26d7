//! Files under one ref of a git remote, through the `git` program and so with the user's credentials.
//!
//! Only objects, and refs under `refs/frontend-observer/`, are written to the repository.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub const SHARED_REF: &str = "refs/frontend-observer/log";

pub struct Remote {
    repository: PathBuf,
    name: String,
    /// Stands for its address, which may hold a password.
    pub key: String,
}

/// The files below a folder of a commit, each with its object's id.
pub type Listing = BTreeMap<String, String>;

impl Remote {
    /// `name` is a remote of the repository that holds `folder`, an address or a path.
    pub fn new(folder: &Path, name: &str) -> Result<Self, String> {
        let mut remote = Self { repository: folder.into(), name: name.into(), key: String::new() };
        remote.run(&["rev-parse", "--git-dir"]).map_err(|_| "the project is not in a git repository")?;
        let address = remote.run(&["ls-remote", "--get-url", "--", name])?;
        // A token in the address changes from one CI run to the next.
        let place = address.rsplit('@').next().unwrap_or(&address);
        remote.key = blake3::hash(place.trim().as_bytes()).to_hex()[..16].into();
        Ok(remote)
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(&self.repository).stdin(Stdio::null());
        command
    }

    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        finished(self.git(arguments).output(), arguments[0])
    }

    fn spawn(&self, arguments: &[&str]) -> io::Result<Child> {
        self.git(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
    }

    fn local_ref(&self, folder: &str, role: &str) -> String {
        format!("refs/frontend-observer/remotes/{}/{folder}/{role}", self.key)
    }

    /// Fetches the shared ref, and gives its commit if it exists.
    pub fn fetch(&self, folder: &str) -> Result<Option<String>, String> {
        if self.run(&["ls-remote", "--", &self.name, SHARED_REF])?.is_empty() {
            return Ok(None);
        }
        let local = self.local_ref(folder, "fetched");
        let quietly = [
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--no-auto-gc",
            "--refmap=",
        ];
        self.run(&[&quietly[..], &["--", &self.name, &format!("+{SHARED_REF}:{local}")]].concat())?;
        Ok(Some(self.run(&["rev-parse", "--verify", &format!("{local}^{{commit}}")])?.trim().into()))
    }

    pub fn is_ancestor(&self, earlier: &str, later: &str) -> bool {
        self.run(&["merge-base", "--is-ancestor", "--", earlier, later]).is_ok()
    }

    pub fn list(&self, commit: &str, folder: &str) -> Result<Listing, String> {
        let lines = self.run(&["ls-tree", "-r", "-z", "--full-tree", "--", commit, folder])?;
        let file = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            Some((path.strip_prefix(folder)?.strip_prefix('/')?.into(), about.rsplit(' ').next()?.into()))
        };
        Ok(lines.split('\0').filter_map(file).collect())
    }

    /// Hands each object's content to `take`, in order. None may be larger than `limit`.
    pub fn read(
        &self,
        objects: &[&str],
        limit: u64,
        mut take: impl FnMut(Vec<u8>) -> Result<(), String>,
    ) -> Result<(), String> {
        let failed = |error: io::Error| format!("git cat-file: {error}");
        let mut child = self.spawn(&["cat-file", "--batch"]).map_err(failed)?;
        let (Some(mut asks), Some(answers)) = (child.stdin.take(), child.stdout.take()) else {
            return Err("git has no pipes".into());
        };
        let mut answers = BufReader::new(answers);
        let outcome = objects.iter().try_for_each(|object| {
            let (mut header, mut content) = (String::new(), Vec::new());
            writeln!(asks, "{object}").and_then(|()| answers.read_line(&mut header)).map_err(failed)?;
            let size = header
                .split_whitespace()
                .nth(2)
                .and_then(|size| size.parse::<u64>().ok())
                .filter(|size| *size <= limit);
            let size = size.ok_or_else(|| format!("object {object} is missing, or has more than {limit} bytes"))?;
            answers.by_ref().take(size + 1).read_to_end(&mut content).map_err(failed)?;
            content.pop();
            take(content)
        });
        drop((asks, answers));
        child.wait().map_err(failed).and(outcome)
    }

    /// A commit that adds these files to a folder of `parent`.
    pub fn commit(
        &self,
        parent: Option<&str>,
        (folder, message): (&str, &str),
        files: impl Iterator<Item = Result<(String, Vec<u8>), String>>,
    ) -> Result<String, String> {
        let (local, failed) =
            (self.local_ref(folder, "outgoing"), |error: io::Error| format!("git fast-import: {error}"));
        let mut child =
            self.spawn(&["fast-import", "--quiet", "--force", "--done", "--date-format=now"]).map_err(failed)?;
        let mut input = io::BufWriter::new(child.stdin.take().ok_or("git has no pipes")?);
        let write = || {
            let from = parent.map(|parent| format!("from {parent}\n")).unwrap_or_default();
            let (author, length) = ("frontend-observer <frontend-observer@localhost>", message.len());
            write!(input, "reset {local}\ncommit {local}\ncommitter {author} now\ndata {length}\n{message}\n{from}")
                .map_err(failed)?;
            for file in files {
                let (path, content) = file?;
                write!(input, "M 100644 inline {folder}/{path}\ndata {}\n", content.len())
                    .and_then(|()| input.write_all(&content))
                    .map_err(failed)?;
            }
            input.write_all(b"\ndone\n").and_then(|()| input.flush()).map_err(failed)
        };
        let written = write();
        drop(input);
        written.and(finished(child.wait_with_output(), "fast-import"))?;
        Ok(self.run(&["rev-parse", "--verify", &local])?.trim().into())
    }

    /// Moves the shared ref forward. The remote refuses if someone else moved it first.
    pub fn push(&self, commit: &str) -> Result<(), String> {
        let update = format!("{commit}:{SHARED_REF}");
        self.run(&["push", "--quiet", "--no-follow-tags", "--recurse-submodules=no", "--", &self.name, &update])
            .map(drop)
    }
}

fn finished(output: io::Result<std::process::Output>, command: &str) -> Result<String, String> {
    match output {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into()),
        Ok(output) => Err(format!(
            "git {command}: {}",
            String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ")
        )),
        Err(error) => Err(format!("git cannot be run: {error}")),
    }
}
