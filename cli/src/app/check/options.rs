//! What a check is asked to do.

use std::path::PathBuf;

use observer_engine::history::change::Coordination;
use observer_engine::history::gate::Ruling;

use crate::app::scenes::RunOptions;

/// By default, every scene is checked against the default baseline.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// What to check against, if not the default baseline.
    pub alias: Option<String>,
    pub run: RunOptions,
    /// Whether to capture only the scenes whose inputs have changed. An attempt and the gate capture all.
    pub changed: bool,
    /// The files of all the shards, which are judged in place of new captures.
    pub join: Vec<PathBuf>,
    /// Makes it an attempt at a change.
    pub attempt: Option<AttemptOptions>,
    /// Makes it the check of the gate, in which no change is in force.
    pub(crate) ruling: Option<Ruling>,
}

/// Which change a check is an attempt at.
#[derive(Clone, Debug, Default)]
pub struct AttemptOptions {
    /// The start of the change's id, if it is not this branch's.
    pub change: Option<String>,
    pub coordination: Option<Coordination>,
}
