//! The formats and rules of frontend-observer.
//!
//! Everything here is pure. Files, clocks, randomness and browsers belong to the callers, which pass
//! bytes and a [`Stamp`](artifact::Stamp) in and take bytes out. So a verdict can be derived again
//! from its evidence, on any machine.

#[macro_use]
mod macros;

pub mod annotation;
pub mod artifact;
pub mod blob;
pub mod bounded;
pub mod change;
pub mod check;
pub mod comparison;
pub mod context;
pub mod contract;
pub mod diagnostic;
pub mod history;
pub mod id;
pub mod json;
pub mod markup;
pub mod observation;
pub mod page;
pub mod path;
pub mod project;
pub mod reference;
pub mod schema;
pub mod trust;
