//! Where a folder stands in a git repository, by the files that gitrepository-layout(5) describes.
//!
//! git is not asked, because its answer depends on variables that it sets for hooks, and on who owns the folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::may_exist;

/// One working tree of a repository.
#[derive(Clone, Debug)]
pub struct Checkout {
    /// The top of the working tree.
    pub top: PathBuf,
    /// The folder that all working trees of the repository share.
    pub common: PathBuf,
    /// The name of a working tree that `git worktree add` made.
    pub linked_as: Option<String>,
}

impl Checkout {
    /// The one that holds `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().find(|above| may_exist(&above.join(".git")))?;
        let own = path_in(&top.join(".git"), "gitdir: ").unwrap_or_else(|| top.join(".git"));
        if !may_exist(&own.join("HEAD")) {
            return None;
        }
        let common = path_in(&own.join("commondir"), "");
        let linked_as = common.as_ref().and(own.file_name()).map(|name| name.to_string_lossy().into_owned());
        Some(Self { top: top.into(), common: common.unwrap_or(own), linked_as })
    }

    /// The tops of all working trees of its repository.
    pub fn all_tops(&self) -> Vec<PathBuf> {
        let linked = fs::read_dir(self.common.join("worktrees")).into_iter().flatten().flatten();
        let main = Some(self.common.clone()).filter(|common| common.ends_with(".git"));
        let dot_gits = linked.filter_map(|entry| path_in(&entry.path().join("gitdir"), "")).chain(main);
        dot_gits.filter_map(|dot_git| Some(dot_git.parent()?.into())).chain([self.top.clone()]).collect()
    }
}

/// The path that a file names after `prefix`, if it exists. It may be relative to the file.
fn path_in(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = fs::read_to_string(file).ok()?;
    file.parent()?.join(text.strip_prefix(prefix)?.trim_end()).canonicalize().ok()
}
