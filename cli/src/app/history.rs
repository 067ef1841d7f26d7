//! Reading the acts themselves: `log`, `show`, and points in the past.

use std::str::FromStr;

use observer_engine::bounded::quoted;
use observer_engine::check::Report;
use observer_engine::history::{Act, Kind};
use observer_engine::id::ActId;
use observer_engine::project::Glob;
use observer_engine::trust::PublicKey;
use observer_store::{Entry, Hash, NewEntry, Position, signer_of};
use serde_json::{Value, json};

use super::ledger::{Blobs, Projections, fold};
use super::trust::key_of;
use super::{Error, Project, Result};

/// An act in its place in the chain.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub seq: u64,
    pub id: ActId,
    /// The hash of its entry, which covers all entries up to it.
    pub hash: Hash,
    pub act: Act,
    /// What the id and the signature cover.
    pub bytes: Vec<u8>,
    /// Armoured. Empty if the act is not signed.
    pub signature: Vec<u8>,
    /// The key that made that signature, if it is valid.
    pub signer: Option<PublicKey>,
}

impl Recorded {
    pub(crate) fn new(entry: Entry) -> Result<Self, String> {
        let (recorded, forged) = Self::unverified(entry)?;
        forged.map_or(Ok(recorded), Err)
    }

    /// An act, and what is wrong with its signature.
    pub(crate) fn unverified(entry: Entry) -> Result<(Self, Option<String>), String> {
        let Entry { seq, act: bytes, .. } = &entry;
        let act = Act::parse(bytes).map_err(|problem| format!("entry {seq} cannot be read: {problem}"))?;
        if !entry.is_in_stream(act.stream.as_str()) {
            return Err(format!("entry {seq} names another stream than its act does"));
        }
        let signer = (!entry.signature.is_empty()).then(|| key_of(&signer_of(bytes, &entry.signature)?)).transpose();
        let forged = signer.as_ref().err().map(|problem| format!("entry {seq}: {problem}"));
        let (id, hash, signer) = (ActId(entry.act_id), entry.hash.into(), signer.unwrap_or(None));
        Ok((Self { seq: *seq, id, hash, act, bytes: entry.act, signature: entry.signature, signer }, forged))
    }

    /// The same act and signature, for another place in a chain.
    pub(crate) fn entry(&self) -> NewEntry {
        NewEntry { stream: self.act.stream.to_string(), act: self.bytes.clone(), signature: self.signature.clone() }
    }

    /// The act's own fields, after `seq`, `id` and `hash`.
    pub fn to_json(&self) -> Value {
        let mut value = json!({ "seq": self.seq, "id": self.id, "hash": self.hash.to_hex().as_str() });
        if let (Some(fields), Value::Object(act)) = (value.as_object_mut(), observer_engine::json::to_value(&self.act))
        {
            fields.extend(act);
        }
        if let Some(key) = &self.signer {
            (value["signer"], value["signature"]) =
                (key.as_str().into(), String::from_utf8_lossy(&self.signature).into());
        }
        value
    }
}

/// The acts, oldest first. The chain is checked on the way.
pub fn log(project: &Project) -> Result<impl Iterator<Item = Result<Recorded>> + use<>> {
    Ok(entries(project)?.map(|entry| Recorded::new(entry?).map_err(Error::damaged)))
}

pub(super) fn entries(project: &Project) -> Result<impl Iterator<Item = Result<Entry>> + use<>> {
    Ok(project.log().read(Position::START)?.flat_map(|frame| match frame {
        Ok(entries) => entries.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error.into())],
    }))
}

/// Which acts to list. Each part that is given must hold.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Text that the actor has, in any case.
    pub actor: Option<String>,
    /// With none, acts of any kind.
    pub kinds: Vec<Kind>,
    pub scene: Option<Glob>,
    /// The start of a change's id.
    pub change: Option<String>,
    pub since: Option<jiff::Timestamp>,
    pub until: Option<jiff::Timestamp>,
}

impl Filter {
    /// A time, or the start or the end of a day in UTC.
    pub(crate) fn moment(text: &str, end_of_day: bool) -> Result<jiff::Timestamp, &'static str> {
        let of_day = |_| format!("{text}T{}Z", if end_of_day { "23:59:59.999" } else { "00:00:00" }).parse();
        text.parse().or_else(of_day).map_err(|_| "expected a date like 2026-01-31, or a time like 2026-01-31T09:00:00Z")
    }

    pub(crate) fn admits(&self, Recorded { id, act, .. }: &Recorded) -> bool {
        self.actor.as_ref().is_none_or(|text| act.actor.as_str().to_lowercase().contains(&text.to_lowercase()))
            && (self.kinds.is_empty() || self.kinds.contains(&act.kind))
            && self.scene.as_ref().is_none_or(|glob| act.body.scenes().into_iter().any(|scene| glob.matches(scene)))
            && self
                .change
                .as_ref()
                .is_none_or(|start| act.body.change(*id).is_some_and(|change| change.to_string().starts_with(start)))
            && self.since.is_none_or(|time| act.time >= time.into())
            && self.until.is_none_or(|time| act.time <= time.into())
    }
}

/// Those of [`log`] that pass the filter.
pub fn log_where(project: &Project, filter: Filter) -> Result<impl Iterator<Item = Result<Recorded>> + use<>> {
    Ok(log(project)?.filter(move |recorded| recorded.as_ref().map_or(true, |recorded| filter.admits(recorded))))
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
        let time = || Filter::moment(text, true).ok().map(Self::Time);
        let expected = "a sequence number, 4 or more digits of an act's id, a date like 2026-01-31 or a time like 2026-01-31T09:00:00Z";
        number.or_else(id).or_else(time).ok_or_else(|| format!("expected {expected}"))
    }
}

impl Point {
    /// The sequence number of the last act up to this point.
    fn resolve(&self, project: &Project) -> Result<u64> {
        let (mut last, mut matches) = (0, Vec::new());
        for entry in entries(project)? {
            let entry @ Entry { seq, .. } = entry?;
            match self {
                Self::Seq(wanted) if seq > *wanted => break,
                Self::Time(time) if Act::parse(&entry.act).map_err(Error::damaged)?.time > (*time).into() => break,
                Self::Act(prefix) if ActId(entry.act_id).to_string().starts_with(prefix) => matches.push(seq),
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
pub(crate) fn rebuild(
    project: &Project,
    at: Option<&Point>,
    visit: impl FnMut(&Recorded) + Send,
) -> Result<Projections> {
    let (until, mut projections) = (at.map_or(Ok(u64::MAX), |point| point.resolve(project))?, Projections::default());
    fold(&mut projections, &mut project.log().read(Position::START)?, until, visit).map(|()| projections)
}

/// One act, with its result if it is a check.
pub struct Shown {
    pub recorded: Recorded,
    /// A check's result, if its blob is still there.
    pub report: Option<Report>,
}

/// The last act up to a point.
pub fn show(project: &Project, point: &Point) -> Result<Shown> {
    let index = point.resolve(project)?.checked_sub(1);
    let entry = index.map(|index| entries(project)?.nth(index as usize).transpose()).transpose()?.flatten();
    let entry = entry.ok_or_else(|| Error::project("act-not-found", "no act is that old; `log` lists the acts"))?;
    let recorded = Recorded::new(entry).map_err(Error::damaged)?;
    let report = recorded.act.body.check().and_then(|check| Report::read(&check.report, &Blobs(project.blobs())).ok());
    Ok(Shown { recorded, report })
}
