//! From two captures and some clauses to a status. [`judge_scene`] is the one entry point.
//!
//! | Module | Answers |
//! |---|---|
//! | [`comparison`] | How do the targets' boxes differ? |
//! | [`diff`] | How do all elements and pixels differ? |
//! | [`rules`] | Does each clause hold, what does it excuse, and what is damage? |
//! | [`explain`] | How is that said to a person, and which clauses would excuse it? |
//! | [`contracts`] | Which clauses is a scene judged by, and what is their verdict? |
//! | [`design`] | Does the page meet a design's requirements? |
//! | [`report`] | What is shown and stored of the result? |

mod blame;
pub mod comparison;
pub mod contracts;
pub mod design;
pub mod diff;
pub mod explain;
mod page_evidence;
mod preview;
pub mod report;
pub mod rules;
mod scene;
mod version;

pub use blame::changes_between;
pub use preview::preview;
pub use scene::{ApprovedWith, BaselineCapture, CheckedScene, Part, SceneCheck, SceneOutcome, Terms, judge_scene};
pub(crate) use scene::{Contracts, unreadable_baseline};
pub use version::RULES;
pub(crate) use version::commit_with_rules;
