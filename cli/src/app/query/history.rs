//! `log` and `show`: listing acts, and explaining one.

use observer_engine::history::Kind;
use observer_engine::judge::report::Report;
use observer_engine::model::name::Glob;
use observer_store::Entry;

use crate::app::log::{Outline, Part, Point, Recorded, StoredBlobs, log};
use crate::app::project::{Error, Project, Result};

/// Which acts to list. Each part that is given must hold.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// If not, no act of that part is admitted.
    pub(crate) fn may_admit(&self, part: &Part) -> bool {
        let is_by = |text: &String| part.actors.iter().any(|actor| actor.to_lowercase().contains(&text.to_lowercase()));
        self.actor.as_ref().is_none_or(is_by)
            && (self.kinds.is_empty() || self.kinds.iter().any(|kind| part.kinds.contains(&kind.to_string())))
            && self.change.as_ref().is_none_or(|start| part.changes.iter().any(|change| change.starts_with(start)))
            && self.since.is_none_or(|time| part.latest >= time.as_millisecond())
            && self.until.is_none_or(|time| part.earliest <= time.as_millisecond())
    }

    pub(crate) fn admits(&self, Recorded { id, act, .. }: &Recorded) -> bool {
        let is_by = |text: &String| act.actor.as_str().to_lowercase().contains(&text.to_lowercase());
        let is_about = |glob: &Glob| act.body.scenes().into_iter().any(|scene| glob.matches(scene));
        let is_part_of =
            |start: &String| act.body.change(*id).is_some_and(|change| change.to_string().starts_with(start));
        self.actor.as_ref().is_none_or(is_by)
            && (self.kinds.is_empty() || self.kinds.contains(&act.kind))
            && self.scene.as_ref().is_none_or(is_about)
            && self.change.as_ref().is_none_or(is_part_of)
            && self.since.is_none_or(|time| act.time >= time.into())
            && self.until.is_none_or(|time| act.time <= time.into())
    }
}

/// Those of [`log`] that pass the filter. Most parts of the log that have none of them are not read.
pub fn log_where(project: &Project, filter: Filter) -> Result<impl Iterator<Item = Result<Recorded>> + use<>> {
    let acts: Box<dyn Iterator<Item = Result<Recorded>> + Send> = if filter == Filter::default() {
        // This also lists the sound start of a damaged log.
        Box::new(log(project)?)
    } else {
        let of_parts = filter.clone();
        let entries = Outline::of(project)?.entries_in(move |part| of_parts.may_admit(part));
        Box::new(entries.map(|entry| Recorded::new(entry?).map_err(Error::damaged)))
    };
    Ok(acts.filter(move |recorded| recorded.as_ref().map_or(true, |recorded| filter.admits(recorded))))
}

/// The newest `most` acts that pass the filter, newest first. The log is read from its end.
pub fn last_acts(project: &Project, filter: &Filter, most: usize) -> Result<Vec<Recorded>> {
    acts_before(&Outline::of(project)?, filter, u64::MAX, most)
}

pub(super) fn acts_before(outline: &Outline, filter: &Filter, before: u64, most: usize) -> Result<Vec<Recorded>> {
    let mut acts = Vec::new();
    for part in outline.parts().iter().rev().filter(|part| part.after() + 1 < before && filter.may_admit(part)) {
        if acts.len() == most {
            break;
        }
        acts.extend(newest_among(&part.read(&outline.log)?, filter, before, most - acts.len())?);
    }
    Ok(acts)
}

pub(super) fn newest_among(entries: &[Entry], filter: &Filter, before: u64, most: usize) -> Result<Vec<Recorded>> {
    let earlier = entries.iter().rev().filter(|entry| entry.seq < before);
    let acts = earlier.map(|entry| Recorded::new(entry.clone()).map_err(Error::damaged));
    acts.filter(|recorded| recorded.as_ref().map_or(true, |recorded| filter.admits(recorded))).take(most).collect()
}

/// One act, with its result if it is a check.
pub struct Shown {
    pub recorded: Recorded,
    /// A check's result, if its blob is still there.
    pub report: Option<Report>,
}

/// The last act up to a point.
pub fn show(project: &Project, point: &Point) -> Result<Shown> {
    let outline = Outline::of(project)?;
    let entry = outline.entry(point.resolve(&outline)?)?;
    let entry = entry.ok_or_else(|| Error::project("act-not-found", "no act is that old; `log` lists the acts"))?;
    let recorded = Recorded::new(entry).map_err(Error::damaged)?;
    let report =
        recorded.act.body.check().and_then(|check| Report::read(&check.report, &StoredBlobs::of(project)).ok());
    Ok(Shown { recorded, report })
}
