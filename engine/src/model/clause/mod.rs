//! The syntax of clauses. What each form means is decided in `judge/rules/clauses/`.

// A new form must make every match on `Primitive` say what to do with it.
#![deny(clippy::wildcard_enum_match_arm)]

mod parse;
mod primitive;
mod scanner;
mod selection;
mod subject;
mod typed;
mod wording;

pub(crate) use parse::HOW_TO_NAME_AN_ELEMENT;
pub use parse::parse_clause;
pub use primitive::{Aspect, Axes, Phrase, Presence, Primitive, Tolerance};
pub use scanner::ClauseError;
pub use selection::Selection;
pub use typed::{Purpose, Scope, Term, TypedClause};
