//! The lock file of the branch that a working copy is to be merged into.

use std::path::Path;

use observer_engine::history::gate::BaseLocks;
use observer_engine::model::id::Nonce;
use observer_engine::model::project::{LOCK_FILE, Lock};
use observer_store::git::Git;

use crate::app::project::base_named_by_ci;

pub(super) struct Base {
    /// As a person would call it.
    pub name: String,
    pub locks: BaseLocks,
}

/// The base that was typed, or else the one that CI names, or else the remote's default branch, if it has one.
pub(super) fn find(start: &Path, project: &Nonce, remote: &str, typed: Option<&str>) -> Result<Option<Base>, String> {
    let git = Git::at(start)?;
    let on_remote = |branch: &str| git.fetch_commit(remote, &format!("refs/heads/{branch}"));
    let is_a_commit =
        |name: &str| name == "HEAD" || (name.len() >= 40 && name.chars().all(|it| it.is_ascii_hexdigit()));
    let (name, tip) = match (typed, base_named_by_ci()) {
        (Some(typed), _) if is_a_commit(typed) => (typed.to_owned(), git.commit(typed)),
        // Anyone who can push can make a tag of that name, and git would prefer it.
        (Some(typed), _) => {
            let branch = typed.strip_prefix(&format!("{remote}/")).unwrap_or(typed);
            (typed.into(), on_remote(branch)?.or_else(|| git.commit(typed)))
        }
        // A local branch of that name may be the pull request itself.
        (None, Some(branch)) => (branch.to_string(), on_remote(branch.as_str())?),
        (None, None) => match git.fetch_commit(remote, "HEAD")? {
            Some(commit) => ("the default branch".into(), Some(commit)),
            None => return Ok(None),
        },
    };
    let tip = tip.ok_or_else(|| format!("the base `{name}` is neither here nor on the remote; correct `--base`"))?;

    let merge_base = || git.run(&["merge-base", "HEAD", &tip]).ok();
    if merge_base().is_none() && git.run(&["rev-parse", "--is-shallow-repository"])? == "true" {
        git.fetch(&["--unshallow"], remote, "HEAD")?;
    }
    let at_tip = lock_at(&git, &tip, project)?;
    // A branch from before the project's first merge answers to the base as it is now.
    let at_fork = merge_base().map(|fork| lock_at(&git, &fork, project)).transpose()?.flatten().or(at_tip.clone());
    // This branch is the next one's base, which must find just the lock file that is used here.
    if at_fork.is_some() && lock_files(&git, "HEAD")?.iter().filter(|file| file.is_of(project)).count() != 1 {
        return Err(format!("the commit must have one {LOCK_FILE} of this project, as a plain file; commit just that"));
    }
    Ok(Some(Base { name, locks: BaseLocks { tip: at_tip, fork: at_fork } }))
}

/// The project's lock file, wherever it is, so that it does not help a branch to move the project. Failing that, the
/// nearest from here upwards, so that it does not help to start a new project either.
fn lock_at(git: &Git, commit: &str, project: &Nonce) -> Result<Option<Lock>, String> {
    let here = git.run(&["rev-parse", "--show-prefix"])?;
    let (ours, others): (Vec<_>, Vec<_>) = lock_files(git, commit)?.into_iter().partition(|file| file.is_of(project));
    let fullest = ours.into_iter().max_by_key(|file| file.lock.as_ref().map_or(0, |lock| lock.baselines.len()));
    let nearest = others.into_iter().filter(|file| here.starts_with(&file.folder)).max_by_key(|file| file.folder.len());
    fullest
        .or(nearest)
        .map(|file| file.lock)
        .transpose()
        .map_err(|problem| format!("in commit {commit:.12}, {problem}"))
}

struct LockFile {
    /// From the top of the repository, with a `/` at its end.
    folder: String,
    lock: Result<Lock, String>,
}

impl LockFile {
    fn is_of(&self, project: &Nonce) -> bool {
        self.lock.as_ref().is_ok_and(|lock| lock.project == *project)
    }
}

fn lock_files(git: &Git, commit: &str) -> Result<Vec<LockFile>, String> {
    const PLAIN_FILE: &str = "100";
    let mut files = Vec::new();
    for line in git.run(&["ls-tree", "-r", "-z", "--full-tree", commit])?.split('\0') {
        let Some((about, path)) = line.split_once('\t') else { continue };
        let Some(folder) = path.strip_suffix(LOCK_FILE).filter(|it| it.is_empty() || it.ends_with('/')) else {
            continue;
        };
        let lock = if about.starts_with(PLAIN_FILE) {
            let text = git.run(&["cat-file", "blob", &format!("{commit}:{path}")])?;
            Lock::parse(text.as_bytes()).map_err(|problem| problem.to_string())
        } else {
            Err(format!("{path} is not a plain file"))
        };
        files.push(LockFile { folder: folder.into(), lock });
    }
    Ok(files)
}
