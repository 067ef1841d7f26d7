//! What the evidence cannot vouch for. What was not seen is never a pass, so each of these asks for a person's look.

use crate::judge::diff::{ChangeKind, Nodes, PageDiff};

pub(crate) enum Unexamined {
    /// Boxes have shifted, and the baseline lacks the own styles that tell edits from their consequences.
    OldBaseline,
    /// This later element has shifted, and its own style could not be read.
    OwnStyle(usize),
    /// The page draws with another font file, and no style asks for one.
    FontFile,
}

/// For a page whose every change is excused.
pub(crate) fn unexamined(page: &PageDiff) -> Vec<Unexamined> {
    let aligned = &page.aligned;
    let snapshots = aligned.trees.as_ref().map(|tree| tree.snapshot);
    let of_platform = page.taken_over.iter().filter(|_| aligned.is_across_platforms);
    let mut shifted = page.changes.iter().chain(of_platform).filter(|change| change.kind.is_consequence());
    match (snapshots.before.has_details(), snapshots.after.has_details()) {
        // An old attempt is judged on the evidence that it has.
        (_, false) => Vec::new(),
        (false, true) => shifted.next().map(|_| Unexamined::OldBaseline).into_iter().collect(),
        (true, true) => {
            let unread = shifted.find_map(|change| {
                let Nodes::Both(pair) = change.nodes else { return None };
                let own = aligned.each(pair, |tree, index| tree.own_style(tree.element(index)));
                own.any(Option::is_none).then_some(Unexamined::OwnStyle(pair.after))
            });
            let fonts = snapshots.map(|snapshot| &snapshot.fonts);
            let is_replaced = !fonts.before.is_subset(fonts.after) && !fonts.after.is_subset(fonts.before);
            let is_asked_for =
                page.edits.iter().any(|edit| edit.kind == ChangeKind::Restyled && edit.property.starts_with("font"));
            unread.into_iter().chain((is_replaced && !is_asked_for).then_some(Unexamined::FontFile)).collect()
        }
    }
}
