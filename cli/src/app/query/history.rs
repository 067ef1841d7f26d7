//! `log` and `show`: listing acts, and explaining one.

use observer_engine::history::Kind;
use observer_engine::judge::report::Report;
use observer_engine::model::name::Glob;

use crate::app::log::{Point, Recorded, StoredBlobs, entries, log};
use crate::app::project::{Error, Project, Result};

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

/// Those of [`log`] that pass the filter.
pub fn log_where(project: &Project, filter: Filter) -> Result<impl Iterator<Item = Result<Recorded>> + use<>> {
    Ok(log(project)?.filter(move |recorded| recorded.as_ref().map_or(true, |recorded| filter.admits(recorded))))
}

/// One act, with its result if it is a check.
pub struct Shown {
    pub recorded: Recorded,
    /// A check's result, if its blob is still there.
    pub report: Option<Report>,
}

/// The last act up to a point.
pub fn show(project: &Project, point: &Point) -> Result<Shown> {
    let entry = match point.resolve(project)? {
        0 => None,
        seq => entries(project)?.nth(seq as usize - 1).transpose()?,
    };
    let entry = entry.ok_or_else(|| Error::project("act-not-found", "no act is that old; `log` lists the acts"))?;
    let recorded = Recorded::new(entry).map_err(Error::damaged)?;
    let report =
        recorded.act.body.check().and_then(|check| Report::read(&check.report, &StoredBlobs::of(project)).ok());
    Ok(Shown { recorded, report })
}
