//! Annotations: marks on a screenshot or a design, and what people mean by them.
//!
//! Drawing, associating, choosing an intent, confirming and promoting are separate steps. Where a mark lies never
//! selects a target or an intent.

mod canvas;
mod item;
mod manifest;
mod materialization;
mod overlay;
mod promotion;
mod rules;

pub use canvas::{Canvas, Source};
pub use item::{Association, Intent, Interpretation, Item, Mark, Operation, Point, RegionMode};
pub(super) use manifest::OVERLAY;
pub use manifest::{Annotation, Origin};
pub use promotion::{Promoted, Supersede};
pub(super) use rules::{admit_annotation, admit_promotion};

pub use super::act::{AnnotateBody, CanvasBlobs, PromoteBody};
pub use super::state::KnownAnnotation;
