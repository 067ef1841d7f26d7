//! Changes: a frozen request, its activation on a branch, its attempts, their reviews, and its landing.
//!
//! Each of those is an act of its own, and none implies another.

mod clause_flags;
mod drift;
mod handoff;
mod prompt;
mod rederive;
mod request;
mod rules;
mod terms;
mod transitions;

pub use clause_flags::scope_of_flags;
pub use drift::Situation;
pub use handoff::{Handoff, HandoffRequest};
pub use rederive::{Rederivation, Rederived};
pub use request::{Amendment, DesignRequest, StartRequest};
pub(super) use rules::{admit_landing_approval, admit_start, admit_step, known_change};
pub(super) use terms::review_request_id;

pub use super::act::{
    Coordination, FrozenDesign, FrozenScene, Governance, Message, Move, NewScene, SceneScope, StartBody, StepBody,
    Verdict,
};
pub use super::state::{Attempt, Change, Deed, Landing, MAX_ATTEMPTS, Review, Stage};
pub use super::workflow::{Workflow, WorkflowScope};
