//! Acts, the rules that admit them, and the state and views that follow from them.
//!
//! Each module imports only from those below it in this table.
//!
//! | Module | Holds |
//! |---|---|
//! | `decide` | The [`Decider`], which turns a command into admitted acts |
//! | `admit`, `evolve`, `stream` | Whether an act may enter the log, and recording it once it has |
//! | [`gate`] | Whether the lock file and the config are what was approved |
//! | [`trust`] | Who may sign what |
//! | [`change`] | What may be done with a change, what judges it, and its handoff |
//! | `workflow` | The manifest that shows one scene of a change |
//! | [`correction`] | Correcting a page towards a design, without a log |
//! | [`context`] | The bounded context for a coding agent |
//! | [`annotation`], `design` | Marks and what they become, and the rules for designs |
//! | `baseline` | The rules for captures, checks and approvals, and what a scene is checked against |
//! | `state` | What is known after some acts |
//! | `act`, `refusal` | Acts as they are stored, and the reasons to refuse one |

pub mod annotation;
pub mod change;
pub mod context;
pub mod correction;
pub mod gate;
pub mod trust;

mod act;
mod admit;
mod baseline;
mod decide;
mod design;
mod evolve;
mod refusal;
mod state;
mod stream;
mod workflow;

pub use act::{
    AcceptanceBody, Act, ApproveBody, ApprovedScene, Body, ByApproval, CaptureBody, CheckBody, Git, Kind, OutputBody,
    ReferenceBody,
};
pub use admit::{admit, admit_together};
pub use baseline::{Baseline, CATALOG, Configured, ORIGINAL_CATALOG, catalog};
pub use change::scope_of_flags;
pub use context::StoredScene;
pub use decide::{ApprovalRequest, Context, Decider, Decision, may_capture};
pub use evolve::evolve;
pub use refusal::Refusal;
pub use state::{
    Approval, Batch, Captured, KeyValue, KnownReference, LAYOUT, LastCheck, Output, Projections, RecordedAcceptance,
    State, Unsettled,
};
pub use trust::admit_signer;
