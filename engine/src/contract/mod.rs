//! Contracts: what a change must do and must leave alone, and the verdict on a comparison.

mod accounting;
mod clause;
mod draft;
mod evaluation;
mod judge;
mod manifest;
mod primitive;
mod wording;

pub use clause::{BaselineClause, Category, ChangeClause, Clause, ClauseId, Mode};
pub use draft::{BaselineDraft, draft_baseline};
pub use evaluation::{
    Accounting, ClauseResult, ClauseStatus, Evaluated, Evaluation, Judged, UnexpectedChange, Verdict, evaluate,
};
pub use judge::Pair;
pub use manifest::{BaselineContract, ChangeContract, clause_id, contract_request_id};
pub use primitive::{Axes, Primitive, Tolerance};
