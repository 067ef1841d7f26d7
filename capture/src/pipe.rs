//! A Chromium without a chromedriver, driven over its DevTools pipe.

use std::io;
use std::os::fd::OwnedFd;
use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::net::UnixStream;
use tokio::time::timeout;

use crate::cdp::Connection;
use crate::chromium::Chromium;
use crate::programs::{this_platform, variables};
use crate::{Programs, Result, Supervised, runtime_failure};

const START_LIMIT: Duration = Duration::from_secs(60);

/// Dropping the process ends the browser.
pub(crate) async fn start(programs: &Programs) -> Result<(Chromium, Supervised)> {
    let failed = |problem: &dyn std::fmt::Display| {
        let browser = programs.browser.display();
        runtime_failure(format!("{browser} did not start: {problem}; run `frontend-observer doctor`"))
    };
    let (process, connection) = launch(programs).map_err(|error| failed(&error))?;
    match timeout(START_LIMIT, Chromium::new(connection, this_platform().into())).await {
        Ok(Ok(chromium)) => Ok((chromium, process)),
        Ok(Err(_)) => Err(failed(&"it ended at once")),
        Err(_) => Err(failed(&"it did not answer")),
    }
}

fn launch(programs: &Programs) -> io::Result<(Supervised, Connection)> {
    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    let process = Supervised::spawn(|folder| {
        // Chromium reads descriptor 3 and writes 4. The shell puts the socket there.
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4<&0 </dev/null"#]).arg(&programs.browser).args(&programs.flags);
        command
            .args(["--remote-debugging-pipe", "--no-startup-window"])
            .arg(format!("--user-data-dir={}", folder.join("profile").display()));
        command.envs(variables(folder)).stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(command)
    })?;
    ours.set_nonblocking(true)?;
    Ok((process, Connection::over_pipe(UnixStream::from_std(ours)?)))
}
