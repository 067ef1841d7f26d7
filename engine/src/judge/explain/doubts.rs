//! Why a person has to look, in words.

use super::naming::selector;
use crate::judge::diff::Tree;
use crate::judge::rules::Unexamined;
use crate::model::bounded::{counted, listed};
use crate::model::snapshot::Faults;

pub(crate) fn unexamined_in_words(unexamined: &Unexamined, tree: &Tree) -> String {
    match unexamined {
        Unexamined::OldBaseline => "boxes moved, and the baseline is too old to tell an edit from its consequences; \
             upgrade it on the unchanged page, with `check` and then `approve`"
            .into(),
        Unexamined::OwnStyle(index) => {
            format!("{} moved, and its own style could not be read to tell why", selector(tree, *index))
        }
        Unexamined::FontFile => "the page loads another font file than it did, and no style asks for one".into(),
    }
}

/// For charts that moved or changed their size, and that could not be shown to be the same.
pub(crate) fn unlike_drawings(tree: &Tree, drawings: &[usize]) -> Option<String> {
    if drawings.is_empty() {
        return None;
    }
    let names = listed(drawings.iter().map(|index| selector(tree, *index)));
    Some(format!("a chart or drawing may show something else than it did: {names}"))
}

/// The compiler's message comes first, since the rest follows from it.
pub(crate) fn faults_in_words(faults: &Faults) -> Vec<String> {
    let mut sentences = Vec::new();
    sentences.extend(faults.compile_error.iter().map(|message| format!("the dev server cannot compile it: {message}")));
    if let Some((first, others)) = faults.errors.split_first() {
        let more =
            if others.is_empty() { String::new() } else { format!(", and {}", counted(others.len(), "other error")) };
        sentences.push(format!("a script newly stops with {first}{more}"));
    }
    if !faults.failed_requests.is_empty() {
        sentences.push(format!("a request newly fails: {}", listed(&faults.failed_requests)));
    }
    sentences
}
