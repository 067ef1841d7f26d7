//! Telling the longhands of one element as the shorthand that someone wrote: `padding`, and not its four sides.

use indexmap::IndexMap;

use crate::judge::diff::{Alignment, Edit, Nodes, Tree, UNSET, readable, resolved_slot};
use crate::model::snapshot::PROPERTIES;

/// Each edit comes with the number of elements that it has pushed. The order is kept.
pub(super) fn joined(aligned: &Alignment, edits: Vec<(Edit, usize)>) -> Vec<(Edit, usize)> {
    let mut groups: IndexMap<_, Vec<(Edit, usize)>> = IndexMap::new();
    for (edit, pushed) in edits {
        let family = resolved_slot(&edit.property).map_or(edit.property.as_str(), |slot| PROPERTIES[slot].name);
        groups.entry((edit.kind, edit.nodes, family.to_owned())).or_default().push((edit, pushed));
    }
    let join = |mut group: Vec<(Edit, usize)>| {
        let pushed = group.iter().map(|(_, pushed)| pushed).sum();
        let is_several = group.len() > 1;
        let (mut edit, _) = group.swap_remove(0);
        if let (Nodes::Both(pair), Some(slot)) = (edit.nodes, resolved_slot(&edit.property)) {
            let resolved = aligned.each(pair, |tree, index| tree.style(index).at(slot).to_owned());
            // The browser's own value says more than that the page sets none.
            let is_whole = edit.property == PROPERTIES[slot].name && edit.property != "transform";
            if resolved.differ() && (is_several || (is_whole && edit.values.any(|value| value == UNSET))) {
                edit.property = PROPERTIES[slot].name.into();
                edit.values = resolved;
            }
        }
        if let ("border-width", Nodes::Both(pair)) = (edit.property.as_str(), edit.nodes) {
            // A border without a style has no width, whatever width it was given.
            let styles = aligned.each(pair, |tree, index| tree.style(index).get("border-style").to_owned());
            if styles.differ() && !aligned.each(pair, own_border_widths).differ() {
                edit.property = "border-style".into();
                edit.values = styles;
            }
        }
        if !edit.kind.is_content() {
            edit.values = edit.values.map(|value| readable(&value));
        }
        (edit, pushed)
    };
    groups.into_values().map(join).collect()
}

fn own_border_widths<'a>(tree: &Tree<'a>, index: usize) -> Vec<&'a String> {
    let values = tree.own_style(index).into_iter().flat_map(|style| &style.values);
    values.filter(|(name, _)| name.starts_with("border") && name.ends_with("width")).map(|(_, value)| value).collect()
}
