//! Acts as the log stores them. These types are stored forever: a new field must be optional.

mod annotation;
mod baseline;
mod body;
mod by_approval;
mod change;
mod contents;
mod envelope;
mod kind;
mod output;
mod parse;
mod summary;
mod trust;

pub use annotation::{AnnotateBody, CanvasBlobs, PromoteBody};
pub use baseline::{AcceptanceBody, ApproveBody, ApprovedScene, CaptureBody, CheckBody};
pub use body::Body;
pub use by_approval::ByApproval;
pub use change::{
    Coordination, FrozenDesign, FrozenScene, Governance, Manifests, Message, Move, NewScene, SceneScope, StartBody,
    StepBody, Verdict,
};
pub use envelope::{Act, Git};
pub(super) use envelope::{SOLO_STREAM, VERSION};
pub use kind::Kind;
pub use output::{OutputBody, ReferenceBody};
pub use trust::{Email, Policy, PublicKey, Role, STREAM, TrustBody};
