//! The status of one scene, derived from stored evidence alone. Start at `run.rs`.

mod contracts;
mod design;
mod input;
mod new_page;
mod places;
mod progress;
mod record;
mod run;
mod targets;
mod whole_page;

pub use input::{ApprovedWith, BaselineCapture, SceneCheck, Terms};
pub(crate) use input::{Contracts, unreadable_baseline};
pub use record::{CheckedScene, Part};
pub use run::{SceneOutcome, judge_scene};
