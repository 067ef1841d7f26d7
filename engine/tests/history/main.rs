//! Which acts are decided, admitted and refused, without a browser or a disk.
//!
//! Each test gives a project with a history, does one more thing, and says what is recorded or how it is refused.

mod acts;
mod annotations;
mod approvals;
mod changes;
mod designs;
mod every_refusal;
mod given;
mod handoffs;
mod landings;
mod project;
mod rederivation;
mod requests;
#[path = "../support/mod.rs"]
mod support;
mod trust;
