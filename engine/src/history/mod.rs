//! Acts, the rules that admit them, and the state and views that follow from them.

mod act;
mod admit;
mod approval;
mod body;
mod decide;
mod state;
mod view;

pub use act::{Act, Context, Git, Kind};
pub use admit::{Refusal, admit};
pub use approval::{ApprovalRequest, decide_approval};
pub use body::{
    AcceptanceBody, ApproveBody, ApprovedScene, Body, Capture, CaptureBody, CheckBody, CheckedScene, OutputBody,
};
pub use decide::{Decision, decide, decide_capture, may_capture};
pub use state::{Approval, Batch, Captured, KeyValue, LAYOUT, LastCheck, Output, RecordedAcceptance, State, evolve};
pub use view::{Artifact, CATALOG, FileName, catalog};
