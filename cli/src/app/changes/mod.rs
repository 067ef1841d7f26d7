//! The life of a change. `which` is the start of its id; without one, this branch's change is meant.
//!
//! An attempt is a [`check`](crate::app::check()) with [`AttemptOptions`](crate::app::AttemptOptions).

pub mod annotations;
pub mod references;
mod side_by_side;
mod steps;
mod view;
mod working_copy;

pub use self::side_by_side::{Candidate, draw_fidelity};
pub use self::steps::{
    Activation, Confirm, Governed, HandoffOptions, StartOptions, activate, amend, govern, handoff, land, list, rebase,
    restore, review, show, start,
};
pub(crate) use self::steps::{activate_over, may_activate};
pub use self::view::{ChangeSummary, ChangeView, NewSceneView, SceneView};
