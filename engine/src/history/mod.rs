//! Acts, the rules that admit them, and the state and views that follow from them.

mod act;
mod admit;
mod approval;
mod body;
mod contents;
mod decide;
mod evolve;
mod overlay;
mod projections;
mod refusal;
mod state;
mod stream;
mod view;

pub use act::{Act, Context, Git, Kind};
pub use admit::{admit, admit_signer, admit_together};
pub(crate) use admit::{admit_check, known_baseline};
pub use approval::ApprovalRequest;
pub use body::{
    AcceptanceBody, ApproveBody, ApprovedScene, Body, Capture, CaptureBody, CheckBody, CheckedScene, OutputBody, Part,
    ReferenceBody,
};
pub use decide::{Decider, Decision, may_capture};
pub(crate) use evolve::Fold;
pub use evolve::evolve;
pub use projections::{KeyValue, Projections};
pub(crate) use refusal::demand;
pub use refusal::{Refusal, Rule};
pub(crate) use state::only;
pub use state::{Approval, Batch, Captured, KnownReference, LAYOUT, LastCheck, Output, RecordedAcceptance, State};
pub use view::{Artifact, CATALOG, FileName, ORIGINAL_CATALOG, catalog};
