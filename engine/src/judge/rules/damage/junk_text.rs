//! A new `NaN`, `undefined` or `[object Object]`: what a script prints when it has lost its data.

use crate::judge::diff::{Alignment, ChangeKind, NodeChange, Tree};

const JUNK: [&str; 3] = ["NaN", "undefined", "[object Object]"];

pub fn find(aligned: &Alignment) -> Vec<NodeChange> {
    let mut changes = Vec::new();
    for junk in JUNK {
        let totals = aligned.trees.as_ref().map(|tree| tree.indexes().map(|it| count(tree, it, junk)).sum::<usize>());
        // Text that only went to another place is not new.
        if totals.after <= totals.before {
            continue;
        }
        for index in aligned.trees.after.indexes() {
            let earlier = aligned.partners.after[index].map_or(0, |old| count(&aligned.trees.before, old, junk));
            if count(&aligned.trees.after, index, junk) > earlier {
                let change = NodeChange::new(ChangeKind::JunkText, aligned.nodes_of_later(index));
                changes.push(NodeChange { found: Some(junk.into()), ..change });
            }
        }
    }
    changes
}

/// How often a node shows it, other than inside a longer word. A unit may follow it, as in `NaNpx`.
fn count(tree: &Tree, index: usize, junk: &str) -> usize {
    let node = tree.node(index);
    if !(node.is_text() || matches!(tree.tag(index), "input" | "textarea" | "select")) || !tree.paints(index) {
        return 0;
    }
    node.content.match_indices(junk).filter(|(at, _)| !node.content[..*at].ends_with(char::is_alphabetic)).count()
}
