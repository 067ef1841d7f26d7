//! A project's log together with its projections: the only way in which acts are recorded.

use observer_engine::history::change::Change;
use observer_engine::history::{Act, Context, Decider, Decision, LAYOUT, LastCheck, Refusal, State, catalog, evolve};
use observer_engine::model::artifact::Stamp;
use observer_engine::model::blob::Blobs as _;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::id::{ActId, Digest, Nonce};
use observer_engine::model::path::RelativePath;
use observer_engine::model::status::Rule;
use observer_store::{Index, Log, NewEntry, Position, Signer};

use super::blobs::StoredBlobs;
use super::move_into_git::move_into_git;
use super::projections::{Projections, StoredIndex, fold};
use super::recorded::Recorded;
use super::views;
use crate::app::project::{Environment, Error, Project, Result, branch, stamp};

pub(crate) struct Ledger {
    pub project: Project,
    pub blobs: StoredBlobs,
    log: Log,
    projections: Projections,
    position: Position,
    signer: Option<Signer>,
    /// Gives the environment, if git was asked for it in advance.
    environment: Option<Box<dyn FnOnce() -> Environment + Send + Sync>>,
}

impl Ledger {
    /// Brings the sled index up to date, or does without it.
    pub fn open(project: &Project) -> Result<Self> {
        let mut ledger = Self::as_saved(project)?;
        tracing::debug!("the index was at entry {}", ledger.position.head.seq);
        ledger.catch_up()?;
        ledger.save();

        Ok(ledger)
    }

    /// For a command that is about to [`decide`](Self::decide). git works while the index is opened.
    pub fn open_to_decide(project: &Project) -> Result<Self> {
        let environment = Box::new(Environment::read_meanwhile(project.root()));
        Ok(Self { environment: Some(environment), ..Self::open(project)? })
    }

    /// Makes the index again from the whole log, and shows each act to `visit`.
    pub fn rebuilt(project: &Project, visit: impl FnMut(&Recorded) + Send) -> Result<Self> {
        let mut ledger = Self::as_saved(project)?;
        ledger.forget();
        ledger.fold(visit)?;
        ledger.save();
        Ok(ledger)
    }

    /// Makes these the index, where the one that there is could not simply go on. The log must end at `end`.
    pub fn save_index(project: &Project, mut projections: Projections, end: Position) {
        projections.flush().index.save_as(&project.stored("index"), &project.log(), LAYOUT, end);
    }

    fn as_saved(project: &Project) -> Result<Self> {
        move_into_git(project)?;
        let log = project.log();
        let (index, position) = if project.stored("log").exists() {
            Index::open(&project.stored("index"), &log, LAYOUT)
        } else {
            (Index::default(), Position::START)
        };
        let blobs = StoredBlobs::of(project);
        let projections = Projections::on(StoredIndex { index });
        Ok(Self { project: project.clone(), blobs, log, projections, position, signer: None, environment: None })
    }

    /// Moves the projections into memory, and leaves the index to other commands.
    pub fn detached(mut self) -> Self {
        self.projections.flush().index.detach();
        self
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// Asks the projections. If the index turns out to be damaged, it is rebuilt and asked again.
    pub fn read<T>(&mut self, question: impl Fn(State) -> T) -> Result<T> {
        let answer = question(self.projections.state());
        if self.projections.backing().index.is_sound() {
            return Ok(answer);
        }
        self.catch_up()?;
        self.read(question)
    }

    /// Folds in what others have appended, and says whether there was any.
    pub fn catch_up(&mut self) -> Result<bool> {
        let start = self.position;
        // A sync may have put other entries before this clone's newest, and then the log no longer holds `start`.
        if self.log.holds(start) {
            let folded = self.fold(|_| ());
            // A stale index must not be taken for a damaged log.
            let index_may_be_stale = folded.is_err() && start != Position::START;
            if self.projections.backing().index.is_sound() && !index_may_be_stale {
                folded?;
                return Ok(self.position != start);
            }
        }
        self.forget();
        self.fold(|_| ())?;
        Ok(self.position != start)
    }

    /// The project's id, from the lock file or else from the log.
    pub fn project_id(project: &Project) -> Result<Option<Nonce>> {
        let locked = project.lock()?.map(|lock| lock.project);
        let logged = Self::open(project)?.read(|state| state.project())?;
        Ok(locked.or(logged))
    }

    /// This clone's last check on this branch.
    pub fn last_check(&mut self) -> Result<LastCheck> {
        let branch = branch(self.project.root());
        let clone = self.project.clone_id()?;
        let last = self.read(|state| state.last_check(clone.as_ref()?, &branch))?;
        last.ok_or_else(|| {
            Error::project("check-not-found", format!("{}; run `check` first", Refusal::NoCheck(branch)))
        })
    }

    /// The change whose id starts with `typed`, or else this branch's.
    pub fn find_change(&mut self, typed: Option<&str>, branch: &NonEmpty) -> Result<Change> {
        Ok(self.read(|state| state.find_change(typed, branch))??)
    }

    /// The content of a file in a view, as the log has it: no decision reads a view. Nothing for any other file.
    pub fn logged_file(&mut self, file: &RelativePath) -> Result<Option<Vec<u8>>, String> {
        let Some((folder, name)) = file.split() else { return Ok(None) };
        let view = self.read(|state| state.output(&folder)).map_err(|problem| problem.to_string())?;
        let Some(digest) = view.and_then(|output| output.artifact.file(name)) else { return Ok(None) };
        if std::fs::read(self.project.path(file)).is_ok_and(|shown| Digest::of(&shown) != digest) {
            tracing::warn!(
                "{file} was edited, and is only a view: the content in the log is used. `replay` restores it"
            );
        }
        self.blobs.get(&digest).map(Some)
    }

    /// After an error the projections are empty, so that no part of a frame stays in them.
    fn fold(&mut self, visit: impl FnMut(&Recorded) + Send) -> Result<()> {
        let mut reader = self.log.read(self.position)?;
        fold(&mut self.projections, &mut reader, u64::MAX, visit).inspect_err(|_| self.forget())?;
        self.position = reader.position();
        Ok(())
    }

    fn forget(&mut self) {
        self.projections.flush().index.clear();
        self.position = Position::START;
    }

    fn save(&mut self) {
        self.projections.flush().index.save(&self.log, LAYOUT, self.position);
    }

    /// The context of this process's acts. The first act of a project or a clone gives it its id.
    pub fn context(&mut self, environment: Environment) -> Result<Context> {
        let logged = self.read(|state| state.project())?;
        let trust = self.read(|state| state.trust())?;
        let guard = self.project.guard()?;
        self.signer = environment.signer.clone().and_then(Result::ok);
        Ok(environment.context(guard.project_id(logged)?, guard.clone_id()?, &trust))
    }

    pub fn refresh_catalog(&mut self) -> Result<()> {
        let log = self.log.clone();
        let _writer = log.lock()?;
        self.catch_up()?;
        self.write_catalog()
    }

    /// Only with the log locked, so that the last catalog written is the newest.
    fn write_catalog(&mut self) -> Result<()> {
        let catalog = self.read(catalog)?;
        views::note_catalog_head(&self.project, self.position.head)?;
        views::write_catalog(&self.project, &catalog)
    }

    /// [`Self::append`], for a command that has not looked at its surroundings yet.
    pub fn decide<T>(&mut self, command: impl Fn(&mut Decider) -> Result<T, Refusal>) -> Result<T> {
        let environment = match self.environment.take() {
            Some(asked_in_advance) => asked_in_advance(),
            None => Environment::read(self.project.root()),
        };
        let context = self.context(environment)?;
        let (outcome, _) = self.append(&context, command)?;
        Ok(outcome)
    }

    /// What a command would decide now. Nothing is recorded.
    pub fn rehearse<T>(
        &mut self,
        context: &Context,
        stamp: &Stamp,
        command: impl Fn(&mut Decider) -> Result<T, Refusal>,
    ) -> Result<(T, Decision)> {
        let blobs = self.blobs.clone();
        Ok(self.read(|state| {
            let mut decider = Decider::new(state, &blobs, context, stamp);
            command(&mut decider).map(|outcome| (outcome, decider.finish()))
        })??)
    }

    fn entry(&self, act: &Act, is_signed: bool) -> Result<NewEntry> {
        let bytes = act.bytes();
        let signature = match &self.signer {
            Some(signer) if is_signed => signer.sign(&bytes).map_err(|problem| Rule::SigningFailed.because(problem))?,
            _ => Vec::new(),
        };
        Ok(NewEntry { stream: act.stream.to_string(), act: bytes, signature })
    }

    /// Decides a command's acts and records them. When this returns, they and their blobs would survive a power cut.
    pub fn append<T>(
        &mut self,
        context: &Context,
        command: impl Fn(&mut Decider) -> Result<T, Refusal>,
    ) -> Result<(T, Decision)> {
        let problem = match self.append_signed(context, &command) {
            Err(problem @ Error::Refused { rule: Rule::SigningFailed, .. }) => problem,
            outcome => return outcome,
        };
        // A key that cannot sign just now stops only a decision, or what the policy wants signed.
        let keyless = Context { key: None, ..context.clone() };
        match self.rehearse(&keyless, &stamp(), &command) {
            Ok((_, decision)) if !decision.acts.iter().any(|(act, _)| act.body.decides(act.kind)) => {
                let cause = problem.to_string();
                tracing::warn!(
                    "this is recorded without a signature: {}",
                    cause.split("; ").next().unwrap_or_default()
                );
                self.append_signed(&keyless, &command)
            }
            _ => Err(problem),
        }
    }

    fn append_signed<T>(
        &mut self,
        context: &Context,
        command: impl Fn(&mut Decider) -> Result<T, Refusal>,
    ) -> Result<(T, Decision)> {
        let log = self.log.clone();
        let stamp = stamp();
        loop {
            let (outcome, decision) = self.rehearse(context, &stamp, &command)?;
            self.blobs.store(&decision.blobs)?;
            let entries =
                decision.acts.iter().map(|(act, key)| self.entry(act, key.is_some())).collect::<Result<Vec<_>>>()?;
            let mut writer = log.lock()?;
            if self.catch_up()? && !self.rehearse(context, &stamp, &command).is_ok_and(|(_, again)| again == decision) {
                continue; // What others appended meanwhile bears on it.
            }
            // `gc` holds the same lock, so what is there now stays.
            self.blobs.require(decision.acts.iter().flat_map(|(act, _)| act.body.pinned()))?;
            let ids: Vec<_> = entries.iter().map(|entry| ActId::of(&entry.act)).collect();
            views::withdraw_catalog(&self.project, self.position == Position::START)?;
            self.position = writer.append(self.position, entries)?;
            for (id, (act, key)) in ids.into_iter().zip(&decision.acts) {
                evolve(&mut self.projections, id, act, key.as_ref());
            }
            // The acts are safe now. All that follows can be made again.
            let catalog = self.write_catalog();
            self.save();
            drop(writer);
            if let Err(problem) = catalog.and(self.show_views(&decision)) {
                tracing::warn!(
                    "the act is recorded, but not all its views were written: {problem}. `replay` writes them"
                );
            }
            tracing::debug!("entry {} is recorded and shown", self.position.head.seq);
            return Ok((outcome, decision));
        }
    }

    fn show_views(&self, decision: &Decision) -> Result<()> {
        for view in decision.acts.iter().flat_map(|(act, _)| act.body.views()) {
            views::show(&self.project.path(&view.path), &view, &self.blobs)?;
        }
        Ok(())
    }
}
