//! Changes: a frozen request, its activation on a branch, its attempts, their reviews, and its landing.
//!
//! Each of those is an act of its own, and none implies another.

mod body;
mod design;
mod governance;
mod handoff;
mod prompt;
mod readiness;
mod record;
mod rederive;
mod request;
mod rules;
mod scope;
mod snapshot;
mod start;
mod steps;
mod workflow;

pub use body::{
    Coordination, FrozenDesign, FrozenScene, Governance, Message, Move, SceneScope, StartBody, StepBody, Title, Verdict,
};
pub use handoff::{Handoff, HandoffRequest};
pub use readiness::Situation;
pub use record::{Attempt, Change, Deed, Landing, MAX_ATTEMPTS, Review, Stage};
pub use rederive::Rederivation;
pub use request::{DesignRequest, StartRequest};
pub(crate) use rules::{admit_landing_approval, admit_start, admit_step};
pub use workflow::{Workflow, WorkflowScope};
