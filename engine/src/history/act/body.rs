//! The body of any act.

use std::sync::Arc;

use serde::Serialize;

use super::annotation::{AnnotateBody, PromoteBody};
use super::baseline::{AcceptanceBody, ApproveBody, CaptureBody, CheckBody};
use super::change::{StartBody, StepBody};
use super::output::{OutputBody, ReferenceBody};
use super::trust::TrustBody;

/// What an act says. Its [`Kind`](super::Kind) tells which of these it is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Body {
    Capture(CaptureBody),
    /// Shared with the projections, which keep the latest.
    Check(Arc<CheckBody>),
    Approve(ApproveBody),
    Acceptance(AcceptanceBody),
    /// One of the format commands.
    Output(OutputBody),
    Reference(ReferenceBody),
    Annotate(AnnotateBody),
    Promote(PromoteBody),
    Start(Box<StartBody>),
    /// Any later act on a change.
    Step(StepBody),
    Trust(TrustBody),
}
