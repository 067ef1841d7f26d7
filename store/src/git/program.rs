//! Running `git` in a folder.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

/// Fetches objects, and moves no ref.
pub(super) const QUIET_FETCH: [&str; 7] =
    ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap="];

/// The `git` program, in one folder.
pub struct Git {
    folder: PathBuf,
    /// They come before each command.
    options: Vec<String>,
    variables: Vec<(&'static str, OsString)>,
}

impl Git {
    /// Fails unless `folder` is in a repository.
    pub fn at(folder: &Path) -> Result<Self, String> {
        let git = Self { folder: folder.into(), options: Vec::new(), variables: Vec::new() };
        git.run(&["rev-parse", "--git-dir"])
            .map_err(|problem| format!("this is no usable git repository ({problem})"))?;
        Ok(git)
    }

    pub(super) fn with(&self, options: Vec<String>, variables: Vec<(&'static str, OsString)>) -> Self {
        Self { folder: self.folder.clone(), options, variables }
    }

    /// What it prints, without the last line end.
    pub fn run(&self, arguments: &[&str]) -> Result<String, String> {
        finished(self.command(arguments).stdin(Stdio::null()).output(), arguments[0])
    }

    pub(super) fn spawn(&self, arguments: &[&str]) -> io::Result<Child> {
        self.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
    }

    /// Fetches objects, and moves no ref.
    pub fn fetch(&self, flags: &[&str], remote: &str, wanted: &str) -> Result<(), String> {
        self.run(&[&QUIET_FETCH, flags, &["--", remote, wanted]].concat()).map(drop)
    }

    /// The object that a ref of a remote names, if there is such a ref.
    pub(super) fn remote_ref(&self, remote: &str, name: &str) -> Result<Option<String>, String> {
        let refs = self.run(&["ls-remote", "--", remote, name])?;
        Ok(refs.lines().filter_map(|line| line.split_once('\t')).find(|it| it.1 == name).map(|it| it.0.into()))
    }

    /// The commit that a ref of a remote names, once it has been fetched. Nothing, if there is no such ref.
    pub fn fetch_commit(&self, remote: &str, name: &str) -> Result<Option<String>, String> {
        // The ref may be replaced between listing it and fetching it.
        for _ in 0..5 {
            let Some(commit) = &self.remote_ref(remote, name)? else { return Ok(None) };
            if self.commit(commit).is_none() {
                self.fetch(&[], remote, name)?;
            }
            if let Some(commit) = self.commit(commit) {
                return Ok(Some(commit));
            }
        }
        Err(format!("the remote's {name} names no commit that can be fetched"))
    }

    /// The commit that a name stands for in this repository.
    pub fn commit(&self, name: &str) -> Option<String> {
        self.run(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]).ok()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(&self.options).args(arguments).envs(self.variables.clone()).current_dir(&self.folder);
        command
    }
}

pub(super) fn finished(output: io::Result<Output>, command: &str) -> Result<String, String> {
    match output {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).trim_end().into()),
        Ok(output) => Err(format!(
            "git {command}: {}",
            String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ")
        )),
        Err(error) => Err(format!("git cannot be run: {error}")),
    }
}
