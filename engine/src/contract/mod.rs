//! Contracts: what a change must do and must leave alone, and the verdict on a comparison.

mod accounting;
mod clause;
mod draft;
mod evaluation;
mod judge;
mod manifest;
mod page_accounting;
mod page_judge;
mod parse;
mod primitive;
mod propose;
mod typed;
mod verdict;
mod wording;

pub use accounting::Residue;
pub use clause::{BaselineClause, Category, ChangeClause, Clause, ClauseId, Mode};
pub use draft::{BaselineDraft, draft_baseline};
pub use evaluation::{Accounting, ClauseResult, ClauseStatus, Evaluation, UnexpectedChange, Verdict};
pub use judge::Pair;
pub use manifest::{BaselineContract, ChangeContract, clause_id, contract_request_id};
pub use parse::{ClauseError, parse_clause};
pub use primitive::{Aspect, Axes, Presence, Primitive, StyleName, Tolerance};
pub(crate) use propose::propose;
pub(crate) use typed::scope_beside;
pub use typed::{Purpose, Scope, Term, TypedClause, change_contract, scope, shortest_wording};
pub use verdict::{Evaluated, Judged, evaluate};
