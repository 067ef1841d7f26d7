//! The log in parts, each with a summary, so that a command reads only the parts that it needs.
//!
//! It is kept in a cache. The last part is never in there, and is read from the log each time.

use std::collections::BTreeSet;

use observer_engine::history::Act;
use observer_engine::model::id::ActId;
use observer_store::{Entry, Log, Position, cache};

use super::reading::read_ahead;
use crate::app::project::{Error, Project, Result};

const FILE: &str = "cache/outline-1";
/// A part ends with the frame that gives it this many entries.
const PART_ENTRIES: usize = 256;

/// Half of an id, which is as hard to forge and lets a long log fit in memory.
pub(crate) type HalfId = [u8; 16];

pub(crate) fn half_of(id: ActId) -> HalfId {
    std::array::from_fn(|at| id.0[at])
}

/// Whole frames that follow one another.
#[derive(Clone, bincode::Encode, bincode::Decode)]
pub(crate) struct Part {
    start: Position,
    end: Position,
    ids: Vec<HalfId>,
    pub kinds: BTreeSet<String>,
    pub actors: BTreeSet<String>,
    pub changes: BTreeSet<String>,
    /// The earliest and the latest time of its acts, in milliseconds since 1970.
    pub earliest: i64,
    pub latest: i64,
}

impl Part {
    fn at(start: Position) -> Self {
        let (ids, kinds, actors, changes) = Default::default();
        Self { start, end: start, ids, kinds, actors, changes, earliest: i64::MAX, latest: i64::MIN }
    }

    fn add(&mut self, id: ActId, act: &Act) {
        self.ids.push(half_of(id));
        self.kinds.insert(act.kind.to_string());
        self.actors.insert(act.actor.to_string());
        self.changes.extend(act.body.change(id).map(|change| change.to_string()));
        self.earliest = self.earliest.min(act.time.unix_ms());
        self.latest = self.latest.max(act.time.unix_ms());
    }

    /// The number of the entry before its first.
    pub fn after(&self) -> u64 {
        self.start.head.seq
    }

    /// The number of its last entry.
    pub fn until(&self) -> u64 {
        self.end.head.seq
    }

    pub fn read(&self, log: &Log) -> Result<Vec<Entry>> {
        let mut reader = log.read(self.start)?;
        let mut entries = Vec::new();
        while entries.len() < self.ids.len()
            && let Some(frame) = reader.next()
        {
            entries.extend(frame?);
        }
        Ok(entries)
    }
}

pub(crate) struct Outline {
    /// There is at least one.
    parts: Vec<Part>,
    pub log: Log,
}

impl Outline {
    pub fn of(project: &Project) -> Result<Self> {
        let file = project.stored(FILE);
        let mut outline = Self { parts: cache::read(&file).unwrap_or_default(), log: project.log() };
        let saved_until = outline.parts.last().map(|part| part.end);
        outline.catch_up()?;
        let finished = &outline.parts[..outline.parts.len() - 1];
        if finished.last().map(|part| part.end) != saved_until {
            cache::write(&file, &finished);
        }
        Ok(outline)
    }

    /// Drops the parts that a sync has moved, and reads what is new.
    pub fn catch_up(&mut self) -> Result<()> {
        while self.parts.pop_if(|part| !self.log.holds(part.end)).is_some() {}
        let end = self.parts.last().map_or(Position::START, |part| part.end);
        let mut open = self.parts.pop_if(|part| part.ids.len() < PART_ENTRIES).unwrap_or_else(|| Part::at(end));
        let parse = |entry: Entry| (entry.seq, ActId(entry.act_id), Act::parse(&entry.act));
        read_ahead(&mut self.log.read(end)?, u64::MAX, parse, |(seq, id, act), after_frame| {
            let act = act.map_err(|problem| Error::damaged(format!("entry {seq} cannot be read: {problem}")))?;
            open.add(id, &act);
            if let Some(after) = after_frame {
                open.end = after;
                if open.ids.len() >= PART_ENTRIES {
                    self.parts.push(std::mem::replace(&mut open, Part::at(after)));
                }
            }
            Ok::<_, Error>(act)
        })?;
        self.parts.push(open);
        Ok(())
    }

    /// Oldest first.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The number of the last entry.
    pub fn last(&self) -> u64 {
        self.parts.last().map_or(0, Part::until)
    }

    /// That of each entry, in order.
    pub fn ids(&self) -> impl Iterator<Item = HalfId> {
        self.parts.iter().flat_map(|part| part.ids.iter().copied())
    }

    pub fn entry(&self, seq: u64) -> Result<Option<Entry>> {
        let Some(part) = self.parts.iter().find(|part| part.until() >= seq) else { return Ok(None) };
        Ok(part.read(&self.log)?.into_iter().find(|entry| entry.seq == seq))
    }

    /// The first two entries whose act's id starts with these hex digits.
    pub fn starting_with(&self, digits: &str) -> Result<Vec<Entry>> {
        let bytes = (0..digits.len() / 2).take(size_of::<HalfId>());
        let start: Vec<u8> =
            bytes.map_while(|at| u8::from_str_radix(digits.get(2 * at..2 * at + 2)?, 16).ok()).collect();
        let mut found = Vec::new();
        for part in self.parts.iter().filter(|part| part.ids.iter().any(|id| id.starts_with(&start))) {
            let entries = part.read(&self.log)?.into_iter();
            found.extend(entries.filter(|entry| ActId(entry.act_id).to_string().starts_with(digits)));
            if found.len() > 1 {
                break;
            }
        }
        Ok(found)
    }

    /// The entries of the parts that are `wanted`, oldest first.
    pub fn entries_in(self, wanted: impl Fn(&Part) -> bool) -> impl Iterator<Item = Result<Entry>> {
        let Self { parts, log } = self;
        parts.into_iter().filter(move |part| wanted(part)).flat_map(move |part| match part.read(&log) {
            Ok(entries) => entries.into_iter().map(Ok).collect(),
            Err(problem) => vec![Err(problem)],
        })
    }

    pub fn entries_after(self, seq: u64) -> impl Iterator<Item = Result<Entry>> {
        let entries = self.entries_in(move |part| part.until() > seq);
        entries.filter(move |entry| entry.as_ref().map_or(true, |entry| entry.seq > seq))
    }
}
