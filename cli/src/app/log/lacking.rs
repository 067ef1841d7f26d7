//! Whether a store has all the evidence that its log pins. Only `gate` leaves some behind.

use observer_store::files::{self, may_exist};

use crate::app::project::{Project, Result};

const MARK: &str = "evidence-is-partial";

/// If it lacks some, what to do about that.
pub(crate) fn lacks_evidence(project: &Project) -> Option<&'static str> {
    let advice = "`gate` has fetched only the evidence that it needed; `sync --pull` fetches the rest";
    may_exist(&project.stored(MARK)).then_some(advice)
}

pub(crate) fn note_evidence_is_partial(project: &Project) -> Result<()> {
    Ok(files::replace_durably(&project.stored(MARK), b"")?)
}

pub(crate) fn note_evidence_is_whole(project: &Project) -> Result<()> {
    Ok(files::remove_durably(&project.stored(MARK))?)
}
