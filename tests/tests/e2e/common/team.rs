//! A bare repository, and clones of it.

use std::collections::BTreeSet;

use observer_tests::{Outcome, Reply, Site, Workspace};

use super::keys::Keys;
use super::prebuilt::{self, commit_two_pages};
use super::shop::{page, shop};
use super::{LOCK, empty_folder};

pub const REF: &str = "refs/frontend-observer/log";

pub struct Team {
    pub remote: Workspace,
    /// The clone that approved the pages, pushed main and synced.
    pub first: Workspace,
}

impl Team {
    /// Home's header has grown by 10 since its approval.
    pub fn new() -> Self {
        Self::around(prebuilt::committed())
    }

    pub fn around(first: Workspace) -> Self {
        let remote = Workspace::default();
        remote.git(&["init", "-q", "--bare", "-b", "main"]);
        first.git(&["remote", "add", "origin", remote.path("").to_str().unwrap()]);
        first.git(&["push", "-q", "origin", "main"]);
        assert_eq!(first.line("sync").exits(0).label("Sent"), format!("{} acts", first.acts().len()));
        Self { remote, first }
    }

    pub fn address(&self) -> String {
        format!("file://{}", self.remote.path("").display())
    }

    pub fn fresh_clone(&self) -> Workspace {
        let clone = empty_folder();
        clone.git(&["clone", "-q", "--depth", "1", &self.address(), "."]);
        clone
    }

    pub fn synced_clone(&self) -> Workspace {
        let clone = self.fresh_clone();
        clone.line("sync --pull").exits(0);
        clone
    }

    /// The author records a passing attempt in the first clone, and publishes it.
    pub fn attempt(&self, keys: &Keys) {
        keys.acting_as("author", &self.first).succeeds(&[&start_taller(10, "home"), "change check"]);
        self.first.line("sync").exits(0);
    }
}

pub fn start_taller(pixels: u32, scene: &str) -> String {
    format!("change start Taller --activate --request 'header.height +{pixels} in {scene}' --allow 'page reflow'")
}

pub fn act_ids(workspace: &Workspace) -> BTreeSet<String> {
    workspace.acts().iter().map(|act| act["id"].to_string()).collect()
}

/// Another working tree of a clone, on a new branch.
pub fn worktree(clone: &Workspace, branch: &str) -> Workspace {
    let tree = empty_folder();
    clone.git(&["worktree", "add", "-q", "-b", branch, tree.path("").to_str().unwrap()]);
    tree
}

/// A team with keys, whose admin has approved the pages `home` and `about`, and has switched on every policy.
pub struct StrictTeam {
    pub site: Site,
    pub keys: Keys,
    pub team: Team,
}

impl StrictTeam {
    pub fn new() -> Self {
        Self::after(|_| {})
    }

    /// `early_days` runs when the pages have an unsigned approval, and there is no policy yet.
    pub fn after(early_days: impl FnOnce(&Workspace)) -> Self {
        let (site, first) = shop();
        site.route("/about", Reply::new(page(60)));
        commit_two_pages(&first);
        early_days(&first);
        let keys = Keys::new();
        keys.enrol(&first, "author", "--require-signed --require-change --separate-reviewer");
        keys.acting_as("admin", &first).line("approve baseline").exits(0);
        first.git(&["commit", "-qam", "Set the policy"]);
        Self { site, keys, team: Team::around(first) }
    }

    /// The heights of the two pages' headers.
    pub fn serve(&self, home: u32, about: u32) {
        self.site.page(&page(home)).route("/about", Reply::new(page(about)));
    }

    /// The author's own clone, on a new branch.
    pub fn branch(&self, name: &str) -> Workspace {
        let clone = empty_folder();
        clone.git(&["clone", "-q", &self.team.address(), "."]);
        clone.git(&["switch", "-qc", name]);
        clone.line("sync --pull").exits(0);
        self.keys.acting_as("author", &clone)
    }

    /// The author records an attempt, and the reviewer accepts and lands it.
    #[track_caller]
    pub fn land(&self, clone: &Workspace) {
        self.keys.acting_as("author", clone).line("change check").exits(0);
        self.keys.acting_as("reviewer", clone).succeeds(&["change accept", "change land"]);
    }

    /// Publishes a clone's files and acts, and gives the name of its branch.
    pub fn push(&self, clone: &Workspace) -> String {
        clone.git(&["add", "."]);
        clone.git(&["commit", "-qm", "Work", "--allow-empty"]);
        clone.git(&["push", "-qf", "origin", "HEAD"]);
        clone.line("sync").exits(0);
        clone.git(&["branch", "--show-current"])
    }

    /// A shallow checkout of one commit with no branch, as GitHub Actions makes it. A pull request has a `head`.
    pub fn job(&self, git_ref: &str, head: Option<&str>) -> Workspace {
        let job = empty_folder().with_variable("GITHUB_ACTIONS", "true");
        job.git(&["init", "-q"]);
        job.git(&["remote", "add", "origin", &self.team.address()]);
        job.git(&["fetch", "-q", "--depth", "1", "origin", git_ref]);
        job.git(&["checkout", "-q", "--detach", "FETCH_HEAD"]);
        match head {
            Some(head) => job.with_variable("GITHUB_HEAD_REF", head).with_variable("GITHUB_BASE_REF", "main"),
            None => job.with_variable("GITHUB_REF_NAME", git_ref),
        }
    }

    pub fn gate_line(&self) -> String {
        format!("gate {}", self.keys.root())
    }

    /// Pushes a clone's branch, and runs the gate on its pull request.
    pub fn gate(&self, clone: &Workspace) -> Outcome {
        let branch = self.push(clone);
        self.job(&branch, Some(&branch)).line(&self.gate_line())
    }

    pub fn squash_merge(&self, branch: &str) {
        let main = &self.team.first;
        main.git(&["pull", "-q", "--squash", "--no-rebase", "origin", branch]);
        main.git(&["commit", "-qm", branch]);
        main.git(&["push", "-q", "origin", "main"]);
    }
}

/// Takes a scene's line out of the lock file.
pub fn unlock(clone: &Workspace, scene: &str) {
    let lock = clone.read(LOCK);
    clone.write(LOCK, Vec::from_iter(lock.lines().filter(|line| !line.starts_with(scene))).join("\n"));
}
