//! Damage: what nobody would ask for, and no permission excuses. There is one file for each kind.
//!
//! Only what is new counts. What was cut off or covered in the baseline is no damage.

mod all;
mod blank;
mod controls;
mod covered;
mod cut_off;
mod junk_text;
mod overflows;
mod reach;
mod scroll_lock;
mod stacking;
mod unreadable;

pub use all::diff_page;
pub(crate) use reach::{locked_axes, within_reach};
