//! Finding out whether the app is being served, and starting its dev server.

use std::fs::{self, File};
use std::net::{TcpStream, ToSocketAddrs};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use observer_capture::{Secrets, Supervised};
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::{NetworkPolicy, Origin};
use observer_engine::model::project::DevServer;

use super::waiter::Waiter;
use crate::app::project::{Error, Project, Result};

const OUTPUT: &str = "output";

/// Whether something accepts connections there. Only loopback is tried: any other name is the browser's to resolve.
pub(crate) fn answers(origin: &Origin) -> Option<bool> {
    if !NetworkPolicy::default().permits(&origin.to_string()) {
        return None;
    }
    let mut addresses = format!("{}:{}", origin.host, origin.port).to_socket_addrs().into_iter().flatten();
    Some(addresses.any(|address| TcpStream::connect_timeout(&address, Duration::from_secs(2)).is_ok()))
}

/// Runs `server.command`, and waits until something answers at `origin`.
pub(super) fn start_server(
    project: &Project,
    server: &DevServer,
    origin: &Origin,
    secrets: &Secrets,
    waiter: &Waiter,
) -> Result<Supervised> {
    let failure = |message: String| Error::from(Diagnostic::new(Code::NavigationFailure, message));
    tracing::debug!("nothing answers at {origin}, so `server.command` is started");
    let started = Supervised::spawn(|folder| {
        let output = File::create(folder.join(OUTPUT))?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", server.command.as_str()]).current_dir(project.root());
        command.stdin(Stdio::null()).stderr(output.try_clone()?).stdout(output);
        Ok(command)
    });
    let mut process = started.map_err(|error| failure(format!("`server.command` did not start: {error}")))?;
    let since = Instant::now();
    let limit = server.timeout_ms.map_or(DevServer::DEFAULT_TIMEOUT_MS, |limit| limit.get());
    while answers(origin) == Some(false) {
        // A command that succeeds may have left its server running in the background.
        let problem = match process.child.try_wait() {
            Ok(Some(status)) if !status.success() => format!("ended with {status}"),
            _ if since.elapsed().as_millis() > limit.unsigned_abs().into() => {
                format!("opened no port within {limit} ms")
            }
            _ => {
                waiter.wait(async { tokio::time::sleep(Duration::from_millis(50)).await })?;
                continue;
            }
        };
        let last = last_line(&process, secrets);
        return Err(failure(format!(
            "`server.command` {problem}; make it serve {origin}. It last printed: {last:.300}"
        )));
    }
    Ok(process)
}

fn last_line(process: &Supervised, secrets: &Secrets) -> String {
    let output = fs::read(process.folder().join(OUTPUT)).unwrap_or_default();
    let mut last =
        String::from_utf8_lossy(&output).lines().rfind(|line| !line.trim().is_empty()).unwrap_or("nothing").to_owned();
    secrets.redact(&mut last);
    last
}
