//! Drafting the clauses about colours and other styles.

use indexmap::{IndexMap, IndexSet};

use super::outline::{Draft, MOST_EXACT};
use super::selectors::selection_of;
use crate::judge::diff::{ChangeKind, Nodes, only_swap};
use crate::judge::explain::shorthands::joined;
use crate::judge::rules::value_of;
use crate::model::clause::Purpose;

/// A clause for each colour that has taken the place of another somewhere.
pub(super) fn colour_clauses(draft: &Draft) -> Vec<String> {
    let restyles = draft.open_edits().into_iter().filter(|edit| edit.kind == ChangeKind::Restyled);
    let swaps = restyles.filter_map(|edit| only_swap(edit.values.as_ref().map(String::as_str)));
    let clauses: IndexSet<String> = swaps.map(|swap| format!("color {} -> {}", swap.before, swap.after)).collect();
    if clauses.len() <= MOST_EXACT { Vec::from_iter(clauses) } else { Vec::new() }
}

/// Requests each colour that was replaced wherever it stood, as a token is.
pub(super) fn add_colours(draft: &mut Draft) {
    for clause in colour_clauses(draft) {
        draft.add_typed(Purpose::Request, &clause);
    }
}

/// Requests each value that some elements were given.
pub(super) fn add_values(draft: &mut Draft) {
    let aligned = &draft.page.aligned;
    let restyles = draft.open_edits().into_iter().filter(|edit| edit.kind == ChangeKind::Restyled);
    let mut groups: IndexMap<(String, String), Vec<usize>> = IndexMap::new();
    for (edit, _) in joined(aligned, restyles.map(|edit| (edit.clone(), 0)).collect()) {
        let Nodes::Both(pair) = edit.nodes else { continue };
        let value = value_of(&aligned.trees.after, pair.after, &edit.property);
        groups.entry((edit.property, value)).or_default().push(pair.before);
    }
    if groups.len() > MOST_EXACT {
        return;
    }
    for ((property, value), elements) in groups {
        let has_it = |old: usize| {
            aligned.partners.before[old].is_some_and(|new| value_of(&aligned.trees.after, new, &property) == value)
        };
        if let Some(subject) = selection_of(&aligned.trees.before, &elements, has_it) {
            draft.add_typed(Purpose::Request, &format!("{subject}.{property} = {value}"));
        }
    }
}
