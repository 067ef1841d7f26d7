//! What a clause found, in words.

use super::{Place, change_lines};
use crate::judge::comparison::{Difference, Subject};
use crate::judge::diff::SceneDiff;
use crate::judge::rules::{Actual, ClauseRuling};
use crate::model::target::TargetName;

/// The words, and the place that they are about.
pub(crate) fn actual_in_words(ruling: &ClauseRuling, diff: SceneDiff) -> (String, Place) {
    let place = diff.page.zip(ruling.spot.as_ref()).map(|(page, spot)| {
        Place::of(&page.aligned, spot.nodes, Some(spot.property.as_str()).filter(|property| !property.is_empty()))
    });
    let place = place.unwrap_or_default();
    match &ruling.actual {
        Actual::Words(words) => (words.clone(), place),
        Actual::Changes { inside, differences, changes } => {
            let lines = diff.page.map(|page| change_lines(page, &Vec::from_iter(changes))).unwrap_or_default();
            let place = lines.first().map(|line| line.place.clone()).unwrap_or_default();
            let of_targets = differences.iter().map(|difference| describe(difference, inside.as_ref()));
            let found: Vec<String> = lines.into_iter().map(|line| line.description).chain(of_targets).collect();
            let words = match found.as_slice() {
                [] => ruling.actual.to_string(),
                [only] => only.clone(),
                [first, others @ ..] => format!("{first}; and {} more", others.len()),
            };
            (words, Place { element: None, ..place })
        }
    }
}

/// The clause has named its own target already.
fn describe(difference: &Difference, own: Option<&TargetName>) -> String {
    match &difference.subject {
        Subject::Target { target } if Some(target) == own => difference.describe(),
        subject => format!("{subject}: {}", difference.describe()),
    }
}
