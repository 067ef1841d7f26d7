//! Results as documents for other programs to show. What people and pages wrote stays text in each.

mod markdown;

pub use markdown::markdown;
