//! Making sure that the app is being served.

use std::fs::{self, File};
use std::net::{TcpStream, ToSocketAddrs};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use observer_capture::{Secrets, Supervised};
use observer_engine::diagnostic::{Code, Diagnostic};
use observer_engine::observation::{NetworkPolicy, Origin};
use observer_engine::project::DevServer;

use super::{Project, Result, Rig};

const OUTPUT: &str = "output";

/// Whether something accepts connections there. Only loopback is tried: any other name is the browser's to resolve.
pub(crate) fn answers(origin: &Origin) -> Option<bool> {
    let addresses = format!("{}:{}", origin.host, origin.port);
    let accepts = |address| TcpStream::connect_timeout(&address, Duration::from_secs(2)).is_ok();
    NetworkPolicy::default()
        .permits(&origin.to_string())
        .then(|| addresses.to_socket_addrs().into_iter().flatten().any(accepts))
}

impl Rig {
    /// Uses the server that is running, or starts the configured one and keeps it.
    pub(super) fn serve(
        &mut self,
        project: &Project,
        server: Option<&DevServer>,
        origin: &Origin,
        secrets: &Secrets,
    ) -> Result<()> {
        let failure = |message: String| Diagnostic::new(Code::NavigationFailure, message);
        let server = match (answers(origin), server) {
            (Some(false), Some(server)) => server,
            // A Grid's browser has a loopback of its own.
            (Some(false), None) if self.webdriver.is_none() => {
                return Err(failure(format!(
                    "nothing is listening at {origin}; start the dev server, or correct the address"
                ))
                .into());
            }
            _ => return Ok(()),
        };
        tracing::debug!("nothing answers at {origin}, so `server.command` is started");
        let started = Supervised::spawn(|folder| {
            let (output, mut command) = (File::create(folder.join(OUTPUT))?, Command::new("/bin/sh"));
            command
                .args(["-c", server.command.as_str()])
                .current_dir(project.root())
                .stdin(Stdio::null())
                .stderr(output.try_clone()?)
                .stdout(output);
            Ok(command)
        });
        let mut process = started.map_err(|error| failure(format!("`server.command` did not start: {error}")))?;
        let (since, limit) =
            (Instant::now(), server.timeout_ms.map_or(DevServer::DEFAULT_TIMEOUT_MS, |limit| limit.get()));
        while answers(origin) == Some(false) {
            // A command that succeeds may have left its server running in the background.
            let problem = match process.child.try_wait() {
                Ok(Some(status)) if !status.success() => format!("ended with {status}"),
                _ if since.elapsed().as_millis() > limit.unsigned_abs().into() => {
                    format!("opened no port within {limit} ms")
                }
                _ => {
                    self.wait(async { tokio::time::sleep(Duration::from_millis(50)).await })?;
                    continue;
                }
            };
            let output =
                String::from_utf8_lossy(&fs::read(process.folder().join(OUTPUT)).unwrap_or_default()).into_owned();
            let mut last = output.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("nothing").to_owned();
            secrets.redact(&mut last);
            return Err(failure(format!(
                "`server.command` {problem}; make it serve {origin}. It last printed: {last:.300}"
            ))
            .into());
        }
        self.server = Some(process);
        Ok(())
    }
}
