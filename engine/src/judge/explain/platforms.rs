//! What a check on another platform than the baseline's has to say.

use super::naming::selector;
use crate::judge::diff::{NodeChange, PageDiff};
use crate::judge::rules::Ruling;
use crate::model::bounded::counted;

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
    let mut lengths = ruling.undecided.changes.iter().filter_map(|change| Some((change, page.edit(change)?)));
    if let Some((change, edit)) = lengths.next() {
        let (before, after) = (&edit.values.before, &edit.values.after);
        sentences.push(format!(
            "the {} of {} went from {before} to {after}, by an edit or by a script that measures text; {WAY_OUT}",
            edit.property,
            name(change)
        ));
    } else if !ruling.undecided.is_empty() {
        let boxes = &ruling.undecided.changes;
        let what = match boxes.split_first() {
            Some((first, [])) => name(first),
            Some((first, others)) => format!("{} and {}", name(first), counted(others.len(), "other element")),
            None => "a target".into(),
        };
        sentences.push(format!("either an edit or this platform has moved {what}; allow `page reflow`, or {WAY_OUT}"));
    }
    sentences
}
