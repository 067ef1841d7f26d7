//! `sync`: one chain for a team, through a ref of a git remote.

use std::path::PathBuf;
use std::time::Duration;

use observer_engine::history::Act;
use observer_engine::model::id::Digest;
use observer_engine::model::project::LOCK_FILE;
use observer_store::git::{Listing, Remote, SHARED_REF};
use observer_store::{Entry, Head, Position, files, read_frames, write_frames};
use serde::Serialize;

use super::adopt::{Adopted, adopt, pinned_by};
use crate::app::log::{Ledger, RemoteTip};
use crate::app::project::{Error, Project, Result, random_bytes};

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

fn failed(problem: impl std::fmt::Display) -> Error {
    Error::project("sync-failure", problem)
}

/// Verifies and adopts what the remote has, puts this clone's unpublished acts on top and, unless `pull_only`, publishes them.
pub fn sync(project: &Project, remote: &str, pull_only: bool) -> Result<Synced> {
    let remote = Remote::new(project.root(), remote).map_err(failed)?;
    let id = Ledger::project_id(project)?;
    let id =
        id.ok_or_else(|| failed(format!("there is no {LOCK_FILE}, which says whose log to share; get it from git")))?;
    let _one_at_a_time = files::lock(&project.state("sync.lock"))?;
    let record = project.state(&format!("sync/{}", remote.key));
    let seen = RemoteTip::read(&record)?;
    let mut exchange = Exchange { project, remote, folder: id.to_string(), record, seen };
    let mut adopted = Adopted::default();
    let mut refusal = String::new();
    for round in 0..TRIES {
        let before = exchange.seen.commit.clone();
        let (listing, pulled) = exchange.pull()?;
        adopted.received += pulled.received;
        adopted.set_aside.extend(pulled.set_aside);
        if round > 1 && before == exchange.seen.commit {
            break; // Nobody else moved it, so trying again will not help.
        }
        let pushed = if pull_only { Pushed::Acts(0) } else { exchange.push(&listing)? };
        match pushed {
            Pushed::Acts(sent) => {
                let head = exchange.seen.head;
                return Ok(Synced { adopted, sent, seq: head.seq, hash: head.hash.to_string() });
            }
            Pushed::Refused(problem) => refusal = problem,
        }
        // A pause of random length keeps two clones from colliding again.
        let [pause] = random_bytes();
        std::thread::sleep(Duration::from_millis(pause.into()));
    }
    let mut problem = format!("this clone's acts were not published: {refusal}");
    for act in &adopted.set_aside {
        problem += &format!("; act {} was set aside in {}", act.id.short(), act.file);
    }
    Err(failed(problem))
}

enum Pushed {
    /// So many were sent.
    Acts(usize),
    /// Why the remote did not take them.
    Refused(String),
}

/// The frames that one file on the remote holds.
type Segment = Vec<Vec<Entry>>;

fn unverifiable(problem: String) -> Error {
    Error::project("log-refused", format!("nothing was adopted, because the remote's log does not verify: {problem}"))
}

struct Exchange<'a> {
    project: &'a Project,
    remote: Remote,
    /// The project's id, so that several can share one repository.
    folder: String,
    record: PathBuf,
    /// What the remote held when this clone last agreed with it. `record` is the file that says so.
    seen: RemoteTip,
}

/// A segment is named after its first entry.
fn segment_path(segment: &Segment) -> String {
    let first_frame = &segment[0];
    format!("log/{:012}", first_frame[0].seq)
}

fn blob_path(digest: Digest) -> String {
    format!("blobs/{:.2}/{digest}", digest.to_string())
}

impl Exchange<'_> {
    fn list(&self, commit: Option<&String>) -> Result<Listing> {
        match commit {
            Some(commit) => self.remote.list(commit, &self.folder).map_err(failed),
            None => Ok(Listing::new()),
        }
    }

    /// Adopts what is new on the remote, and also gives all the files that it has.
    fn pull(&mut self) -> Result<(Listing, Adopted)> {
        let tip = self.remote.fetch(&self.folder).map_err(failed)?;
        let extends_what_was_seen = match (&self.seen.commit, &tip) {
            (Some(seen), Some(tip)) => self.remote.is_ancestor(seen, tip),
            (Some(_), None) => false,
            (None, _) => true,
        };
        if !extends_what_was_seen {
            return Err(self.rewritten());
        }
        let earlier = self.list(self.seen.commit.as_ref())?;
        let listing = self.list(tip.as_ref())?;
        if earlier.iter().any(|(path, object)| listing.get(path) != Some(object)) {
            return Err(self.rewritten());
        }
        let Some(tip) = tip else { return Ok((listing, Adopted::default())) };

        let (frames, head) = self.fetch_frames(&earlier, &listing).map_err(unverifiable)?;
        self.fetch_blobs(&frames, &listing).map_err(unverifiable)?;
        let adopted = adopt(self.project, self.seen.head, &frames)?;
        self.seen = RemoteTip::write(&self.record, tip, head)?;
        Ok((listing, adopted))
    }

    fn rewritten(&self) -> Error {
        let problem = format!(
            "{SHARED_REF} no longer extends the {} entries that this clone saw there. Nothing was adopted. \
             If it was reset on purpose, remove {}",
            self.seen.head.seq,
            self.record.display()
        );
        Error::project("remote-rewritten", problem)
    }

    /// The frames of the segments that are new since `earlier`, and the entry that they end with.
    fn fetch_frames(&self, earlier: &Listing, listing: &Listing) -> Result<(Vec<Vec<Entry>>, Head), String> {
        let segments = listing.iter().filter(|(path, _)| path.starts_with("log/") && !earlier.contains_key(*path));
        let objects: Vec<_> = segments.map(|(_, object)| object.as_str()).collect();
        let mut frames = Vec::new();
        let mut head = self.seen.head;
        self.remote.read(&objects, MAX_FILE_BYTES, |segment| {
            frames.extend(read_frames(&segment, &mut head).map_err(|error| error.to_string())?);
            Ok(())
        })?;
        if let Some(first) = frames.iter().flatten().next()
            && let Ok(act) = Act::parse(&first.act)
            && act.project.as_str() != self.folder
        {
            return Err(format!("it is that of project {}", act.project));
        }
        Ok((frames, head))
    }

    /// Stores the blobs that these frames pin, unless they are here and sound.
    fn fetch_blobs(&self, frames: &[Vec<Entry>], listing: &Listing) -> Result<(), String> {
        let store = self.project.blobs();
        let mut wanted = pinned_by(frames.iter().flatten());
        wanted.retain(|digest| store.get(digest.0.into()).is_err());
        let mut objects = Vec::new();
        for digest in &wanted {
            objects.push(listing.get(&blob_path(*digest)).ok_or_else(|| format!("it lacks blob {digest}"))?.as_str());
        }
        let mut digests = wanted.iter();
        self.remote.read(&objects, MAX_FILE_BYTES, |content| {
            if let Some(digest) = digests.next()
                && Digest::of(&content) != *digest
            {
                return Err(format!("blob {digest} does not match its digest"));
            }
            store.put(&content).map_err(|error| error.to_string())?;
            Ok(())
        })
    }

    fn push(&mut self, listing: &Listing) -> Result<Pushed> {
        let segments = self.unpublished_segments()?;
        let unpublished = || segments.iter().flatten().flatten();
        let Some(head) = unpublished().next_back().map(Entry::head) else { return Ok(Pushed::Acts(0)) };

        let store = self.project.blobs();
        let new_blobs =
            pinned_by(unpublished()).into_iter().filter(|digest| !listing.contains_key(&blob_path(*digest)));
        let blob_files = new_blobs.map(|digest| store.get(digest.0.into()).map(|content| (blob_path(digest), content)));
        let log_files = segments.iter().map(|frames| write_frames(frames).map(|bytes| (segment_path(frames), bytes)));
        let files = log_files.chain(blob_files).map(|file| file.map_err(|error| error.to_string()));
        let message = format!("Entries up to {head}");
        let commit =
            self.remote.commit(self.seen.commit.as_deref(), (&self.folder, &message), files).map_err(failed)?;
        if let Err(problem) = self.remote.push(&commit) {
            return Ok(Pushed::Refused(problem));
        }
        self.seen = RemoteTip::write(&self.record, commit, head)?;
        Ok(Pushed::Acts(unpublished().count()))
    }

    /// The entries that the remote does not have. No segment and no frame is empty.
    fn unpublished_segments(&self) -> Result<Vec<Segment>> {
        let mut segments = Vec::new();
        let mut segment = Segment::new();
        let mut size = 0;
        for frame in self.project.log().read(Position::START)? {
            let mut frame = frame?;
            frame.retain(|entry| entry.seq > self.seen.head.seq);
            if frame.is_empty() {
                continue;
            }
            size += frame.iter().map(|entry| entry.act.len()).sum::<usize>();
            segment.push(frame);
            if size >= SEGMENT_BYTES {
                segments.push(std::mem::take(&mut segment));
                size = 0;
            }
        }
        if !segment.is_empty() {
            segments.push(segment);
        }
        Ok(segments)
    }
}
