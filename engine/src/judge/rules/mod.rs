//! The rules: when each clause form holds, what it excuses, and what is damage.
//!
//! `clauses/` has one file for each form, and `damage/` one for each kind of damage. `ruling.rs` applies the clauses.

mod clauses;
mod damage;
mod faults;
mod residue;
mod rule;
mod ruling;
mod unexamined;

pub(crate) use clauses::{doubt, rule_of, value_of};
pub use damage::diff_page;
pub(crate) use damage::{locked_axes, within_reach};
pub(crate) use faults::{has_crashed, new_faults};
pub use residue::Residue;
pub(crate) use rule::{Actual, Spot};
pub(crate) use ruling::{ClauseRuling, Ruling};
pub(crate) use unexamined::{Unexamined, unexamined};
