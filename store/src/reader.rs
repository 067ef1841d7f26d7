//! Reads the chain and checks it on the way.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use crate::files::if_present;
use crate::frame::{Found, Frame};
use crate::{At, Entry, Head, StoreError};

/// A place between two frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub struct Position {
    pub head: Head,
    /// Where the frame that ends here starts.
    pub(crate) frame_start: u64,
    pub(crate) offset: u64,
}

impl Position {
    pub const START: Self = Self { head: Head::EMPTY, frame_start: 0, offset: 0 };
}

/// Yields each frame's entries, and stops after the first error.
///
/// It needs no lock and writes nothing. A frame that a writer has not finished is simply the end.
pub struct Reader {
    path: PathBuf,
    /// Gone when there is no more to read.
    input: Option<BufReader<Box<dyn Read + Send>>>,
    acknowledged: Head,
    position: Position,
    length: u64,
}

impl Reader {
    /// `acknowledged` must have been read before this call, because writers move it last.
    pub(crate) fn open(path: PathBuf, acknowledged: Head, position: Position) -> Result<Self, StoreError> {
        let (input, length): (Box<dyn Read + Send>, _) = match if_present(File::open(&path)).at(&path)? {
            Some(mut file) => {
                let length = file.metadata().at(&path)?.len();
                file.seek(SeekFrom::Start(position.offset)).at(&path)?;
                (Box::new(file.take(length.saturating_sub(position.offset))), length)
            }
            None => (Box::new(std::io::empty()), 0),
        };
        let reader =
            Self { path, input: Some(BufReader::with_capacity(1 << 16, input)), acknowledged, position, length };
        if length < position.offset {
            return Err(reader.damaged(position.head.seq, "the file has become shorter"));
        }
        reader.agrees(position.head)?;
        Ok(reader)
    }

    /// The end of the last frame that was yielded.
    pub fn position(&self) -> Position {
        self.position
    }

    /// How much of the file lies beyond its position. After a clean end, that is the size of a torn write.
    pub fn bytes_left(&self) -> u64 {
        self.length - self.position.offset
    }

    fn next_frame(&mut self, input: &mut impl Read) -> Result<Option<Vec<Entry>>, StoreError> {
        let seq = self.position.head.seq + 1;
        let promised = seq <= self.acknowledged.seq;
        let frame = match Frame::read(input).at(&self.path)? {
            Found::Whole(frame) => frame,
            Found::End if promised => {
                return Err(self
                    .damaged(seq, format!("the file ends here, but log/head names entry {}", self.acknowledged.seq)));
            }
            Found::Broken(problem) if promised || self.whole_frame_follows()? => return Err(self.damaged(seq, problem)),
            Found::End | Found::Broken(_) => return Ok(None),
        };
        let entries = frame.entries_after(self.position.head, self.position.offset)?;
        entries.iter().try_for_each(|entry| self.agrees(entry.head()))?;
        let head = entries.last().map_or(self.position.head, Entry::head);
        let frame_start = self.position.offset;
        self.position = Position { head, frame_start, offset: frame_start + frame.bytes().len() as u64 };
        Ok(Some(entries))
    }

    fn whole_frame_follows(&self) -> Result<bool, StoreError> {
        let mut tail = Vec::new();
        let mut file = File::open(&self.path).at(&self.path)?;
        file.seek(SeekFrom::Start(self.position.offset)).at(&self.path)?;
        file.take(self.bytes_left()).read_to_end(&mut tail).at(&self.path)?;
        // A writer may have replaced the torn bytes since they were read.
        let mended = matches!(Frame::read(&mut tail.as_slice()), Ok(Found::Whole(_)));
        Ok(!mended && Frame::any_within(&tail))
    }

    fn agrees(&self, head: Head) -> Result<(), StoreError> {
        if head.seq == self.acknowledged.seq && head != self.acknowledged {
            return Err(StoreError::Head(format!(
                "names hash {} for entry {}, which has {}",
                self.acknowledged.hash, head.seq, head.hash
            )));
        }
        Ok(())
    }

    fn damaged(&self, seq: u64, problem: impl Into<String>) -> StoreError {
        StoreError::Damaged { seq, offset: self.position.offset, problem: problem.into() }
    }
}

impl Iterator for Reader {
    type Item = Result<Vec<Entry>, StoreError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut input = self.input.take()?;
        let frame = self.next_frame(&mut input).transpose()?;
        self.input = frame.is_ok().then_some(input);
        Some(frame)
    }
}
