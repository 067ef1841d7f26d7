//! Saying to a person what the rules have found. Nothing here decides a verdict, and `rules/` never imports it.

mod actual;
mod change_line;
mod change_lines;
mod damage_lines;
mod difference_lines;
mod draft;
mod naming;

pub(crate) use actual::actual_in_words;
pub use change_line::ChangeLine;
pub use change_lines::change_lines;
pub(crate) use difference_lines::{causes_first, difference_lines};
pub(crate) use draft::draft_clauses;
pub(crate) use naming::{locate, selector};
