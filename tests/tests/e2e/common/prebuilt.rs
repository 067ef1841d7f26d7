//! Projects that are captured once in a run of the tests. Each test gets a copy of its own.
//!
//! The copies share one site, whose page therefore stays as it is. A test that edits the page starts from `shop`.

use std::io::Write;
use std::process::Stdio;
use std::sync::LazyLock;

use observer_tests::{Outcome, Reply, Workspace};
use serde_json::json;

use super::empty_folder;
use super::shop::{approved_shop, landed_shop, page, shop, taller_shop};

/// A capture of `page(60)` and its approval. The page is unchanged.
pub fn approved() -> Workspace {
    static PROJECT: LazyLock<Archive> = LazyLock::new(|| Archive::of(&approved_shop().1));
    PROJECT.unpack()
}

/// The same, and then a failing check of `page(72)`, which the site still serves.
pub fn failed_check() -> Workspace {
    static PROJECT: LazyLock<Archive> = LazyLock::new(|| {
        let (site, workspace) = approved_shop();
        site.page(&page(72));
        workspace.line("check").exits(1);
        Archive::of(&workspace)
    });
    PROJECT.unpack()
}

/// As `taller_shop`: an active change that the page fulfils, with no attempt yet.
pub fn started() -> Workspace {
    static PROJECT: LazyLock<Archive> = LazyLock::new(|| Archive::of(&taller_shop().1));
    PROJECT.unpack()
}

/// As `landed_shop`: twelve acts, from the first capture to a landing. The page is the new baseline.
pub fn landed() -> Workspace {
    static PROJECT: LazyLock<Archive> = LazyLock::new(|| Archive::of(&landed_shop().1));
    PROJECT.unpack()
}

/// `landed`, and then three failing checks, each of another page.
pub fn landed_and_checked() -> Workspace {
    static PROJECT: LazyLock<Archive> = LazyLock::new(|| {
        let (site, workspace) = landed_shop();
        for height in [71, 72, 73] {
            site.page(&page(height));
            workspace.line("check").exits(1);
        }
        Archive::of(&workspace)
    });
    PROJECT.unpack()
}

/// A git repository whose `main` has approved the pages `home` and `about`. Since then, home's header has grown by 10.
pub fn committed() -> Workspace {
    static PROJECT: LazyLock<Archive> = LazyLock::new(|| {
        let (site, workspace) = shop();
        site.route("/about", Reply::new(page(60)));
        commit_two_pages(&workspace);
        site.page(&page(70));
        Archive::of(&workspace)
    });
    PROJECT.unpack()
}

/// Makes a project a git repository, whose first commit has approved the pages `home` and `about`.
pub fn commit_two_pages(workspace: &Workspace) {
    workspace.configure(json!({ "pages": { "home": { "path": "/" }, "about": { "path": "/about" } } }));
    workspace.write(".gitignore", ".frontend-observer/\n");
    workspace.git(&["init", "-q", "-b", "main"]);
    workspace.succeeds(&["capture baseline", "approve baseline"]);
    workspace.git(&["add", "."]);
    workspace.git(&["commit", "-qm", "Start"]);
}

/// A folder, held in memory. A folder on disk would outlive the tests, since nothing drops a static value.
pub struct Archive(Vec<u8>);

impl Archive {
    pub fn of(workspace: &Workspace) -> Self {
        // This format keeps exact times, by which an index knows that its log has not been edited.
        let output = workspace.program("tar", &["--format=pax", "-cf", "-", "."]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Self(output.stdout)
    }

    pub fn unpack(&self) -> Workspace {
        self.unpack_into(empty_folder())
    }

    pub fn unpack_into(&self, workspace: Workspace) -> Workspace {
        let mut tar = workspace.program("tar", &["-xf", "-"]).stdin(Stdio::piped()).spawn().unwrap();
        tar.stdin.take().unwrap().write_all(&self.0).unwrap();
        Outcome::of_child(tar).exits(0);
        workspace
    }
}
