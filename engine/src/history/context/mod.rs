//! The bounded agent context: the few facts that a coding agent needs, and an account of what was left out.

mod adequacy;
mod attachment;
mod correlation;
mod fidelity;
mod findings;
mod inputs;
mod losses;
mod manifest;
mod projection;
mod selection;
mod stored_scene;

pub use adequacy::{Adequacy, ReasonCode};
pub use correlation::{Correlation, CorrelationStatus, Correlations, StaticEvidence};
pub use fidelity::FidelityProjection;
pub use findings::Findings;
pub use inputs::{Inputs, Sources};
pub use losses::{Losses, Omission, OmissionReason, Truncation};
pub use manifest::{AgentContext, Provenance, Target};
pub use stored_scene::StoredScene;
