//! Making the two contracts that a scene is judged by, and the manifest of their verdict.

mod baseline;
mod baseline_page;
mod change;
mod contradictions;
mod evaluate;
mod evaluation;
mod scene_terms;
mod scope;

pub(crate) use baseline::doubts;
pub use baseline::{BaselineDraft, draft_baseline, review_baseline};
pub use baseline_page::BaselinePage;
pub use change::change_contract;
pub(crate) use contradictions::can_be_met;
pub use evaluate::{Evaluated, Judged, evaluate};
pub use evaluation::{ClauseResult, Evaluation, UnexpectedChange};
pub(crate) use scope::{OtherRequests, scope_beside};
pub use scope::{scope, shortest_wording};
