//! `sync`: one chain for a team, through a ref of a git remote.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use observer_engine::history::Act;
use observer_engine::model::project::LOCK_FILE;
use observer_store::git::{Remote, SHARED_REF};
use observer_store::{Head, files};
use serde::Serialize;

use super::adopt::adopt;
use super::mend::{follow, rescue};
use super::publish::{Outgoing, Pushed, publish};
use super::redact::delete_withdrawn;
use super::remote_log::{RemoteLog, Stretch, failed, pinned_by};
use super::shown::show_all;
use crate::app::log::{Adopted, Ledger, Outline, RemoteTip, lacks_evidence, log, note_evidence_is_whole, published};
use crate::app::project::{Error, Project, Result, random_bytes};

/// Each try loses only to a teammate whose own push went through.
const TRIES: u32 = 25;

/// What was taken in and sent, and where the remote's log now ends.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Synced {
    #[serde(flatten)]
    pub adopted: Adopted,
    /// How many acts of this clone were published.
    pub sent: usize,
    /// How many entries that the remote had lost were put back.
    #[serde(skip_serializing_if = "is_zero")]
    pub restored: usize,
    /// How many acts wait for the next sync, so that clones which saw more of the lost entries can go first.
    #[serde(skip_serializing_if = "is_zero")]
    pub held_back: usize,
    /// The remote's last entry.
    pub seq: u64,
    pub hash: String,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Whose history stays, when the remote's is broken or has parted from this clone's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// This clone's is published again. The remote's other acts follow it, if the rules allow them there.
    Ours,
    /// The remote's is taken. This clone's other acts follow it, if the rules allow them there.
    Theirs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Exchange,
    Pull,
    Mend(Keep),
}

/// Verifies and adopts what the remote has, puts this clone's unpublished acts on top and, unless `pull_only`, publishes them.
pub fn sync(project: &Project, remote: &str, pull_only: bool) -> Result<Synced> {
    run(project, remote, if pull_only { Mode::Pull } else { Mode::Exchange })
}

/// Like [`sync`], for a remote that `sync` refuses.
pub fn mend(project: &Project, remote: &str, keep: Keep) -> Result<Synced> {
    run(project, remote, Mode::Mend(keep))
}

fn run(project: &Project, remote: &str, mode: Mode) -> Result<Synced> {
    let remote = Remote::new(project.root(), remote).map_err(failed)?;
    let id = Ledger::project_id(project)?;
    let id =
        id.ok_or_else(|| failed(format!("there is no {LOCK_FILE}, which says whose log to share; get it from git")))?;
    let _one_at_a_time = files::lock(&project.stored("sync.lock"))?;
    let record = RemoteTip::record(project, &remote);
    let mut exchange = Exchange { project, mode, seen: RemoteTip::read(&record)?, record, synced: Synced::default() };
    let outcome = exchange.until_agreed(&remote, id.as_str());

    let withdrawn = delete_withdrawn(project)?;
    show_all(project, &withdrawn)?;
    outcome?;
    if !withdrawn.is_empty() {
        remote.let_go_of_earlier_commits().map_err(failed)?;
    }
    let Head { seq, hash } = exchange.seen.head;
    Ok(Synced { seq, hash: hash.to_string(), ..exchange.synced })
}

struct Exchange<'a> {
    project: &'a Project,
    mode: Mode,
    /// What the remote held when this clone last agreed with it.
    seen: RemoteTip,
    /// The file that says so.
    record: PathBuf,
    synced: Synced,
}

impl Exchange<'_> {
    fn until_agreed(&mut self, remote: &Remote, folder: &str) -> Result<()> {
        let mut refusal = String::new();
        let mut last_commit = None;
        for round in 0..TRIES {
            let theirs = RemoteLog::fetch(remote, folder)?;
            if round > 1 && last_commit == theirs.commit {
                break; // Nobody else moved it, so trying again will not help.
            }
            if lacks_evidence(self.project).is_some() {
                self.complete_evidence(&theirs)?;
            }
            let outgoing = self.pull(&theirs)?;
            if self.mode == Mode::Pull {
                return Ok(());
            }
            match publish(self.project, &theirs, &outgoing)? {
                Pushed::NothingToSend => return Ok(()),
                Pushed::Sent { acts, commit, head } => {
                    let restored = self.seen.head.seq.saturating_sub(outgoing.after.seq) as usize;
                    (self.synced.restored, self.synced.sent) = (restored, acts - restored);
                    self.seen = RemoteTip::write(&self.record, commit, head)?;
                    return Ok(());
                }
                Pushed::Refused(problem) => refusal = problem,
            }
            last_commit = theirs.commit;
            // A pause of random length keeps two clones from colliding again.
            let [pause] = random_bytes();
            std::thread::sleep(Duration::from_millis(pause.into()));
        }
        let mut problem = format!("this clone's acts were not published: {refusal}");
        for act in &self.synced.adopted.set_aside {
            problem += &format!("; act {} was set aside in {}", act.id.short(), act.file);
        }
        Err(failed(problem))
    }

    fn complete_evidence(&self, theirs: &RemoteLog) -> Result<()> {
        let mut pinned = BTreeSet::new();
        for recorded in log(self.project)? {
            pinned.extend(recorded?.act.body.pinned());
        }
        theirs.fetch_blobs(pinned, &self.project.blobs())?;
        if theirs.commit.is_some() { note_evidence_is_whole(self.project) } else { Ok(()) }
    }

    /// Takes in what is new on the remote, and says what the remote then lacks.
    fn pull(&mut self, theirs: &RemoteLog) -> Result<Outgoing> {
        self.synced.held_back = 0;
        let seen = self.seen.head;
        if self.mode == Mode::Mend(Keep::Ours) {
            self.synced.adopted.add(rescue(self.project, theirs)?);
            return Ok(Outgoing { after: Head::EMPTY, until: u64::MAX, verified: seen.seq });
        }
        let chain = theirs.chain_since(&self.seen).map_err(|problem| broken(&problem))?;
        if chain.head == Head::EMPTY && seen == Head::EMPTY {
            self.refuse_to_start_again()?;
        }
        let adopted = if chain.holds(seen) {
            theirs.fetch_blobs(pinned_by(chain.frames.iter().flatten()), &self.project.blobs())?;
            adopt(self.project, chain.base, &chain.frames, published(self.project)?).map_err(with_way_back)?
        } else if self.has_entry(chain.head)? {
            return self.lost_entries(&chain);
        } else if self.mode == Mode::Mend(Keep::Theirs) {
            follow(self.project, theirs, &chain, seen)?
        } else {
            return Err(parted(seen));
        };
        self.synced.adopted.add(adopted);
        if let Some(commit) = &theirs.commit {
            self.seen = RemoteTip::write(&self.record, commit.clone(), chain.head)?;
        }
        Ok(Outgoing { after: chain.head, until: u64::MAX, verified: chain.head.seq })
    }

    fn has_entry(&self, head: Head) -> Result<bool> {
        Ok(head.seq == 0 || Outline::of(self.project)?.entry(head.seq)?.is_some_and(|entry| entry.head() == head))
    }

    /// The remote has the start of what this clone saw there. The rest goes back to the same places.
    fn lost_entries(&mut self, chain: &Stretch) -> Result<Outgoing> {
        let seen = self.seen.head.seq;
        if self.mode == Mode::Pull {
            let what = match chain.head.seq {
                0 => "has been deleted, as `git push --mirror` does".into(),
                seq => format!("has been forced back to entry {seq}"),
            };
            let problem = format!(
                "{SHARED_REF} {what}, and this clone saw {seen} entries there. Run `sync`, which puts them back"
            );
            return Err(Error::project("remote-rewritten", problem));
        }
        for entry in Outline::of(self.project)?.entries_after(seen) {
            self.synced.held_back += usize::from(Act::parse(&entry?.act).map_err(Error::damaged)?.body.pins());
        }
        Ok(Outgoing { after: chain.head, until: seen, verified: seen })
    }

    /// A remote without a log is new only if this clone has all that its lock file names.
    fn refuse_to_start_again(&self) -> Result<()> {
        let baselines = self.project.lock()?.map(|lock| lock.baselines).unwrap_or_default();
        let mut ledger = Ledger::open(self.project)?;
        if baselines.is_empty()
            || ledger.read(|state| baselines.iter().any(|(it, act)| state.approval(*act, it).is_some()))?
        {
            return Ok(());
        }
        let problem = format!(
            "{LOCK_FILE} names approvals, but the remote has no log. Either nobody has run `sync`, or {SHARED_REF} was \
             deleted, as `git push --mirror` does. Run `sync` in a clone that has the log"
        );
        Err(Error::project("remote-log-missing", problem))
    }
}

const WAY_BACK: &str =
    "Run `sync --restore` in a clone that you trust, and then `sync --follow` wherever `sync` asks for it";

pub(super) fn broken(problem: &str) -> Error {
    let problem = format!("nothing was adopted, because the remote's log does not verify: {problem}. {WAY_BACK}");
    Error::project("log-refused", problem)
}

fn with_way_back(error: Error) -> Error {
    match error {
        Error::Project { code: code @ "log-refused", message } => {
            Error::project(code, format!("{message}. {WAY_BACK}"))
        }
        other => other,
    }
}

fn parted(seen: Head) -> Error {
    let problem = format!(
        "{SHARED_REF} has other entries than the {} that this clone saw there, so nothing was adopted. Run \
         `sync --restore` to put this clone's back. If a teammate has just done that, run `sync --follow`",
        seen.seq
    );
    Error::project("remote-rewritten", problem)
}
