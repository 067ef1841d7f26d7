//! Reading the acts themselves: `log`, `show`, and points in the past.

use std::str::FromStr;

use observer_engine::blob::Blobs as _;
use observer_engine::bounded::quoted;
use observer_engine::check::Report;
use observer_engine::history::Act;
use observer_engine::id::ActId;
use observer_store::{Entry, Hash, Position};
use serde_json::{Value, json};

use super::ledger::{Blobs, Projections};
use super::{Error, Project, Result};

/// An act in its place in the chain.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub seq: u64,
    pub id: ActId,
    /// The hash of its entry, which covers all entries up to it.
    pub hash: Hash,
    pub act: Act,
}

impl Recorded {
    pub(crate) fn new(entry: Entry) -> Result<Self, String> {
        let act = Act::parse(&entry.act).map_err(|problem| format!("entry {} cannot be read: {problem}", entry.seq))?;
        if !entry.is_in_stream(act.stream.as_str()) {
            return Err(format!("entry {} names another stream than its act does", entry.seq));
        }
        Ok(Self { seq: entry.seq, id: ActId(entry.act_id), hash: entry.hash.into(), act })
    }

    /// The act's own fields, after `seq`, `id` and `hash`.
    pub fn to_json(&self) -> Value {
        let mut value = json!({ "seq": self.seq, "id": self.id, "hash": self.hash.to_hex().as_str() });
        if let (Some(fields), Value::Object(act)) = (value.as_object_mut(), observer_engine::json::to_value(&self.act))
        {
            fields.extend(act);
        }
        value
    }
}

/// The acts, oldest first. The chain is checked on the way.
pub fn log(project: &Project) -> Result<impl Iterator<Item = Result<Recorded>> + use<>> {
    Ok(project.log().read(Position::START)?.flat_map(|frame| match frame {
        Ok(entries) => entries.into_iter().map(|entry| Recorded::new(entry).map_err(Error::damaged)).collect(),
        Err(error) => vec![Err(error.into())],
    }))
}

/// A moment in a project's history.
#[derive(Clone, Debug, PartialEq)]
pub enum Point {
    /// Just after the entry with this number. 0 is before the first.
    Seq(u64),
    /// Just after the act whose id starts with this.
    Act(String),
    /// Just before the first act that is later than this.
    Time(jiff::Timestamp),
}

impl FromStr for Point {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // An id may consist of digits alone, and no log has ten million entries.
        let number = text.parse().ok().filter(|_| text.len() < 8).map(Self::Seq);
        let id =
            || (text.len() >= 4 && text.bytes().all(|c| c.is_ascii_hexdigit())).then(|| Self::Act(text.to_lowercase()));
        let time = || text.parse().or_else(|_| format!("{text}T23:59:59.999Z").parse()).ok().map(Self::Time);
        let expected = "a sequence number, 4 or more digits of an act's id, a date like 2026-01-31 or a time like 2026-01-31T09:00:00Z";
        number.or_else(id).or_else(time).ok_or_else(|| format!("expected {expected}"))
    }
}

impl Point {
    /// The sequence number of the last act up to this point.
    fn resolve(&self, project: &Project) -> Result<u64> {
        let (mut last, mut matches) = (0, Vec::new());
        for recorded in log(project)? {
            let Recorded { seq, id, act, .. } = recorded?;
            match self {
                Self::Seq(wanted) if seq > *wanted => break,
                Self::Time(time) if act.time > (*time).into() => break,
                Self::Act(prefix) if id.to_string().starts_with(prefix) => matches.push(seq),
                _ => {}
            }
            last = seq;
        }
        let unknown =
            |problem: String| Err(Error::project("act-not-found", format!("{problem}; `log` lists the acts")));
        match (self, &matches[..]) {
            (Self::Seq(wanted), _) if last < *wanted => {
                unknown(format!("there is no entry {wanted}, as the log ends at {last}"))
            }
            (Self::Act(prefix), []) => unknown(format!("no act's id starts with {}", quoted(prefix))),
            (Self::Act(prefix), [_, _, ..]) => {
                unknown(format!("several ids start with {}, so give more digits", quoted(prefix)))
            }
            (_, [only]) => Ok(*only),
            _ => Ok(last),
        }
    }
}

/// Folds the log in memory, up to a point or to its end, and shows each act to `visit`.
pub(crate) fn rebuild(project: &Project, at: Option<&Point>, mut visit: impl FnMut(Recorded)) -> Result<Projections> {
    let end = at.map(|point| point.resolve(project)).transpose()?;
    let mut projections = Projections::default();
    for recorded in log(project)?.take(end.map_or(usize::MAX, |end| end as usize)) {
        let recorded = recorded?;
        projections.apply(&recorded).map_err(Error::damaged)?;
        visit(recorded);
    }
    Ok(projections)
}

pub struct Shown {
    pub recorded: Recorded,
    /// A check's result, if its blob is still there.
    pub report: Option<Report>,
}

/// The last act up to a point.
pub fn show(project: &Project, point: &Point) -> Result<Shown> {
    let index = point.resolve(project)?.checked_sub(1);
    let recorded = index.map(|index| log(project)?.nth(index as usize).transpose()).transpose()?.flatten();
    let recorded =
        recorded.ok_or_else(|| Error::project("act-not-found", "no act is that old; `log` lists the acts"))?;
    let report =
        recorded.act.body.check().and_then(|check| Report::read(&Blobs(project.blobs()).get(&check.report).ok()?).ok());
    Ok(Shown { recorded, report })
}
