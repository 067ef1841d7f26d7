//! A project's log together with its projections: the only way in which acts are recorded.

use std::collections::BTreeMap;

use observer_engine::artifact::Stamp;
use observer_engine::blob::{self, NewBlobs};
use observer_engine::history::{
    Act, Context, Decider, Decision, KeyValue, LAYOUT, Refusal, Rule, State, admit, evolve,
};
use observer_engine::id::{ActId, Digest};
use observer_store::{Index, Log, NewEntry, Position, Reader, Signer};

use super::environment::{Environment, stamp};
use super::reading::read_ahead;
use super::{Error, Project, Recorded, Result, views};

/// The store's blobs, as the engine asks for them.
#[derive(Clone)]
pub(crate) struct Blobs(pub observer_store::Blobs);

impl blob::Blobs for Blobs {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        self.0.get(digest.0.into()).map_err(|error| error.to_string())
    }
}

impl Blobs {
    pub fn require(&self, mut digests: impl Iterator<Item = Digest>) -> Result<()> {
        let gone = digests.find(|digest| self.0.about(digest.0.into()).is_none());
        gone.map_or(Ok(()), |digest| Err(Refusal::Evidence(format!("blob {digest} is missing")).into()))
    }

    pub fn store(&self, new: &NewBlobs) -> Result<()> {
        Ok(self.0.put_all(&Vec::from_iter(new.0.values().map(Vec::as_slice)))?)
    }
}

/// The store's index, as the engine asks for it.
#[derive(Default)]
pub(crate) struct Stored(Index);

pub(crate) type Projections = observer_engine::history::Projections<Stored>;

impl KeyValue for Stored {
    fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.0.get(key)
    }

    fn scan(&self, prefix: &str) -> BTreeMap<String, Vec<u8>> {
        self.0.scan(prefix)
    }

    fn put(&mut self, key: String, value: Vec<u8>) {
        self.0.put(key, &value);
    }
}

/// Folds in the acts that `reader` has up to entry `until`, if the rules admit them, and shows each to `visit`.
pub(super) fn fold(
    projections: &mut Projections,
    reader: &mut Reader,
    until: u64,
    mut visit: impl FnMut(&Recorded) + Send,
) -> Result<()> {
    read_ahead(reader, until, Recorded::new, |recorded, _| {
        let recorded = recorded.map_err(Error::damaged)?;
        let Recorded { seq, id, act, signer, .. } = &recorded;
        admit(projections.state(), act, signer.as_ref()).map_err(|refusal| {
            Error::damaged(format!("entry {seq} ({} {}) breaks a rule: {refusal}", act.kind, id.short()))
        })?;
        evolve(projections, *id, act, signer.as_ref());
        visit(&recorded);
        Ok(recorded)
    })
}

pub(crate) struct Ledger {
    pub project: Project,
    pub blobs: Blobs,
    log: Log,
    projections: Projections,
    position: Position,
    signer: Option<Signer>,
    /// Gives the environment, if git was asked for it in advance.
    asked: Option<Box<dyn FnOnce() -> Environment + Send + Sync>>,
}

impl Ledger {
    /// Brings the sled index up to date, or does without it.
    pub fn open(project: &Project) -> Result<Self> {
        let mut ledger = Self::as_saved(project);
        tracing::debug!("the index was at entry {}", ledger.position.head.seq);
        ledger.catch_up()?;
        ledger.save();

        Ok(ledger)
    }

    /// For a command that is about to [`decide`](Self::decide). git works while the index is opened.
    pub fn open_to_decide(project: &Project) -> Result<Self> {
        let asked = Box::new(Environment::read_meanwhile(project.root()));
        Ok(Self { asked: Some(asked), ..Self::open(project)? })
    }

    /// Makes the index again from the whole log, and shows each act to `visit`.
    pub fn rebuilt(project: &Project, visit: impl FnMut(&Recorded) + Send) -> Result<Self> {
        let mut ledger = Self::as_saved(project);
        ledger.forget();
        ledger.fold(visit)?;
        ledger.save();
        Ok(ledger)
    }

    fn as_saved(project: &Project) -> Self {
        let log = project.log();
        let (index, position) = if project.state("log").exists() {
            Index::open(&project.state("index"), &log, LAYOUT)
        } else {
            (Index::default(), Position::START)
        };
        let (blobs, projections) = (Blobs(project.blobs()), Projections::on(Stored(index)));
        Self { project: project.clone(), blobs, log, projections, position, signer: None, asked: None }
    }

    /// Moves the projections into memory, and leaves the index to other commands.
    pub fn detached(mut self) -> Self {
        self.projections.flush().0.detach();
        self
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// Asks the projections. If the index turns out to be damaged, it is rebuilt and asked again.
    pub fn read<T>(&mut self, question: impl Fn(State) -> T) -> Result<T> {
        let answer = question(self.projections.state());
        if self.projections.backing().0.is_sound() {
            return Ok(answer);
        }
        self.catch_up()?;
        self.read(question)
    }

    /// Says whether the log had more.
    pub fn catch_up(&mut self) -> Result<bool> {
        let start = self.position;
        // A sync may have put other entries before this clone's newest.
        let moved = !self.log.holds(start);
        let mut folded = if moved { Ok(()) } else { self.fold(|_| ()) };
        if moved || !self.projections.backing().0.is_sound() || (folded.is_err() && start != Position::START) {
            // A stale index must not be taken for a damaged log.
            self.forget();
            folded = self.fold(|_| ());
        }
        folded.map(|()| self.position != start)
    }

    /// After an error the projections are empty, so that no part of a frame stays in them.
    fn fold(&mut self, visit: impl FnMut(&Recorded) + Send) -> Result<()> {
        let mut reader = self.log.read(self.position)?;
        fold(&mut self.projections, &mut reader, u64::MAX, visit).inspect_err(|_| self.forget())?;
        self.position = reader.position();
        Ok(())
    }

    fn forget(&mut self) {
        self.projections.flush().0.clear();
        self.position = Position::START;
    }

    fn save(&mut self) {
        self.projections.flush().0.save(&self.log, LAYOUT, self.position);
    }

    /// The context of this process's acts. The first act of a project or a clone gives it its id.
    pub fn context(&mut self, environment: Environment) -> Result<Context> {
        let logged = self.read(|state| state.project())?;
        let guard = self.project.guard()?;
        self.signer = environment.signer.clone().and_then(Result::ok);
        Ok(environment.context(guard.project_id(logged)?, guard.clone_id()?))
    }

    pub fn refresh_catalog(&mut self) -> Result<()> {
        let log = self.log.clone();
        let _writer = log.lock()?;
        self.catch_up()?;
        self.write_catalog()
    }

    /// Only with the log locked, so that the last catalog written is the newest.
    fn write_catalog(&mut self) -> Result<()> {
        let catalog = self.read(observer_engine::history::catalog)?;
        views::write_catalog(&self.project, &catalog)
    }

    /// [`Self::append`], for a command that has not looked at its surroundings yet.
    pub fn decide<T>(&mut self, command: impl Fn(&mut Decider) -> Result<T, Refusal>) -> Result<T> {
        let environment = self.asked.take().map_or_else(|| Environment::read(self.project.root()), |asked| asked());
        let context = self.context(environment)?;
        Ok(self.append(&context, command)?.0)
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

    fn entry(&self, act: &Act, signed: bool) -> Result<NewEntry> {
        let bytes = act.bytes();
        let signature = self.signer.as_ref().filter(|_| signed).map(|signer| signer.sign(&bytes)).transpose();
        let signature = signature.map_err(|problem| Rule::SigningFailed.because(problem))?.unwrap_or_default();
        Ok(NewEntry { stream: act.stream.to_string(), act: bytes, signature })
    }

    /// Decides a command's acts and records them. When this returns, they and their blobs would survive a power cut.
    pub fn append<T>(
        &mut self,
        context: &Context,
        command: impl Fn(&mut Decider) -> Result<T, Refusal>,
    ) -> Result<(T, Decision)> {
        let (log, stamp) = (self.log.clone(), stamp());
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
            self.blobs.require(
                decision.acts.iter().filter(|(act, _)| act.body.pins()).flat_map(|(act, _)| act.body.blobs()),
            )?;
            let ids: Vec<_> = entries.iter().map(|entry| ActId::of(&entry.act)).collect();
            views::withdraw_catalog(&self.project, self.position == Position::START)?;
            self.position = writer.append(self.position, entries)?;
            ids.iter()
                .zip(&decision.acts)
                .for_each(|(id, (act, key))| evolve(&mut self.projections, *id, act, key.as_ref()));
            // The acts are safe now. All that follows can be made again.
            let catalog = self.write_catalog();
            self.save();
            drop(writer);
            let all = || decision.acts.iter().flat_map(|(act, _)| act.body.views());
            if let Err(problem) =
                catalog.and(all().try_for_each(|view| views::show(&self.project.path(&view.path), &view, &self.blobs)))
            {
                tracing::warn!(
                    "the act is recorded, but not all its views were written: {problem}. `replay` writes them"
                );
            }
            tracing::debug!("entry {} is recorded and shown", self.position.head.seq);
            return Ok((outcome, decision));
        }
    }
}
