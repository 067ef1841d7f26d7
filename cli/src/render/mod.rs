//! Results as documents for other programs to show. What people and pages wrote stays text in each.

pub(crate) mod html;
mod junit;
pub(crate) mod labels;
mod markdown;

pub use junit::junit;
pub use markdown::markdown;
