//! Styles whose values the platform has a say in: the browser's defaults, and lengths in units of a font such as `ch`.

use std::collections::BTreeSet;

use crate::judge::diff::{Alignment, ChangeKind, Edit, Nodes, Pair, Tree, is_inherited, resolved_slot, slot};

pub(super) fn is_platforms_own(aligned: &Alignment, edit: &Edit) -> bool {
    let (ChangeKind::Restyled, Nodes::Both(pair)) = (edit.kind, edit.nodes) else { return false };
    let Some(styles) = aligned.each(pair, Tree::own_style).both() else { return false };
    let is_part = |name: &&String| {
        **name == edit.property || resolved_slot(name).is_some_and(|it| Some(it) == slot(&edit.property))
    };
    let set: BTreeSet<&String> = styles.into_iter().flat_map(|style| style.values.keys()).filter(is_part).collect();
    if set.is_empty() {
        return is_other_default(aligned, pair, &edit.property);
    }
    let is_written_alike =
        |name: &str| styles.map(|style| style.by_font.get(name)).both().is_some_and(|it| !it.differ());
    let mut differing = set.into_iter().filter(|name| styles.map(|style| style.values.get(*name)).differ()).peekable();
    differing.peek().is_some() && differing.all(|name| is_written_alike(name) || is_its_parents(aligned, pair, name))
}

/// Whether the two browsers are known to give this kind of element different values.
fn is_other_default(aligned: &Alignment, pair: Pair, property: &str) -> bool {
    let kinds = aligned.each(pair, |tree, index| tree.node(index).kind());
    let key = format!("{} {property}", kinds.after);
    let defaults = aligned.trees.as_ref().map(|tree| tree.snapshot.platform.as_ref()?.defaults.get(&key));
    !kinds.differ() && defaults.all(Option::is_some) && defaults.differ()
}

/// Whether the value only says `inherit`. What it inherits is judged where that is set.
fn is_its_parents(aligned: &Alignment, pair: Pair, name: &str) -> bool {
    let agrees = |tree: &Tree, index: usize| {
        tree.node(index).parent.is_some_and(|parent| tree.own_value(index, name) == Some(tree.style(parent).get(name)))
    };
    is_inherited(name) && aligned.each(pair, agrees).all(|agrees| *agrees)
}
