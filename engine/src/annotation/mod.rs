//! Annotations: marks on a screenshot or a design, and what people mean by them.
//!
//! Drawing, associating, choosing an intent, confirming and promoting are separate steps. Where a mark lies never
//! selects a target or an intent.

mod acts;
mod item;
mod manifest;
mod materialization;
mod overlay;
mod promotion;

pub use acts::{AnnotateBody, KnownAnnotation, Picture, PromoteBody, Promoted};
pub(crate) use acts::{admit_annotation, admit_promotion};
pub use item::{Association, Intent, Interpretation, Item, Mark, Operation, Point, RegionMode};
pub(crate) use manifest::OVERLAY;
pub use manifest::{Annotation, Canvas, Origin, Source};
pub use promotion::Supersede;
