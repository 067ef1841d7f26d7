//! Points in a project's past, and the projections as they were then.

use std::str::FromStr;

use observer_engine::history::Act;
use observer_engine::model::bounded::quoted;
use observer_store::Position;

use super::outline::Outline;
use super::projections::{Projections, fold};
use super::recorded::Recorded;
use crate::app::project::{Error, Project, Result};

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
        if text.len() < 8
            && let Ok(seq) = text.parse()
        {
            return Ok(Self::Seq(seq));
        }
        if text.len() >= 4 && text.bytes().all(|c| c.is_ascii_hexdigit()) {
            return Ok(Self::Act(text.to_lowercase()));
        }
        latest_moment(text).map(Self::Time).map_err(|_| {
            "expected a sequence number, 4 or more digits of an act's id, a date like 2026-01-31 \
             or a time like 2026-01-31T09:00:00Z"
                .into()
        })
    }
}

impl Point {
    /// The sequence number of the last act up to this point.
    pub(crate) fn resolve(&self, outline: &Outline) -> Result<u64> {
        match self {
            Self::Seq(wanted) if *wanted > outline.last() => {
                Err(not_found(format!("there is no entry {wanted}, as the log ends at {}", outline.last())))
            }
            Self::Seq(wanted) => Ok(*wanted),
            Self::Act(prefix) => match outline.starting_with(prefix)?.as_slice() {
                [only] => Ok(only.seq),
                [] => Err(not_found(format!("no act's id starts with {}", quoted(prefix)))),
                _ => Err(not_found(format!("several ids start with {}, so give more digits", quoted(prefix)))),
            },
            Self::Time(time) => resolve_time(outline, *time),
        }
    }
}

fn resolve_time(outline: &Outline, time: jiff::Timestamp) -> Result<u64> {
    if let Some(part) = outline.parts().iter().find(|part| part.latest > time.as_millisecond()) {
        for entry in part.read(&outline.log)? {
            if Act::parse(&entry.act).map_err(Error::damaged)?.time > time.into() {
                return Ok(entry.seq - 1);
            }
        }
    }
    Ok(outline.last())
}

fn not_found(problem: String) -> Error {
    Error::project("act-not-found", format!("{problem}; `log` lists the acts"))
}

/// Folds the log in memory, up to a point or to its end, and shows each act to `visit`.
pub(crate) fn rebuild(
    project: &Project,
    at: Option<&Point>,
    visit: impl FnMut(&Recorded) + Send,
) -> Result<Projections> {
    let until = match at {
        Some(point) => point.resolve(&Outline::of(project)?)?,
        None => u64::MAX,
    };
    let mut projections = Projections::default();
    fold(&mut projections, &mut project.log().read(Position::START)?, until, visit)?;
    Ok(projections)
}

/// A time, or the start of a day in UTC.
pub(crate) fn earliest_moment(text: &str) -> Result<jiff::Timestamp, &'static str> {
    moment(text, "00:00:00")
}

/// A time, or the end of a day in UTC.
pub(crate) fn latest_moment(text: &str) -> Result<jiff::Timestamp, &'static str> {
    moment(text, "23:59:59.999")
}

fn moment(text: &str, time_of_day: &str) -> Result<jiff::Timestamp, &'static str> {
    let parsed = text.parse().or_else(|_| format!("{text}T{time_of_day}Z").parse());
    parsed.map_err(|_| "expected a date like 2026-01-31, or a time like 2026-01-31T09:00:00Z")
}
