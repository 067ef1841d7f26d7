//! Contracts: the stored lists of what must go on holding on a page, and of what one change may do to it.

mod clause;
mod manifest;

pub(crate) use clause::COVERAGE_PREFIX;
pub use clause::clause_id;
pub use clause::{Accounting, BaselineClause, Category, ChangeClause, Clause, ClauseId, Mode};
pub use manifest::{BaselineContract, ChangeContract, contract_request_id};
