//! Design references: an image, the regions on it, what is required of them, and whether a page matches.
//!
//! Nothing here is inferred. People name the regions, choose the requirements, declare the viewport and bind each
//! region to a target. No pixel of the image is ever read.

mod adequacy;
mod binding;
mod fidelity;
mod image;
mod import;
mod manifest;
mod picture;
mod region;
mod requirement;
mod wording;

pub use adequacy::{Adequacy, AdequacyStatus, Unavailable};
pub use binding::{Binding, BindingEvaluation, BindingResult, BindingStatus, Design, DesignAndPage};
pub use fidelity::{BlockedBy, Fidelity, FidelityState, RequirementResult, RequirementStatus};
pub use image::{Format, Image, MAX_IMAGE_BYTES};
pub use import::{Import, ImportDraft};
pub use manifest::{Applicability, Lifecycle, Reference};
pub use picture::{SideBySide, side_by_side};
pub use region::{Rectangle, Region, RegionId, RegionRelationship, relationships};
pub use requirement::{Measurement, RegionProperty, Requirement, StoredRequirement, Subject, Tolerance};
pub use wording::parse_requirement;
