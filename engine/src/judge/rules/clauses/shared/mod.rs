//! What several clause forms have in common.

mod evidence;
mod geometry_edits;
mod measured;
mod related;
mod target_differences;

pub(super) use evidence::{any_box, element_diff, scroll_evidence, visible_box};
pub(super) use measured::Measured;
pub(super) use related::Related;
pub(super) use target_differences::{
    Rearranged, TargetDifference, is_about, is_made_to_scroll, is_new_scroll_owner, rearranges,
};
