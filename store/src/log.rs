//! The log's folder, and appending to it.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use crate::frame::{Found, Frame};
use crate::{At, Entry, Head, NewEntry, Position, Reader, StoreError, files};

#[derive(Clone, Debug)]
pub struct Log {
    dir: PathBuf,
}

impl Log {
    /// Touches nothing. A folder that does not exist is an empty log.
    pub fn at(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }

    pub fn read(&self, from: Position) -> Result<Reader, StoreError> {
        // If the head is the same afterwards, the file was not replaced in between.
        loop {
            let head = self.head()?;
            let reader = Reader::open(self.events(), head.unwrap_or(Head::EMPTY), from);
            if self.head()? == head {
                return reader;
            }
        }
    }

    /// Waits until no one else is appending.
    pub fn lock(&self) -> Result<Writer<'_>, StoreError> {
        loop {
            let file = files::lock(&self.events())?;
            // Whoever held the lock may have replaced the file.
            if files::is_same(&file, &self.events()).at(&self.events())? {
                return Ok(Writer { log: self, file });
            }
        }
    }

    /// Whether this log has a frame that ends at `position`, with its hash.
    pub fn holds(&self, position: Position) -> bool {
        let last = || {
            let mut file = File::open(self.events()).ok()?;
            file.seek(SeekFrom::Start(position.frame_start)).ok()?;
            let Found::Whole(frame) = Frame::read(&mut file).ok()? else { return None };
            Some((frame.entries()?.last()?.head(), position.frame_start + frame.bytes().len() as u64))
        };
        position == Position::START || last() == Some((position.head, position.offset))
    }

    /// The file's length, and when it was last written.
    pub fn extent(&self) -> Option<(u64, u128)> {
        let metadata = fs::metadata(self.events()).ok()?;
        Some((metadata.len(), metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
    }

    fn head(&self) -> Result<Option<Head>, StoreError> {
        // The first writer creates the head before it writes a byte, so the length is taken first.
        let has_entries = self.extent().is_some_and(|(length, _)| length > 0);
        match files::read_if_present(&self.dir.join("head"))? {
            Some(bytes) => Head::from_file(&bytes)
                .map(Some)
                .ok_or_else(|| StoreError::Head("is not `<sequence number> <hash>`".into())),
            None if has_entries => Err(StoreError::Head("is missing".into())),
            None => Ok(None),
        }
    }

    fn set_head(&self, head: Head) -> Result<(), StoreError> {
        files::replace_durably(&self.dir.join("head"), head.to_file().as_bytes())
    }

    fn events(&self) -> PathBuf {
        self.dir.join("events.log")
    }
}

/// The right to append. Dropping it unlocks the log.
pub struct Writer<'a> {
    log: &'a Log,
    file: File,
}

impl Writer<'_> {
    /// Appends `acts` as one frame, and returns once they would survive a power cut.
    ///
    /// `end` is where the caller stopped reading, with this lock held.
    pub fn append(&mut self, end: Position, acts: Vec<NewEntry>) -> Result<Position, StoreError> {
        if acts.is_empty() { Ok(end) } else { self.replace(end, end, vec![acts]) }
    }

    /// Puts `frames` in the place of all that follows `fork`. After a crash the log has either all of the old or
    /// all of the new; but where `fork` is `end`, it may have only the first few frames.
    pub fn replace(
        &mut self,
        fork: Position,
        end: Position,
        frames: Vec<Vec<NewEntry>>,
    ) -> Result<Position, StoreError> {
        let (mut rest, path) = (self.log.read(end)?, self.log.events());
        assert!(rest.next().transpose()?.is_none(), "the caller must read the whole log before it appends");
        let (mut bytes, mut position) = (Vec::new(), fork);
        for acts in frames {
            let place = |act| {
                let entry = Entry::after(position.head, act);
                position.head = entry.head();
                entry
            };
            let frame = Frame::new(&acts.into_iter().map(place).collect::<Vec<_>>())?;
            (position.frame_start, position.offset) = (position.offset, position.offset + frame.bytes().len() as u64);
            bytes.extend(frame.bytes());
        }
        if self.log.head()?.is_none() {
            self.log.set_head(Head::EMPTY)?;
        }
        if rest.bytes_left() > 0 {
            self.set_aside(end)?;
        }
        if fork == end {
            let written = self.file.write_all(&bytes).and_then(|()| self.file.sync_data());
            // After a failed sync the bytes can still be read, but may never reach the disk. Nothing must follow them.
            written.inspect_err(|_| drop(self.file.set_len(end.offset))).at(&path)?;
        } else {
            self.rewrite(fork, &bytes)?;
        }
        let unacknowledged = |cause| StoreError::Unacknowledged { seq: position.head.seq, cause: Box::new(cause) };
        self.log.set_head(position.head).map(|()| position).map_err(unacknowledged)
    }

    fn rewrite(&mut self, fork: Position, tail: &[u8]) -> Result<(), StoreError> {
        let path = self.log.events();
        let mut copy = || {
            let mut next = files::staged(&path, b"")?;
            self.file.rewind()?;
            std::io::copy(&mut (&self.file).take(fork.offset), next.as_file_mut())?;
            next.write_all(tail)
                .and_then(|()| next.as_file().sync_all())
                .and_then(|()| next.as_file().lock())
                .map(|()| next)
        };
        let next = copy().at(&path)?;
        // Both files reach this head, and whole frames beyond a head count.
        self.log.set_head(fork.head)?;
        self.file = next.persist(&path).map_err(std::io::Error::from).at(&path)?;
        files::sync_parent(&path)
    }

    /// Moves the bytes of a torn write to a file of their own.
    fn set_aside(&mut self, end: Position) -> Result<(), StoreError> {
        let (path, mut torn) = (self.log.events(), Vec::new());
        self.file.seek(SeekFrom::Start(end.offset)).and_then(|_| self.file.read_to_end(&mut torn)).at(&path)?;
        let name = format!("torn-{}-{:.12}", end.head.seq + 1, blake3::hash(&torn).to_hex().as_str());
        files::replace_durably(&self.log.dir.join(&name), &torn)?;
        tracing::warn!(
            "an unfinished write of {} bytes was moved to log/{name}; it was never acknowledged",
            torn.len()
        );
        self.file.set_len(end.offset).and_then(|()| self.file.sync_data()).at(&path)
    }
}
