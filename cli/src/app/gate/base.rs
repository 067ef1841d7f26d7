//! The lock file of the branch that a working copy is to be merged into.

use std::path::Path;

use observer_engine::history::gate::BaseLocks;
use observer_engine::model::project::{LOCK_FILE, Lock};
use observer_store::git::Git;

use crate::app::project::base_named_by_ci;

pub(super) struct Base {
    /// As a person would call it.
    pub name: String,
    pub locks: BaseLocks,
}

/// The base that was typed, or else the one that CI names, or else the remote's default branch, if it has one.
///
/// The lock file is looked for from `start` upwards, so it does not help a branch to add or move a config.
pub(super) fn find(start: &Path, remote: &str, typed: Option<&str>) -> Result<Option<Base>, String> {
    let git = Git::at(start)?;
    let on_remote = |branch: &str| git.fetch_commit(remote, &format!("refs/heads/{branch}"));
    let (name, tip) = match (typed, base_named_by_ci()) {
        (Some(typed), _) => match git.commit(typed) {
            Some(commit) => (typed.to_owned(), Some(commit)),
            None => (typed.into(), on_remote(typed.strip_prefix(&format!("{remote}/")).unwrap_or(typed))?),
        },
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
    let at_tip = lock_at(&git, &tip)?;
    // A branch from before the project's first merge answers to the base as it is now.
    let at_fork = merge_base().map(|fork| lock_at(&git, &fork)).transpose()?.flatten().or(at_tip.clone());
    Ok(Some(Base { name, locks: BaseLocks { tip: at_tip, fork: at_fork } }))
}

fn lock_at(git: &Git, commit: &str) -> Result<Option<Lock>, String> {
    for folder in Path::new(&git.run(&["rev-parse", "--show-prefix"])?).ancestors() {
        let path = folder.join(LOCK_FILE).display().to_string();
        if !git.run(&["--literal-pathspecs", "ls-tree", "--full-tree", commit, "--", &path])?.is_empty() {
            let text = git.run(&["cat-file", "blob", &format!("{commit}:{path}")])?;
            return Lock::parse(text.as_bytes())
                .map(Some)
                .map_err(|problem| format!("in commit {commit:.12}, {problem}"));
        }
    }
    Ok(None)
}
