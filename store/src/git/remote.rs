//! Files under one ref of a git remote.
//!
//! Only objects, and refs under `refs/frontend-observer/`, are written to the repository. No local ref is ever read,
//! so it does not matter what another process does to them.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use super::program::{Git, finished};
use super::sparse::Sparse;

pub const SHARED_REF: &str = "refs/frontend-observer/log";
/// These keep fetched objects from git's garbage collection, and later fetches small.
const LOCAL_REFS: &str = "refs/frontend-observer/remotes";
/// A pre-push hook is about branches, and may itself run `sync`.
const PUSH: [&str; 5] = ["push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];

pub struct Remote {
    git: Git,
    name: String,
    /// Stands for its address, which may hold a password.
    pub key: String,
    /// If it is there, only the files that are read are fetched.
    sparse: Option<Sparse>,
}

/// The files below a folder of a commit, each with its object's id.
pub type Listing = BTreeMap<String, String>;

/// What a new commit takes over from an earlier one.
pub struct Commit<'a> {
    /// The commit whose files it starts with.
    pub base: Option<&'a str>,
    /// Whether that is its parent. If not, it has none, and what it leaves out can no longer be reached.
    pub keeps_history: bool,
    /// The folder that the paths are in.
    pub folder: &'a str,
    pub removed: &'a [String],
    pub message: &'a str,
}

impl Remote {
    /// `name` is a remote of the repository that holds `folder`, an address or a path.
    pub fn new(folder: &Path, name: &str) -> Result<Self, String> {
        let git = Git::at(folder)?;
        let address = git.run(&["ls-remote", "--get-url", "--", name])?;
        // A token in the address changes from one CI run to the next.
        let place = address.rsplit('@').next().unwrap_or(&address);
        let key = blake3::hash(place.trim().as_bytes()).to_hex()[..16].into();
        Ok(Self { git, name: name.into(), key, sparse: None })
    }

    /// The same remote, for reading alone. It fetches only the files that are read, and leaves nothing in the repository.
    pub fn sparse(self) -> Result<Self, String> {
        let address = self.git.run(&["ls-remote", "--get-url", "--", &self.name])?;
        Ok(Self { sparse: Some(Sparse::new(&self.git, &address)?), ..self })
    }

    /// The git that has what was fetched.
    fn reader(&self) -> &Git {
        self.sparse.as_ref().map_or(&self.git, |sparse| &sparse.git)
    }

    /// Fetches the shared ref, and gives its commit if it exists.
    pub fn fetch(&self) -> Result<Option<String>, String> {
        if let Some(sparse) = &self.sparse {
            let tip = self.git.remote_ref(&self.name, SHARED_REF)?;
            tip.iter().try_for_each(|commit| sparse.fetch_listing(commit))?;
            return Ok(tip);
        }
        let tip = self.git.fetch_commit(&self.name, SHARED_REF)?;
        if let Some(tip) = &tip {
            self.hold(tip);
        }
        Ok(tip)
    }

    /// Without the ref, the next fetch is only larger. So a failure does not matter.
    fn hold(&self, commit: &str) {
        let _ = self.git.run(&["update-ref", &self.held_ref(), commit]);
    }

    fn held_ref(&self) -> String {
        format!("{LOCAL_REFS}/{}/tip", self.key)
    }

    /// Deletes the other local refs that were fetched, which may hold files that the remote has since dropped.
    pub fn let_go_of_earlier_commits(&self) -> Result<(), String> {
        let refs = self.git.run(&["for-each-ref", "--format=%(refname)", LOCAL_REFS])?;
        let mut others = refs.lines().filter(|name| *name != self.held_ref());
        others.try_for_each(|name| self.git.run(&["update-ref", "-d", name]).map(drop))
    }

    /// Deletes the copies of anyone's local refs that `git push --mirror` has left on the remote.
    pub fn delete_mirrored_refs(&self) -> Result<(), String> {
        let refs = self.git.run(&["ls-remote", "--", &self.name, &format!("{LOCAL_REFS}/*")])?;
        let mut names = refs.lines().filter_map(|line| line.split('\t').nth(1));
        names.try_for_each(|name| self.git.run(&[&PUSH[..], &["--delete", "--", &self.name, name]].concat()).map(drop))
    }

    pub fn list(&self, commit: &str, folder: &str) -> Result<Listing, String> {
        let lines = self.reader().run(&["ls-tree", "-r", "-z", "--full-tree", "--", commit, folder])?;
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
        if let Some(sparse) = &self.sparse {
            sparse.fetch_contents(objects)?;
        }
        let failed = |error: io::Error| format!("git cat-file: {error}");
        let mut child = self.reader().spawn(&["cat-file", "--batch"]).map_err(failed)?;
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

    /// Makes a commit that also has these files, and gives its id.
    pub fn commit(
        &self,
        Commit { base, keeps_history, folder, removed, message }: &Commit,
        files: impl Iterator<Item = Result<(String, Vec<u8>), String>>,
    ) -> Result<String, String> {
        // fast-import needs the name of a ref, and does not write one that is reset in the end.
        const UNWRITTEN: &str = "refs/frontend-observer/unwritten";
        let start = match base {
            None => String::new(),
            Some(base) if *keeps_history => format!("from {base}\n"),
            Some(base) => format!("M 040000 {} \"\"\n", self.git.run(&["rev-parse", &format!("{base}^{{tree}}")])?),
        };
        let failed = |error: io::Error| format!("git fast-import: {error}");
        let mut child = self.git.spawn(&["fast-import", "--quiet", "--done", "--date-format=now"]).map_err(failed)?;
        let mut input = io::BufWriter::new(child.stdin.take().ok_or("git has no pipes")?);
        let write = || {
            let (author, length) = ("frontend-observer <frontend-observer@localhost>", message.len());
            write!(input, "commit {UNWRITTEN}\nmark :1\ncommitter {author} now\ndata {length}\n{message}\n{start}")
                .map_err(failed)?;
            for path in *removed {
                writeln!(input, "D {folder}/{path}").map_err(failed)?;
            }
            for file in files {
                let (path, content) = file?;
                write!(input, "M 100644 inline {folder}/{path}\ndata {}\n", content.len())
                    .and_then(|()| input.write_all(&content))
                    .map_err(failed)?;
            }
            write!(input, "\nget-mark :1\nreset {UNWRITTEN}\n\ndone\n").and_then(|()| input.flush()).map_err(failed)
        };
        let written = write();
        drop(input);
        written.and(finished(child.wait_with_output(), "fast-import"))
    }

    /// Moves the shared ref from `expected` to `commit`. The remote refuses if someone else moved it first.
    pub fn push(&self, expected: Option<&str>, commit: &str) -> Result<(), String> {
        let lease = format!("--force-with-lease={SHARED_REF}:{}", expected.unwrap_or_default());
        self.git.run(&[&PUSH[..], &[&lease, "--", &self.name, &format!("{commit}:{SHARED_REF}")]].concat())?;
        self.hold(commit);
        Ok(())
    }
}
