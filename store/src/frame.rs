//! A frame holds one command's entries, so that they are in the log together or not at all.

use std::io::{self, Read};

use bincode::config::{self, Config};

use crate::{Entry, FORMAT, Head, StoreError};

const MAGIC: &[u8; 4] = b"\xF0OL\n";
const HEADER: usize = 8;
const MAX_PAYLOAD: usize = 64 << 20;

fn encoding() -> impl Config {
    // The limit counts memory, and an entry takes a little more there than on disk.
    config::standard().with_fixed_int_encoding().with_little_endian().with_limit::<{ 2 * MAX_PAYLOAD }>()
}

/// What stands at some offset of the log.
pub(crate) enum Found {
    End,
    Whole(Frame),
    Broken(&'static str),
}

/// The bytes of a frame whose checksum holds.
pub(crate) struct Frame(Vec<u8>);

impl Frame {
    pub fn new(entries: &[Entry]) -> Result<Self, StoreError> {
        let payload = bincode::encode_to_vec(entries, encoding()).expect("encoding into memory cannot fail");
        if payload.len() > MAX_PAYLOAD {
            return Err(StoreError::TooLarge { size: payload.len(), limit: MAX_PAYLOAD });
        }
        let mut bytes = [MAGIC.as_slice(), &(payload.len() as u32).to_le_bytes(), &payload].concat();
        bytes.extend(blake3::hash(&bytes).as_bytes());
        Ok(Self(bytes))
    }

    pub fn read(input: &mut impl Read) -> io::Result<Found> {
        const CUT: Found = Found::Broken("the file ends inside its frame");
        let mut bytes = Vec::with_capacity(HEADER);
        input.by_ref().take(HEADER as u64).read_to_end(&mut bytes)?;
        let Some(&[.., a, b, c, d]) = bytes.first_chunk::<HEADER>() else {
            return Ok(if bytes.is_empty() { Found::End } else { CUT });
        };
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        if !bytes.starts_with(MAGIC) || length > MAX_PAYLOAD {
            return Ok(Found::Broken("its frame has no valid header"));
        }
        let rest = length + blake3::OUT_LEN;
        bytes.reserve_exact(rest);
        if input.take(rest as u64).read_to_end(&mut bytes)? < rest {
            return Ok(CUT);
        }
        let (covered, checksum) = bytes.split_at(HEADER + length);
        Ok(if blake3::hash(covered) == *checksum {
            Found::Whole(Self(bytes))
        } else {
            Found::Broken("its frame fails its checksum")
        })
    }

    /// Whether a whole frame starts anywhere after the first byte of `tail`.
    pub fn any_within(tail: &[u8]) -> bool {
        (1..tail.len())
            .map(|start| &tail[start..])
            .any(|mut rest| rest.starts_with(MAGIC) && matches!(Self::read(&mut rest), Ok(Found::Whole(_))))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The format of the first entry. It stands at the same place in every format.
    fn version(&self) -> Option<u32> {
        self.payload().get(size_of::<u64>()..)?.first_chunk().copied().map(u32::from_le_bytes)
    }

    /// Its entries, if they are the chain's next after `head`.
    pub fn entries_after(&self, mut head: Head, offset: u64) -> Result<Vec<Entry>, StoreError> {
        let damaged = |head: Head, problem: String| StoreError::Damaged { seq: head.seq + 1, offset, problem };
        if let Some(version) = self.version().filter(|version| *version > FORMAT) {
            return Err(StoreError::NewerFormat { seq: head.seq + 1, version });
        }
        let entries = self.entries().filter(|entries| entries.iter().all(|entry| entry.version == FORMAT));
        let entries = entries.ok_or_else(|| damaged(head, "its frame does not hold entries".into()))?;
        for entry in &entries {
            entry.check(head).map_err(|problem| damaged(head, problem))?;
            head = entry.head();
        }
        Ok(entries)
    }

    pub fn entries(&self) -> Option<Vec<Entry>> {
        let (entries, used): (Vec<Entry>, _) = bincode::decode_from_slice(self.payload(), encoding()).ok()?;
        (used == self.payload().len() && !entries.is_empty()).then_some(entries)
    }

    fn payload(&self) -> &[u8] {
        &self.0[HEADER..self.0.len() - blake3::OUT_LEN]
    }
}

/// A stretch of a log, as it would stand in the log's own file.
pub fn write_frames(frames: &[Vec<Entry>]) -> Result<Vec<u8>, StoreError> {
    Ok(frames.iter().map(|entries| Ok(Frame::new(entries)?.0)).collect::<Result<Vec<_>, StoreError>>()?.concat())
}

/// Reads a stretch that must follow `head`, and moves `head` to its end.
pub fn read_frames(bytes: &[u8], head: &mut Head) -> Result<Vec<Vec<Entry>>, StoreError> {
    let (mut rest, mut frames) = (bytes, Vec::new());
    loop {
        let offset = (bytes.len() - rest.len()) as u64;
        let entries = match Frame::read(&mut rest).unwrap_or(Found::Broken("its frame cannot be read")) {
            Found::End => return Ok(frames),
            Found::Broken(problem) => {
                return Err(StoreError::Damaged { seq: head.seq + 1, offset, problem: problem.into() });
            }
            Found::Whole(frame) => frame.entries_after(*head, offset)?,
        };
        *head = entries.last().map_or(*head, Entry::head);
        frames.push(entries);
    }
}

/// The whole frames at the start of a stretch, wherever their entries claim to stand.
pub fn read_unchained_frames(mut bytes: &[u8]) -> Vec<Vec<Entry>> {
    let mut frames = Vec::new();
    while let Ok(Found::Whole(frame)) = Frame::read(&mut bytes) {
        frames.extend(frame.entries());
    }
    frames
}
