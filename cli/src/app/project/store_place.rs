//! Where in a git repository a project's log is kept: in git's own folder, which all working trees share, and which
//! neither `git clean` nor `git worktree remove` touches.

use std::path::{Path, PathBuf};

use observer_engine::history::Act;
use observer_engine::model::id::Nonce;
use observer_store::git::Checkout;
use observer_store::{Log, Position, files};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

/// The store of the project at `root`. `locked_id` gives the id in its lock file.
pub(super) fn store_in_git(checkout: &Checkout, root: &Path, locked_id: impl FnOnce() -> Option<Nonce>) -> PathBuf {
    let stores = checkout.common.join("frontend-observer");
    let folder = root.strip_prefix(&checkout.top).unwrap_or(root).as_os_str().as_encoded_bytes();
    let own = match folder {
        [] => stores.join("project"),
        _ => stores.join(format!("project-{}", percent_encode(folder, NON_ALPHANUMERIC))),
    };
    if own.join("log").exists() {
        return own;
    }
    // The project may have been moved to another folder of the repository.
    let Some(id) = locked_id() else { return own };
    files::list(&stores)
        .unwrap_or_default()
        .into_iter()
        .find(|store| project_of(store) == Some(id.clone()))
        .unwrap_or(own)
}

fn project_of(store: &Path) -> Option<Nonce> {
    let first_frame = Log::at(store.join("log")).read(Position::START).ok()?.next()?.ok()?;
    Some(Act::parse(&first_frame.first()?.act).ok()?.project)
}
