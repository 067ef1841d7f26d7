//! A project's files on a remote: its log in segments, and the blobs that its acts pin.

use std::collections::BTreeSet;

use observer_engine::history::Act;
use observer_engine::model::id::Digest;
use observer_store::git::{Listing, Remote};
use observer_store::{BlobStore, Entry, Head, read_frames, read_unchained_frames};

use crate::app::log::RemoteTip;
use crate::app::project::{Error, Result};

const MAX_FILE_BYTES: u64 = 256 << 20;
pub(super) const SEGMENTS: &str = "log";

/// The entries that were appended together.
pub(super) type Frame = Vec<Entry>;

pub(super) fn failed(problem: impl std::fmt::Display) -> Error {
    Error::project("sync-failure", problem)
}

/// A segment is named after its first entry.
pub(super) fn segment_path(first: &Entry) -> String {
    format!("{SEGMENTS}/{:012}", first.seq)
}

pub(super) fn blob_path(digest: Digest) -> String {
    format!("blobs/{:.2}/{digest}", digest.to_string())
}

/// What a remote held when it was fetched.
pub(super) struct RemoteLog<'a> {
    pub remote: &'a Remote,
    /// The project's id, so that several can share one repository.
    pub folder: &'a str,
    pub commit: Option<String>,
    pub files: Listing,
}

/// A stretch of the remote's chain, up to its end.
pub(super) struct Stretch {
    /// The entry that it follows.
    pub base: Head,
    pub frames: Vec<Frame>,
    pub head: Head,
}

impl Stretch {
    pub fn holds(&self, entry: Head) -> bool {
        self.base == entry || self.frames.iter().flatten().any(|own| own.head() == entry)
    }
}

impl<'a> RemoteLog<'a> {
    pub fn fetch(remote: &'a Remote, folder: &'a str) -> Result<Self> {
        let commit = remote.fetch().map_err(failed)?;
        let files = commit.as_ref().map(|commit| remote.list(commit, folder)).transpose().map_err(failed)?;
        Ok(Self { remote, folder, commit, files: files.unwrap_or_default() })
    }

    /// What is new since `seen`, or the whole chain if that cannot be told. The error says where the chain breaks.
    pub fn chain_since(&self, seen: &RemoteTip) -> Result<Stretch, String> {
        let earlier = seen.commit.as_ref().and_then(|commit| self.remote.list(commit, self.folder).ok());
        let has_only_grown =
            |earlier: &Listing| segments(earlier).all(|(path, object)| self.files.get(path) == Some(object));
        match earlier.filter(has_only_grown) {
            Some(earlier) => self.chain_after(seen.head, &earlier),
            None => self.whole_chain(),
        }
    }

    pub fn whole_chain(&self) -> Result<Stretch, String> {
        self.chain_after(Head::EMPTY, &Listing::new())
    }

    fn chain_after(&self, base: Head, known: &Listing) -> Result<Stretch, String> {
        let mut stretch = Stretch { base, frames: Vec::new(), head: base };
        self.read_segments(known, |segment| {
            stretch.frames.extend(read_frames(&segment, &mut stretch.head).map_err(|error| error.to_string())?);
            Ok(())
        })?;
        if let Some(first) = stretch.frames.iter().flatten().next()
            && let Ok(act) = Act::parse(&first.act)
            && act.project.as_str() != self.folder
        {
            return Err(format!("it is that of project {}", act.project));
        }
        Ok(stretch)
    }

    /// Every frame that can be read, whether or not it follows the one before.
    pub fn unchained_frames(&self) -> Result<Vec<Frame>> {
        let mut frames = Vec::new();
        let read = self.read_segments(&Listing::new(), |segment| {
            frames.extend(read_unchained_frames(&segment));
            Ok(())
        });
        read.map(|()| frames).map_err(failed)
    }

    fn read_segments(&self, known: &Listing, take: impl FnMut(Vec<u8>) -> Result<(), String>) -> Result<(), String> {
        let new = segments(&self.files).filter(|(path, _)| !known.contains_key(*path));
        self.remote.read(&Vec::from_iter(new.map(|(_, object)| object.as_str())), MAX_FILE_BYTES, take)
    }

    /// Stores those of these blobs that the remote has, unless they are here and sound.
    pub fn fetch_blobs(&self, wanted: BTreeSet<Digest>, store: &BlobStore) -> Result<()> {
        let lacking = wanted.into_iter().filter(|digest| store.get(digest.0.into()).is_err());
        let objects: Vec<_> = lacking.filter_map(|digest| Some(self.files.get(&blob_path(digest))?.as_str())).collect();
        // A file with other content is stored under its own digest, and the wanted blob is then found missing.
        let keep = |content: Vec<u8>| store.put(&content).map(drop).map_err(|error| error.to_string());
        self.remote.read(&objects, MAX_FILE_BYTES, keep).map_err(failed)
    }
}

fn segments(files: &Listing) -> impl Iterator<Item = (&String, &String)> {
    files.iter().filter(|(path, _)| path.split('/').next() == Some(SEGMENTS))
}

/// The blobs that the acts of these entries pin.
pub(super) fn pinned_by<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> BTreeSet<Digest> {
    entries.into_iter().filter_map(|entry| Act::parse(&entry.act).ok()).flat_map(|act| act.body.pinned()).collect()
}
