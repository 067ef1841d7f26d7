//! `browser`: keeping a browser warm.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use observer_capture::{Programs, warm};
use observer_engine::model::diagnostic::{Code, Diagnostic};

use super::common::{FAILURE, SUCCESS};
use crate::app::{Result, Waiter};

/// Keep a browser warm between commands, which then use it by themselves
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Start it in the background
    Start(Idle),
    /// Stop it
    Stop,
    /// Say whether it runs. Exits with 1 if not
    Status,
    /// What `start` runs
    #[command(hide = true)]
    Keep(Idle),
}

#[derive(clap::Args)]
struct Idle {
    /// Stop by itself after this long without a capture
    #[arg(long, value_name = "SECONDS", default_value_t = 1800, value_parser = clap::value_parser!(u64).range(1..=604_800))]
    idle: u64,
}

pub fn run(args: Args) -> Result<u8> {
    let waiter = Waiter::interruptible();
    match args.action {
        Action::Start(Idle { idle }) => {
            let programs = Programs::find()?;
            if !waiter.wait(warm::status())?.is_some_and(|status| status.suits(&programs)) {
                waiter.wait(warm::stop())?;
                start(idle)?;
            }
        }
        Action::Stop => {
            say!("Browser: {}", if waiter.wait(warm::stop())? { "stopped" } else { "not running" });
            return Ok(SUCCESS);
        }
        Action::Status => {}
        Action::Keep(Idle { idle }) => {
            // `start` waits for this one line: empty when ready, and otherwise the reason.
            let kept = waiter.wait(warm::keep(Duration::from_secs(idle), || say!("")))?;
            if let Err(problem) = kept {
                say!("{}", problem.message);
                return Ok(FAILURE);
            }
            return Ok(SUCCESS);
        }
    }
    let Some(status) = waiter.wait(warm::status())? else {
        say!("Browser: not running");
        return Ok(FAILURE);
    };
    say!("Browser: running");
    say!("Chromium: {} at {}", status.browser_version, status.programs.browser.display());
    say!("Process: {}", status.pid);
    say!("Idle limit: {} s", status.idle_seconds);
    Ok(SUCCESS)
}

fn start(idle: u64) -> Result<(), Diagnostic> {
    let first_line = || {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["browser", "keep", "--idle", &idle.to_string()]).process_group(0);
        let keeper = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        keeper
            .stdout
            .and_then(|output| BufReader::new(output).lines().next())
            .unwrap_or(Err(std::io::Error::other("it ended at once")))
    };
    match first_line().unwrap_or_else(|error| format!("the warm browser did not start: {error}")) {
        ready if ready.is_empty() => Ok(()),
        problem => Err(Diagnostic::new(Code::BrowserRuntimeFailure, problem)),
    }
}
