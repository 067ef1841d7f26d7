//! Captures, checks and approvals: their rules, and what a scene is checked against while no change is active.

mod acceptance;
mod catalog;
mod found;
mod lock;
mod resolve;
mod rules;

pub use acceptance::Configured;
pub use catalog::{CATALOG, ORIGINAL_CATALOG, catalog};
pub use resolve::Baseline;
pub(super) use rules::{
    admit_acceptance, admit_approval, admit_baseline, admit_capture, admit_check, admit_references,
};
