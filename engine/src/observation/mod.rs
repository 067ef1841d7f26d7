//! Observations: what was asked of the browser, what it measured, and the manifest of both.

mod draft;
mod evidence;
mod geometry;
mod manifest;
mod measurement;
mod network;
mod record;
mod request;
mod scenario;
mod scroll;
mod target;

pub use draft::{RequestDraft, Sourced};
pub use evidence::{Evidence, Source};
pub(crate) use geometry::Axis;
pub use geometry::{Metrics, Property, Rect};
pub use manifest::{
    Browser, Completion, CompletionState, FileRef, Observation, PageEvidence, ScreenshotRef, SourceObservation,
};
pub use measurement::{ElementMeasurement, Measurement, PageMeasurement, Reading, TargetMeasurement};
pub use network::{NetworkPolicy, Origin, without_credentials};
pub use record::{Attempt, Containment, Resolution, Semantics, Status, Style, TargetRecord, Visibility};
pub use request::{
    AuthenticatedState, ExplicitState, Readiness, ReadinessCondition, Request, StateLabel, Timeout, Viewport,
};
pub use scenario::{ScrollAction, ScrollScenario};
pub use scroll::{Overflow, ScrollEvidence, ScrollOwner, Vertical};
pub use target::{Locator, Selector, Target, TargetName, Targets};
