//! Errors and failing requests that the baseline did not have. With one, a scene is at best `REVIEW_REQUIRED`.

use crate::judge::diff::Alignment;
use crate::model::observation::Observation;
use crate::model::snapshot::Faults;

/// A page that has lost all but this share of its text and pictures has not started.
const CRASHED_SHARE: f64 = 0.25;

pub(crate) fn new_faults(aligned: &Alignment, baseline: &Observation) -> Faults {
    let earlier = aligned.trees.before.snapshot;
    let mut faults = aligned.trees.after.snapshot.faults.clone();
    if earlier.has_details() {
        faults.errors.retain(|error| !earlier.faults.errors.contains(error));
        faults.failed_requests.retain(|path| !earlier.faults.failed_requests.contains(path));
        faults.compile_error.take_if(|message| earlier.faults.compile_error.as_ref() == Some(message));
        return faults;
    }
    // An old baseline says only in a warning whether it had any.
    let warned_of = |words: &str| baseline.diagnostics.iter().any(|warning| warning.message.contains(words));
    if warned_of("a script stopped with") {
        faults.errors.clear();
    }
    if warned_of(" failed: ") {
        faults.failed_requests.clear();
    }
    faults
}

/// Whether the new faults have kept the page from showing itself, so that all else that differs follows from them.
pub(crate) fn has_crashed(aligned: &Alignment, faults: &Faults) -> bool {
    let shown = aligned
        .trees
        .as_ref()
        .map(|tree| tree.indexes().filter(|index| tree.is_content(*index) && tree.paints(*index)).count() as f64);
    faults.compile_error.is_some() || (!faults.is_empty() && shown.after < CRASHED_SHARE * shown.before)
}
