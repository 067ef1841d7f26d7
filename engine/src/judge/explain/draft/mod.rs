//! Drafting the narrowest clauses that explain a comparison. Exact values are tried first, and permissions last.

mod boxes;
mod content;
mod outline;
mod permissions;
mod selectors;
mod styles;

use self::outline::Draft;
use crate::judge::diff::SceneDiff;
use crate::model::clause::Term;

/// `given` with the clauses that leave nothing unexpected. No clause excuses damage, so there may be none.
pub(crate) fn draft_clauses(given: &[Term], diff: SceneDiff) -> Option<Vec<Term>> {
    let mut draft = Draft { terms: given.to_vec(), diff, page: diff.page? };
    content::add_presence_of_targets(&mut draft);
    styles::add_colours(&mut draft);
    boxes::add_edited(&mut draft);
    styles::add_values(&mut draft);
    content::add_texts(&mut draft);
    content::add_gains(&mut draft);
    content::add_losses(&mut draft);
    permissions::add(&mut draft);
    boxes::add_shifted(&mut draft);
    draft.drop_needless(given.len());
    draft.residue(&[]).is_empty().then_some(draft.terms)
}
