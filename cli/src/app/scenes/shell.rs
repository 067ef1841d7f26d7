//! Running one of the config's shell commands.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use observer_capture::{Secrets, Supervised};
use observer_engine::model::bounded::{NonEmpty, shortened};
use observer_engine::model::diagnostic::{Code, Diagnostic};

use super::waiter::Waiter;
use crate::app::project::{Project, Result};

const OUTPUT: &str = "output";

/// Dropping it ends the command, and all that it has started.
pub(super) struct ShellCommand {
    pub process: Supervised,
}

impl ShellCommand {
    /// Runs the value of the config's `key` in the project's folder. `set_up` is given a private temporary folder.
    pub fn start(
        key: &str,
        line: &NonEmpty,
        project: &Project,
        set_up: impl FnOnce(&mut Command, &Path) -> io::Result<()>,
    ) -> Result<Self> {
        let started = Supervised::spawn(|folder| {
            let output = File::create(folder.join(OUTPUT))?;
            let mut command = Command::new("/bin/sh");
            command.args(["-c", line.as_str()]).current_dir(project.root());
            command.stdin(Stdio::null()).stderr(output.try_clone()?).stdout(output);
            set_up(&mut command, folder)?;
            Ok(command)
        });
        let failed = |error| Diagnostic::new(Code::NavigationFailure, format!("`{key}` did not start: {error}"));
        Ok(Self { process: started.map_err(failed)? })
    }

    /// How it has ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.process.child.try_wait().ok().flatten()
    }

    pub fn wait(&mut self, waiter: &Waiter) -> Result<ExitStatus> {
        loop {
            match self.status() {
                Some(status) => return Ok(status),
                None => waiter.pause()?,
            }
        }
    }

    pub fn last_line(&self, secrets: &Secrets) -> String {
        let output = fs::read(self.process.folder().join(OUTPUT)).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let mut last = output.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("nothing").to_owned();
        secrets.redact(&mut last);
        shortened(&last, 300)
    }
}
