//! Observations: what was asked of the browser, what it measured, and the manifest of both.

mod draft;
mod evidence;
mod manifest;
mod measurement;
mod metrics;
mod network;
mod record;
mod request;
mod scenario;
mod scroll;

pub use draft::{RequestDraft, Sourced};
pub use evidence::{Evidence, Source};
pub use manifest::{
    Browser, Completion, CompletionState, FileRef, Observation, PageEvidence, ScreenshotRef, SourceObservation,
};
pub use measurement::{
    Attempt, ElementMeasurement, Measurement, PageMeasurement, Reading, Semantics, Status, Style, TargetMeasurement,
};
pub use metrics::Metrics;
pub use network::{NetworkPolicy, Origin, without_credentials};
pub use record::{Containment, Resolution, TargetRecord, Visibility};
pub use request::{
    AuthenticatedState, ExplicitState, Readiness, ReadinessCondition, Request, StateLabel, Timeout, Viewport,
};
pub use scenario::{ScrollAction, ScrollScenario};
pub use scroll::{Overflow, ScrollEvidence, ScrollOwner, Vertical};
