//! From a command to its acts. Each file adds the commands of one topic to the [`Decider`].

mod annotate;
mod approve;
mod capture;
mod decider;
mod design;
mod drawn;
mod govern;
mod land;
mod pages;
mod scope;
mod site;
mod start;
mod steps;

pub use approve::ApprovalRequest;
pub use capture::may_capture;
pub use decider::{Context, Decider, Decision};
