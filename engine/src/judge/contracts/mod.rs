//! Making the two contracts that a scene is judged by, and the manifest of their verdict.

mod baseline;
mod change;
mod evaluate;
mod evaluation;
mod scope;

pub(crate) use baseline::doubts;
pub use baseline::{BaselineDraft, draft_baseline, review_baseline};
pub use change::change_contract;
pub use evaluate::{Evaluated, Judged, evaluate};
pub use evaluation::{ClauseResult, Evaluation, UnexpectedChange};
pub(crate) use scope::scope_beside;
pub use scope::{scope, shortest_wording};
