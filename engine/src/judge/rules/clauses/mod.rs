//! One file for each clause form. `table.rs` leads from a [`Primitive`](crate::model::clause::Primitive) to its file,
//! and `shared/` holds what several forms have in common.

// A new form, or a new kind of variation, must make every match say what to do with it.
#![deny(clippy::wildcard_enum_match_arm)]

mod below_fold;
mod colour_replaced;
mod content;
mod does_not_overlap;
mod does_not_scroll;
mod fits_inside;
mod fits_viewport;
mod follows;
mod form;
mod gains;
mod loses;
mod measure_becomes;
mod measure_changes;
mod measure_changes_by;
mod measure_direction;
mod measure_unchanged;
mod not_clipped;
mod overlay;
mod page_scrolls;
mod presence;
mod reflow;
mod restyle;
mod shared;
mod stays;
mod style_becomes;
mod table;
mod text_becomes;
mod text_replaced;
mod unchanged;
mod visible;
mod wider_than;
mod width_within;

pub(crate) use shared::value_of;
pub(crate) use table::{doubt, rule_of};
