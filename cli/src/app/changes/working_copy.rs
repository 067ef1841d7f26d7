//! A project opened for work on changes and annotations.

use observer_engine::history::annotation::KnownAnnotation;
use observer_engine::history::change::{Change, Situation};
use observer_engine::history::{Context, Decider, Refusal};
use observer_engine::model::project::{Config, Lock};

use crate::app::log::{Ledger, LoadedAcceptance};
use crate::app::project::{Environment, Error, Project, Result, stamp};

/// The log, who is acting, and the files that a decision reads.
pub(super) struct WorkingCopy {
    pub ledger: Ledger,
    pub context: Context,
    pub files: Files,
}

/// What the working copy says now.
pub(super) struct Files {
    pub config: Config,
    pub lock: Lock,
    acceptance: LoadedAcceptance,
}

impl Files {
    pub fn now(&self) -> Situation<'_> {
        Situation { config: &self.config, lock: &self.lock, configured: &self.acceptance.configured }
    }

    /// Gives a command what the working copy says, and the blobs that its act may name.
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

impl WorkingCopy {
    pub fn open(project: &Project) -> Result<Self> {
        let config = project.config()?;
        let mut ledger = Ledger::open(project)?;
        let context = ledger.context(Environment::read(project.root()))?;
        let acceptance = LoadedAcceptance::read(config.acceptance.as_ref(), &mut ledger)
            .map_err(|blocker| Error::project("acceptance-config-invalid", blocker.message))?;
        let lock = project.lock()?.unwrap_or_else(|| Lock::new(context.project.clone()));
        let config = ledger.read(|state| config.with_baselines(state, &lock))?;
        Ok(Self { ledger, context, files: Files { config, lock, acceptance } })
    }

    pub fn find(&mut self, typed: Option<&str>) -> Result<Change> {
        self.ledger.find_change(typed, &self.context.branch)
    }

    pub fn rehearse<T>(&mut self, command: impl Fn(&mut Decider, Situation) -> Result<T, Refusal>) -> Result<T> {
        let (outcome, _) = self.ledger.rehearse(&self.context, &stamp(), self.files.lend(command))?;
        Ok(outcome)
    }

    pub fn append<T>(&mut self, command: impl Fn(&mut Decider, Situation) -> Result<T, Refusal>) -> Result<T> {
        let (outcome, _) = self.ledger.append(&self.context, self.files.lend(command))?;
        Ok(outcome)
    }
}

/// An annotation and some of its items. With none, all that are confirmed and ask for something.
pub(super) fn annotation_items(
    ledger: &mut Ledger,
    typed: &str,
    items: Vec<String>,
) -> Result<(KnownAnnotation, Vec<String>)> {
    let known = ledger.read(|state| state.find_annotation(typed))??;
    let items = if items.is_empty() { known.read(&ledger.blobs)?.actionable() } else { items };
    Ok((known, items))
}
