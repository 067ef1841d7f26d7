//! A child process that leaves nothing behind, however this process ends.

use std::io;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Waits until its input closes, which happens even when this process is killed. Then it cleans up.
const WATCHDOG: &str = r#"read group; read _; kill -s KILL -- "-$group"; sleep 1; rm -rf -- "$0""#;

/// Chromium adds 71 bytes to this for a socket, whose path may have no more than 103 on any system.
const LONGEST_TEMPORARY_PATH: usize = 32;

/// The user's temporary folder or, if its path is too long for the sockets in it, the system's.
pub(crate) fn short_temporary_folder() -> PathBuf {
    let own = std::env::temp_dir();
    let is_too_long = own.as_os_str().len() > LONGEST_TEMPORARY_PATH;
    if is_too_long && tempfile::tempfile_in("/tmp").is_ok() { "/tmp".into() } else { own }
}

/// A process group with a temporary folder. Dropping it kills the group and removes the folder.
pub struct Supervised {
    /// The leader of the group.
    pub child: Child,
    watchdog: Child,
    folder: TempDir,
}

impl Supervised {
    /// `command` is given the folder.
    pub fn spawn(command: impl FnOnce(&Path) -> io::Result<Command>) -> io::Result<Self> {
        use io::Write;
        let folder = tempfile::Builder::new().prefix("frontend-observer-").tempdir_in(short_temporary_folder())?;
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", WATCHDOG]).arg(folder.path()).env("PATH", "/usr/bin:/bin");
        group::lead(&mut watchdog)?;
        let mut watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let child = command(folder.path())
            .and_then(|mut command| group::lead(&mut command)?.spawn())
            .inspect_err(|_| end(&mut watchdog))?;
        let supervised = Self { child, watchdog, folder };
        supervised.watchdog.stdin.iter().try_for_each(|mut input| writeln!(input, "{}", supervised.child.id()))?;
        Ok(supervised)
    }

    /// The temporary folder that the command was given.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Whether a process is in its group.
    pub fn includes(&self, process: u32) -> bool {
        group::includes(&self.child, process)
    }

    /// Asks the group to stop, and gives its leader a moment to do so.
    pub fn terminate(mut self) {
        group::stop(&self.child, false);
        patiently(|| !matches!(self.child.try_wait(), Ok(None)));
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        group::stop(&self.child, true);
        end(&mut self.child);
        // A process that is still dying may create one more file.
        patiently(|| std::fs::remove_dir_all(self.folder.path()).is_ok() || !self.folder.path().exists());
        end(&mut self.watchdog);
    }
}

fn end(child: &mut Child) {
    let _ = child.kill().and_then(|()| child.wait());
}

fn patiently(mut done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !done() && started.elapsed() < Duration::from_secs(2) {
        sleep(Duration::from_millis(5));
    }
}

#[cfg(unix)]
mod group {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, getpgid, kill_process_group};

    pub fn lead(command: &mut Command) -> io::Result<&mut Command> {
        Ok(command.process_group(0))
    }

    pub fn includes(leader: &Child, process: u32) -> bool {
        let process = i32::try_from(process).ok().and_then(Pid::from_raw);
        process.is_some() && getpgid(process) == Ok(Pid::from_child(leader))
    }

    pub fn stop(leader: &Child, by_force: bool) {
        // The only failure is that the group is already gone.
        let _ = kill_process_group(Pid::from_child(leader), if by_force { Signal::KILL } else { Signal::TERM });
    }
}

/// Without process groups a browser could outlive its command, so none is started.
#[cfg(not(unix))]
mod group {
    use std::io;
    use std::process::{Child, Command};

    pub fn lead(_: &mut Command) -> io::Result<&mut Command> {
        let problem = "starting a browser or a dev server needs Unix; use WSL";
        Err(io::Error::new(io::ErrorKind::Unsupported, problem))
    }

    pub fn includes(_: &Child, _: u32) -> bool {
        false
    }

    pub fn stop(_: &Child, _: bool) {}
}
