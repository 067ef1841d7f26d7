//! One warm browser for a whole run of the tests, since starting Chromium costs more than most captures.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::LazyLock;

use crate::{Workspace, binary};

/// Its input closes when the tests end, however they end. It then stops the browser and removes its folder.
const KEEPER: &str = r#"
    said=$("$0" browser start --idle 86400 2>&1) && said=ready
    echo "$said"
    read _
    "$0" browser stop >/dev/null
    rm -rf -- "$HOME"
"#;

struct SharedBrowser {
    home: Workspace,
    _keeper: Child,
}

static SHARED: LazyLock<SharedBrowser> = LazyLock::new(|| {
    let home = Workspace::default();
    let mut shell = home.program("sh", &["-c", KEEPER]);
    let mut keeper = shell.arg(binary()).stdin(Stdio::piped()).process_group(0).spawn().unwrap();
    let said = BufReader::new(keeper.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(said, "ready", "the shared browser did not start");
    SharedBrowser { home, _keeper: keeper }
});

impl Workspace {
    /// The same folder, whose commands capture in the shared browser. Each capture still has a context of its own.
    pub fn with_shared_browser(&self) -> Self {
        self.with_variable("XDG_RUNTIME_DIR", SHARED.home.temporary().to_str().unwrap())
    }
}
