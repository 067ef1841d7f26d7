//! A project opened for work on changes and annotations.

use observer_engine::change::{Change, Situation};
use observer_engine::history::{Context, Decider, Refusal};
use observer_engine::project::{Config, Lock};

use super::acceptance::Loaded;
use super::environment::{Environment, stamp};
use super::ledger::Ledger;
use super::{Error, Project, Result};

pub(super) struct Workbench {
    pub ledger: Ledger,
    pub context: Context,
    pub files: Files,
}

/// What the working copy says now.
pub(super) struct Files {
    pub config: Config,
    pub lock: Lock,
    acceptance: Loaded,
}

impl Files {
    pub fn now(&self) -> Situation<'_> {
        Situation { config: &self.config, lock: &self.lock, configured: &self.acceptance.configured }
    }

    fn lend<'a, T>(
        &'a self,
        command: impl Fn(&mut Decider, Situation) -> Result<T, Refusal> + 'a,
    ) -> impl Fn(&mut Decider) -> Result<T, Refusal> + 'a {
        move |decider| {
            decider.blobs = self.acceptance.blobs.clone();
            command(decider, self.now())
        }
    }
}

impl Ledger {
    pub(super) fn find_change(
        &mut self,
        typed: Option<&str>,
        branch: &observer_engine::bounded::NonEmpty,
    ) -> Result<Change> {
        Ok(self.read(|state| state.find_change(typed, branch))??)
    }
}

impl Workbench {
    pub fn open(project: &Project) -> Result<Self> {
        let (config, mut ledger) = (project.config()?, Ledger::open(project)?);
        let context = ledger.context(Environment::read(project.root()))?;
        let acceptance = Loaded::read(config.acceptance.as_ref(), &mut ledger)
            .map_err(|blocker| Error::project("acceptance-config-invalid", blocker.message))?;
        let lock = project.lock()?.unwrap_or_else(|| Lock::new(context.project.clone()));
        Ok(Self { ledger, context, files: Files { config, lock, acceptance } })
    }

    pub fn find(&mut self, typed: Option<&str>) -> Result<Change> {
        self.ledger.find_change(typed, &self.context.branch)
    }

    pub fn rehearse<T>(&mut self, command: impl Fn(&mut Decider, Situation) -> Result<T, Refusal>) -> Result<T> {
        Ok(self.ledger.rehearse(&self.context, &stamp(), self.files.lend(command))?.0)
    }

    pub fn append<T>(&mut self, command: impl Fn(&mut Decider, Situation) -> Result<T, Refusal>) -> Result<T> {
        Ok(self.ledger.append(&self.context, self.files.lend(command))?.0)
    }
}
