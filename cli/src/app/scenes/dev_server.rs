//! Making sure that the pages come from this working copy as it is now.

use std::fs::{self, File, TryLockError};
use std::time::Instant;

use observer_capture::{ReservedPort, Secrets, Supervised};
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::Origin;
use observer_engine::model::project::DevServer;
use observer_store::At;

use super::server_owner::{Listeners, Owner, answers};
use super::shell::ShellCommand;
use super::waiter::Waiter;
use crate::app::project::{Error, Project, Result};

/// Vite and others that find their port taken try the next ones.
const NEXT_PORTS: u16 = 50;

/// Where the app is served for one run. Dropping it stops a server that was started for the run.
pub(crate) struct Served {
    pub origin: Origin,
    process: Option<Supervised>,
    /// Other runs in this folder wait for it, so that none uses or stops another's server.
    _turn: Option<File>,
}

impl Drop for Served {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.terminate();
        }
    }
}

pub(crate) struct Serving<'a> {
    pub project: &'a Project,
    pub origin: &'a Origin,
    /// Whether a flag has named the origin, and so vouches for whatever answers there.
    pub is_chosen: bool,
    pub secrets: &'a Secrets,
    pub waiter: &'a Waiter,
}

/// For a config without `server`. Only what is known to be another working copy's is refused.
pub(super) fn refuse_other_copy(project: &Project, origin: &Origin) -> Result<()> {
    if answers(origin) == Some(true)
        && let Owner::OtherCopy(folder) = Listeners::now().owner(origin.port, project.root())
    {
        return Err(failure(format!(
            "the server at {origin} runs in {}, and not in this working copy; set `server.command` in the config, or start \
             this copy's server on another port and pass `--base-url`",
            folder.display()
        )));
    }
    Ok(())
}

impl Serving<'_> {
    /// Uses a server that the user has started in this working copy, and otherwise runs `server.command`.
    pub fn use_or_start(&self, server: &DevServer) -> Result<Served> {
        let turn = self.wait_for_turn()?;
        let mut started = None;
        match answers(self.origin) {
            Some(false) => started = Some(self.start(server, self.origin.port)),
            Some(true) if !self.is_chosen && self.owner() != Owner::ThisCopy => {}
            Some(true) | None => return Ok(Served { origin: self.origin.clone(), process: None, _turn: None }),
        }
        let (port, process) = match started {
            Some(Ok(running)) => running,
            // Unless another working copy was quicker to take the port.
            Some(Err(problem)) if matches!(problem, Error::Interrupted) || answers(self.origin) != Some(true) => {
                return Err(problem);
            }
            Some(Err(_)) | None => {
                let free = ReservedPort::any().map_err(|error| failure(format!("no port is free: {error}")))?.number;
                self.start(server, free)?
            }
        };
        Ok(Served { origin: Origin { port, ..self.origin.clone() }, process: Some(process), _turn: Some(turn) })
    }

    fn owner(&self) -> Owner {
        Listeners::now().owner(self.origin.port, self.project.root())
    }

    fn wait_for_turn(&self) -> Result<File> {
        let path = self.project.state("server");
        fs::create_dir_all(self.project.state("")).at(&path)?;
        let file = File::options().append(true).create(true).open(&path).at(&path)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => self.waiter.pause()?,
                Err(TryLockError::Error(error)) => return Ok(Err(error).at(&path)?),
            }
        }
    }

    /// Runs `server.command` with `port` in `PORT`, and gives the port on which it then answers.
    fn start(&self, server: &DevServer, port: u16) -> Result<(u16, Supervised)> {
        tracing::debug!("starting `server.command` for port {port}");
        let mut command = ShellCommand::start("server.command", &server.command, self.project, |command, _| {
            command.env("PORT", port.to_string());
            Ok(())
        })?;
        let since = Instant::now();
        let limit = server.timeout_ms.map_or(DevServer::DEFAULT_TIMEOUT_MS, |limit| limit.get());
        let problem = loop {
            // A command that succeeds may have left its server running in the background.
            match command.status() {
                Some(status) if !status.success() => break format!("ended with {status}"),
                _ if since.elapsed().as_millis() > limit.unsigned_abs().into() => {
                    break format!("opened no port within {limit} ms");
                }
                _ => {}
            }
            if let Some(port) = self.port_of(&command.process, port) {
                return Ok((port, command.process));
            }
            self.waiter.pause()?;
        };
        let advice =
            if port == self.origin.port { format!("make it serve {}", self.origin) } else { self.port_is_taken() };
        let last = command.last_line(self.secrets);
        Err(failure(format!("`server.command` {problem}; {advice}. It last printed: {last}")))
    }

    /// The port that it was given or, if the config's is taken, one of the next.
    fn port_of(&self, process: &Supervised, given: u16) -> Option<u16> {
        let is_open = |port: u16| answers(&Origin { port, ..self.origin.clone() }) == Some(true);
        if !is_open(given) && !is_open(self.origin.port) {
            return None;
        }
        let listeners = Listeners::now();
        let is_its_own = |port: u16| listeners.processes(port).any(|listener| process.includes(listener));
        let is_taken = |port: u16| matches!(listeners.owner(port, self.project.root()), Owner::OtherCopy(_));
        // A command may leave the listening to a container.
        if is_open(given) && !is_taken(given) {
            return Some(given);
        }
        let next = self.origin.port.saturating_add(1)..self.origin.port.saturating_add(NEXT_PORTS);
        next.into_iter().find(|port| is_its_own(*port) && is_open(*port))
    }

    fn port_is_taken(&self) -> String {
        let whose = match self.owner() {
            Owner::OtherCopy(folder) => format!("a server in {}", folder.display()),
            Owner::ThisCopy | Owner::Unknown => "a server that was not started in this folder".into(),
        };
        format!(
            "port {} is taken by {whose}, so make the command listen on `$PORT`, or pass `--base-url {}` to check that server",
            self.origin.port, self.origin
        )
    }
}

fn failure(message: String) -> Error {
    Diagnostic::new(Code::NavigationFailure, message).into()
}
