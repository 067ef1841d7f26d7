//! `sync`: one chain for a team, through a ref of a git remote.

use std::collections::BTreeSet;
use std::time::Duration;

use observer_engine::history::Act;
use observer_engine::id::Digest;
use observer_engine::project::LOCK_FILE;
use observer_store::git::{Listing, Remote, SHARED_REF};
use observer_store::{At, Entry, Head, Position, files, read_frames, write_frames};
use serde::Serialize;

use super::adopt::adopt;
use super::environment::nonce;
use super::ledger::Ledger;
use super::{Adopted, Error, Project, Result};

/// Each try loses only to a teammate whose own push went through.
const TRIES: u32 = 25;
/// Hosts refuse files of 100 MB.
const SEGMENT_BYTES: usize = 32 << 20;
const MAX_FILE_BYTES: u64 = 256 << 20;

/// What was taken in and sent, and where the remote's log now ends.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Synced {
    #[serde(flatten)]
    pub adopted: Adopted,
    /// How many acts of this clone were published.
    pub sent: usize,
    /// The remote's last entry.
    pub seq: u64,
    pub hash: String,
}

/// What a remote held when this clone last agreed with it.
struct Seen {
    commit: Option<String>,
    head: Head,
}

impl Seen {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let (commit, head) = str::from_utf8(bytes).ok()?.trim().split_once(' ')?;
        Some(Self { commit: Some(commit.into()), head: Head::parse(head)? })
    }
}

/// How many of the log's entries some remote has. Nothing, if it was never shared.
pub(super) fn published(project: &Project) -> Result<Option<u64>> {
    let records = files::list(&project.state("sync"))?.into_iter().map(|file| std::fs::read(&file).at(&file));
    Ok(records.collect::<Result<Vec<_>, _>>()?.iter().filter_map(|bytes| Some(Seen::parse(bytes)?.head.seq)).max())
}

fn failed(problem: impl std::fmt::Display) -> Error {
    Error::project("sync-failure", problem)
}

/// Verifies and adopts what the remote has, puts this clone's unpublished acts on top and, unless `pull_only`, publishes them.
pub fn sync(project: &Project, remote: &str, pull_only: bool) -> Result<Synced> {
    let remote = Remote::new(project.root(), remote).map_err(failed)?;
    let id = project.lock()?.map(|lock| lock.project).or(Ledger::open(project)?.read(|state| state.project())?);
    let id =
        id.ok_or_else(|| failed(format!("there is no {LOCK_FILE}, which says whose log to share; get it from git")))?;
    let _one_at_a_time = files::lock(&project.state("sync.lock"))?;
    let record = project.state(&format!("sync/{}", remote.key));
    let seen = files::read_if_present(&record)?
        .and_then(|bytes| Seen::parse(&bytes))
        .unwrap_or(Seen { commit: None, head: Head::EMPTY });
    let (mut exchange, mut synced) =
        (Exchange { project, remote, folder: id.to_string(), record, seen }, Synced::default());
    let mut refusal = None;
    for round in 0..TRIES {
        let before = exchange.seen.commit.clone();
        let (listing, adopted) = exchange.pull()?;
        synced.adopted.received += adopted.received;
        synced.adopted.set_aside.extend(adopted.set_aside);
        if refusal.is_some() && before == exchange.seen.commit && round > 1 {
            break; // Nobody else moved it, so trying again will not help.
        }
        match if pull_only { Ok(0) } else { exchange.push(&listing)? } {
            Ok(sent) => {
                return Ok(Synced {
                    sent,
                    seq: exchange.seen.head.seq,
                    hash: exchange.seen.head.hash.to_string(),
                    ..synced
                });
            }
            Err(problem) => refusal = Some(problem),
        }
        std::thread::sleep(Duration::from_millis(u64::from(Digest::of(nonce().as_str().as_bytes()).0[0])));
    }
    let aside =
        synced.adopted.set_aside.iter().map(|act| format!("; act {} was set aside in {}", act.id.short(), act.file));
    Err(failed(format!(
        "this clone's acts were not published: {}{}",
        refusal.unwrap_or_default(),
        aside.collect::<String>()
    )))
}

struct Exchange<'a> {
    project: &'a Project,
    remote: Remote,
    /// The project's id, so that several can share one repository.
    folder: String,
    record: std::path::PathBuf,
    seen: Seen,
}

fn blob_path(digest: Digest) -> String {
    format!("blobs/{:.2}/{digest}", digest.to_string())
}

fn pinned<'a>(entries: impl Iterator<Item = &'a Entry>) -> BTreeSet<Digest> {
    entries
        .filter_map(|entry| Act::parse(&entry.act).ok())
        .filter(|act| act.body.pins())
        .flat_map(|act| act.body.blobs())
        .collect()
}

impl Exchange<'_> {
    fn list(&self, commit: Option<&String>) -> Result<Listing> {
        commit.map_or(Ok(Listing::new()), |commit| self.remote.list(commit, &self.folder).map_err(failed))
    }

    fn remember(&mut self, commit: String, head: Head) -> Result<()> {
        files::replace_durably(&self.record, format!("{commit} {head}\n").as_bytes())?;
        self.seen = Seen { commit: Some(commit), head };
        Ok(())
    }

    fn pull(&mut self) -> Result<(Listing, Adopted)> {
        let tip = self.remote.fetch(&self.folder).map_err(failed)?;
        let rewritten = || {
            let (seq, record) = (self.seen.head.seq, self.record.display());
            let advice = format!("If it was reset on purpose, remove {record}");
            Error::project(
                "remote-rewritten",
                format!(
                    "{SHARED_REF} no longer extends the {seq} entries that this clone saw there. Nothing was adopted. {advice}"
                ),
            )
        };
        if self
            .seen
            .commit
            .as_ref()
            .is_some_and(|seen| !tip.as_ref().is_some_and(|tip| self.remote.is_ancestor(seen, tip)))
        {
            return Err(rewritten());
        }
        let (earlier, listing) = (self.list(self.seen.commit.as_ref())?, self.list(tip.as_ref())?);
        if earlier.iter().any(|(path, object)| listing.get(path) != Some(object)) {
            return Err(rewritten());
        }
        let Some(tip) = tip else { return Ok((listing, Adopted::default())) };
        let refused = |problem| {
            Error::project(
                "log-refused",
                format!("nothing was adopted, because the remote's log does not verify: {problem}"),
            )
        };
        let segments = listing.iter().filter(|(path, _)| path.starts_with("log/") && !earlier.contains_key(*path));
        let (mut frames, mut head) = (Vec::new(), self.seen.head);
        let read = self.remote.read(
            &segments.map(|(_, object)| object.as_str()).collect::<Vec<_>>(),
            MAX_FILE_BYTES,
            |segment| {
                read_frames(&segment, &mut head).map(|more| frames.extend(more)).map_err(|error| error.to_string())
            },
        );
        read.map_err(refused)?;
        if let Some(act) = frames
            .first()
            .and_then(|frame| Act::parse(&frame[0].act).ok())
            .filter(|act| act.project.as_str() != self.folder)
        {
            return Err(refused(format!("it is that of project {}", act.project)));
        }

        let store = self.project.blobs();
        let wanted: Vec<_> =
            pinned(frames.iter().flatten()).into_iter().filter(|digest| store.get(digest.0.into()).is_err()).collect();
        let object = |digest: &Digest| {
            listing.get(&blob_path(*digest)).map(String::as_str).ok_or_else(|| format!("it lacks blob {digest}"))
        };
        let (objects, mut digests) =
            (wanted.iter().map(object).collect::<Result<Vec<_>, _>>().map_err(refused)?, wanted.iter());
        let stored = self.remote.read(&objects, MAX_FILE_BYTES, |content| match digests.next() {
            Some(digest) if Digest::of(&content) != *digest => Err(format!("blob {digest} does not match its digest")),
            _ => store.put(&content).map(drop).map_err(|error| error.to_string()),
        });
        stored.map_err(refused)?;
        let adopted = adopt(self.project, self.seen.head, &frames)?;
        self.remember(tip, head).map(|()| (listing, adopted))
    }

    /// The number of acts that were sent, or why the remote refused them.
    fn push(&mut self, listing: &Listing) -> Result<Result<usize, String>> {
        let (mut segments, mut head, mut sent): (Vec<Vec<Vec<Entry>>>, _, _) = (Vec::new(), self.seen.head, 0);
        let mut size = SEGMENT_BYTES;
        for frame in self.project.log().read(Position::START)? {
            let frame: Vec<_> = frame?.into_iter().filter(|entry| entry.seq > self.seen.head.seq).collect();
            let Some(last) = frame.last() else { continue };
            if size >= SEGMENT_BYTES {
                segments.push(Vec::new());
                size = 0;
            }
            (head, sent, size) =
                (last.head(), sent + frame.len(), size + frame.iter().map(|entry| entry.act.len()).sum::<usize>());
            segments.last_mut().into_iter().for_each(|segment| segment.push(frame.clone()));
        }
        if sent == 0 {
            return Ok(Ok(0));
        }
        let store = self.project.blobs();
        let blobs = pinned(segments.iter().flatten().flatten())
            .into_iter()
            .filter(|digest| !listing.contains_key(&blob_path(*digest)));
        let blobs = blobs.map(|digest| store.get(digest.0.into()).map(|content| (blob_path(digest), content)));
        let segments = segments
            .iter()
            .map(|frames| write_frames(frames).map(|bytes| (format!("log/{:012}", frames[0][0].seq), bytes)));
        let (files, message) = (
            segments.chain(blobs).map(|file| file.map_err(|error| error.to_string())),
            format!("Entries up to {head}"),
        );
        let commit =
            self.remote.commit(self.seen.commit.as_deref(), (&self.folder, &message), files).map_err(failed)?;
        match self.remote.push(&commit) {
            Ok(()) => self.remember(commit, head).map(|()| Ok(sent)),
            Err(problem) => Ok(Err(problem)),
        }
    }
}
