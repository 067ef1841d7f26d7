//! The syntax of clauses. What each form means is decided in `judge/rules/clauses/`.

// A new form must make every match on `Primitive` say what to do with it.
#![deny(clippy::wildcard_enum_match_arm)]

mod parse;
mod primitive;
mod subject;
mod typed;
mod wording;

pub(crate) use parse::HOW_TO_NAME_A_TARGET;
pub use parse::{ClauseError, parse_clause};
pub use primitive::{Aspect, Axes, Presence, Primitive, StyleName, Tolerance};
pub use typed::{Purpose, Scope, Term, TypedClause};
