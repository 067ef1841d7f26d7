//! Fetching single objects of a remote, as a partial clone does, without making the repository one.
//!
//! The objects go to a temporary folder, and the settings are given on the command line, so git stores neither.

use std::ffi::OsString;
use std::io::Write;

use tempfile::TempDir;

use super::program::{Git, QUIET_FETCH, finished};

const NAME: &str = "frontend-observer-sparse";
/// The address may hold a password, so it is in no argument.
const ADDRESS: &str = "FRONTEND_OBSERVER_SPARSE_ADDRESS";

pub(super) struct Sparse {
    /// It sees the repository's objects, and the fetched ones.
    pub git: Git,
    _objects: TempDir,
}

impl Sparse {
    pub fn new(git: &Git, address: &str) -> Result<Self, String> {
        let own_objects = git.run(&["rev-parse", "--path-format=absolute", "--git-path", "objects"])?;
        let prepare = || {
            let objects = tempfile::tempdir()?;
            std::fs::create_dir(objects.path().join("info"))?;
            std::fs::write(objects.path().join("info/alternates"), own_objects)?;
            Ok(objects)
        };
        let objects = prepare().map_err(|error: std::io::Error| format!("no temporary folder: {error}"))?;

        let mut settings = vec![
            format!("remote.{NAME}.promisor=true"),
            format!("remote.{NAME}.partialCloneFilter=blob:none"),
            // The server would otherwise take a commit that is here to mean that all its files are.
            "fetch.negotiationAlgorithm=noop".into(),
        ];
        // Hosts allow filters, but a repository on this machine does so only when it is told to.
        if address.starts_with("file://") || !address.contains(':') {
            settings.push(format!("remote.{NAME}.uploadPack=git -c uploadpack.allowFilter=true upload-pack"));
        }
        let mut options: Vec<_> = settings.into_iter().flat_map(|setting| ["-c".into(), setting]).collect();
        options.push(format!("--config-env=remote.{NAME}.url={ADDRESS}"));
        let variables = vec![("GIT_OBJECT_DIRECTORY", objects.path().into()), (ADDRESS, OsString::from(address))];
        Ok(Self { git: git.with(options, variables), _objects: objects })
    }

    /// Fetches what a commit lists, but no file's content and nothing that earlier commits list.
    pub fn fetch_listing(&self, commit: &str) -> Result<(), String> {
        self.fetch("tree:0", &[commit])?;
        let text = self.git.run(&["cat-file", "commit", commit])?;
        let tree = text.lines().next().and_then(|line| line.strip_prefix("tree ")).ok_or("a commit has no tree")?;
        self.fetch("blob:none", &[tree])
    }

    pub fn fetch_contents(&self, objects: &[&str]) -> Result<(), String> {
        if objects.is_empty() { Ok(()) } else { self.fetch("blob:none", objects) }
    }

    fn fetch(&self, filter: &str, objects: &[&str]) -> Result<(), String> {
        let filter = format!("--filter={filter}");
        let run = || {
            let mut child = self.git.spawn(&[&QUIET_FETCH[..], &[&filter, "--stdin", NAME]].concat())?;
            child.stdin.take().map(|mut input| writeln!(input, "{}", objects.join("\n"))).transpose()?;
            child.wait_with_output()
        };
        finished(run(), "fetch").map(drop)
    }
}
