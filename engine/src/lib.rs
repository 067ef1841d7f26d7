//! The formats and rules of frontend-observer, in three layers. Each imports only from those below it.
//!
//! | Layer | Holds |
//! |---|---|
//! | [`history`] | Acts, the rules that admit them, and the state that follows from them |
//! | [`judge`] | What differs between two captures, and whether the clauses allow it |
//! | [`model`] | The values that both are written in: captures, clauses, the config and statuses |
//!
//! Everything here is pure. Files, clocks, randomness and browsers belong to the callers, which pass
//! bytes and a [`Stamp`](model::artifact::Stamp) in and take bytes out. So a verdict can be derived again
//! from its evidence, on any machine.

#[macro_use]
pub mod model;

pub mod history;
pub mod judge;
pub mod reference;
pub mod schema;
