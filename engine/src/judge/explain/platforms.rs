//! What a check on another platform than the baseline's has to say.

use super::damage_lines::damage_lines;
use super::naming::selector;
use crate::judge::diff::{NodeChange, PageDiff};
use crate::judge::rules::Ruling;
use crate::model::bounded::counted;

const MOST_DAMAGES: usize = 5;

pub(crate) fn other_platform_in_words(page: &PageDiff) -> Option<String> {
    let platforms = page.aligned.trees.as_ref().map(|tree| tree.snapshot.platform.as_ref()).both()?;
    let difference = if platforms.before.browser != platforms.after.browser {
        format!("{}, and this check with {}", platforms.before.browser, platforms.after.browser)
    } else if platforms.before.has_other_fonts_than(platforms.after) {
        "other fonts".into()
    } else if page.aligned.is_across_platforms {
        "other browser settings".into()
    } else {
        return None;
    };
    Some(format!("the baseline was captured with {difference}, so a box that moved without an edit is no change"))
}

pub(crate) fn undecided_in_words(ruling: &Ruling, page: &PageDiff) -> Vec<String> {
    const WAY_OUT: &str = "check it on the baseline's platform";
    let name = |change: &NodeChange| {
        let (side, index) = change.nodes.latest();
        let tree = &page.aligned.trees[side];
        selector(tree, tree.element(index))
    };
    let mut sentences = Vec::new();
    for undecided in ruling.clauses.iter().filter(|clause| clause.is_undecided) {
        sentences.push(format!("`{}` cannot be decided on this platform; {WAY_OUT}", undecided.clause.primitive()));
    }
    let boxes = Vec::from_iter(ruling.undecided.changes.iter().filter(|change| change.kind.is_consequence()));
    let mut lengths = ruling.undecided.changes.iter().filter_map(|change| Some((change, page.edit(change)?)));
    if let Some((change, edit)) = lengths.next() {
        let (before, after) = (&edit.values.before, &edit.values.after);
        sentences.push(format!(
            "the {} of {} went from {before} to {after}, by an edit or by a script that measures text; {WAY_OUT}",
            edit.property,
            name(change)
        ));
    } else if !boxes.is_empty() || !ruling.undecided.differences.is_empty() {
        let what = match boxes.split_first() {
            Some((first, [])) => name(first),
            Some((first, others)) => format!("{} and {}", name(first), counted(others.len(), "other element")),
            None => "a target".into(),
        };
        sentences.push(format!("either an edit or this platform has moved {what}; allow `page reflow`, or {WAY_OUT}"));
    }
    for damage in damage_lines(&page.aligned, &ruling.undecided.changes).iter().take(MOST_DAMAGES) {
        sentences.push(format!("{}, because of an edit or of the other fonts; {WAY_OUT}", damage.description));
    }
    sentences
}
