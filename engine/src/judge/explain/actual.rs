//! What a clause found, in words.

use super::change_lines;
use crate::judge::comparison::{Difference, Subject};
use crate::judge::diff::SceneDiff;
use crate::judge::rules::Actual;
use crate::model::target::TargetName;

pub(crate) fn actual_in_words(actual: &Actual, diff: SceneDiff) -> String {
    let Actual::ChangesIn(target) = actual else { return actual.to_string() };
    let mut found: Vec<String> = diff.differences_in(target).map(|difference| describe(difference, target)).collect();
    if let Some(page) = diff.page {
        let changes: Vec<_> = diff.changes_in(target).collect();
        found.extend(change_lines(page, &changes).into_iter().map(|line| line.description));
    }
    match found.as_slice() {
        [] => actual.to_string(),
        [only] => only.clone(),
        [first, others @ ..] => format!("{first}; and {} more", others.len()),
    }
}

/// The clause has named its own target already.
fn describe(difference: &Difference, own: &TargetName) -> String {
    match &difference.subject {
        Subject::Target { target } if target == own => difference.describe(),
        subject => format!("{subject}: {}", difference.describe()),
    }
}
