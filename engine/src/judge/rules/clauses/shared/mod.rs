//! What several clause forms have in common.

mod evidence;
mod following;
mod geometry_edits;
mod likeness;
mod measured;
mod related;
mod style_values;
mod target_differences;

pub(super) use evidence::{any_box, element_diff, scroll_evidence, visible_box};
pub(super) use following::{follows_children, follows_own_text, follows_style_edits};
pub(super) use likeness::unlike_its_siblings;
pub(super) use measured::Measured;
pub(super) use related::Related;
pub(super) use style_values::has_value;
pub(crate) use style_values::value_of;
pub(super) use target_differences::{Rearranged, TargetDifference, is_about, is_new_scroll_owner, rearranges};
