//! Damage: what a layout does to a page that nobody would ask for. There is one file for each kind.
//!
//! Only what is new counts. What was cut off or covered in the baseline is no damage.

mod all;
mod covered;
mod cut_off;
mod overflows;
mod reach;
mod scroll_lock;

pub use all::diff_page;
pub(crate) use reach::{locked_axes, within_reach};
