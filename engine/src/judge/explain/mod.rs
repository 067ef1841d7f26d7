//! Saying to a person what the rules have found. Nothing here decides a verdict, and `rules/` never imports it.

mod actual;
mod change_line;
mod change_lines;
mod damage_lines;
mod difference_lines;
mod doubts;
mod draft;
mod edit_wording;
mod naming;
mod page_lines;
mod place;
mod platforms;
mod pushers;
mod shorthands;

pub(crate) use actual::actual_in_words;
pub use change_line::ChangeLine;
pub use change_lines::change_lines;
pub(crate) use change_lines::excused_lines;
pub(crate) use difference_lines::{causes_first, difference_lines};
pub(crate) use doubts::{faults_in_words, unexamined_in_words, unlike_drawings};
pub(crate) use draft::draft_clauses;
pub(crate) use naming::locate;
pub(crate) use page_lines::{crash_line, new_page_line, page_overflow_line, repainted_line, unmatched_line};
pub(crate) use place::MAX_BOXES;
pub use place::{ElementBoxes, Place};
pub(crate) use platforms::{other_platform_in_words, undecided_in_words};
