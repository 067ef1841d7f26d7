//! Starting a chromedriver.

use std::io::{self, BufRead, BufReader, PipeReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::port::ReservedPort;
use crate::{Result, Supervised, programs, runtime_failure};

const START_LIMIT: Duration = Duration::from_secs(20);
const READY: &str = "started successfully";

/// A chromedriver that listens on loopback. Dropping it ends it, and every browser that it started.
pub struct ChromeDriver {
    port: u16,
    _process: Supervised,
}

impl ChromeDriver {
    /// Runs `command`, which names the program, and waits until it listens. An error quotes its last words.
    pub async fn start(command: Command) -> Result<Self> {
        let program = PathBuf::from(command.get_program());
        Self::launch(command).await.map_err(|problem| {
            runtime_failure(format!("{} did not start: {problem}; run `frontend-observer doctor`", program.display()))
        })
    }

    /// Where it takes WebDriver requests.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    async fn launch(mut command: Command) -> io::Result<Self> {
        // With `--port=0`, chromedriver takes a number that is free for IPv6, and exits if it is in use for IPv4.
        let port = ReservedPort::any()?;
        let (output, writer) = io::pipe()?;
        command.arg(format!("--port={}", port.number)).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let process = Supervised::spawn(|folder| {
            command.envs(programs::variables(folder));
            Ok(command)
        })?;

        let (tell, told) = oneshot::channel();
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            let _ = tell.send(wait_until_ready(&mut output)); // No one listens after the time limit.
            let _ = io::copy(&mut output, &mut io::sink()); // A full pipe would stop chromedriver.
        });
        match timeout(START_LIMIT, told).await {
            Ok(Ok(readiness)) => readiness.map(|()| Self { port: port.number, _process: process }),
            Ok(Err(_)) | Err(_) => Err(io::Error::other("it did not answer")),
        }
    }
}

/// Reads up to the line that says it listens. If the output ends first, its last two lines hold the reason.
fn wait_until_ready(output: &mut BufReader<PipeReader>) -> io::Result<()> {
    let mut lines = Vec::new();
    for line in output.split(b'\n') {
        let line = String::from_utf8_lossy(&line?).trim().to_owned();
        if line.contains(READY) {
            return Ok(());
        }
        lines.push(line);
    }
    if lines.is_empty() {
        return Err(io::Error::other("it ended at once"));
    }
    Err(io::Error::other(lines[lines.len().saturating_sub(2)..].join(" ")))
}
