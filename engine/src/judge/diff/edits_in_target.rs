//! Which kinds of edit each target holds. A clause that covers an edit also covers what it pushes around in there.

use std::collections::HashMap;

use super::{Alignment, ChangeKind, Edit, NodeChange, Nodes};
use crate::model::target::TargetName;

#[derive(Clone, Copy, Default)]
pub(crate) struct EditsInTarget {
    /// A style that can move boxes was edited, on the target or inside it.
    pub layout: bool,
    /// Such a style was edited on the target's own element.
    pub own_layout: bool,
    /// Text, an image or a child was edited inside it.
    pub content: bool,
    /// Text was edited that stands right in the target, with no block between them.
    pub own_text: bool,
}

impl EditsInTarget {
    pub(super) fn of_each(aligned: &Alignment, changes: &[NodeChange], edits: &[Edit]) -> HashMap<TargetName, Self> {
        let names = aligned.trees.as_ref().into_iter().flat_map(|tree| tree.target_names().cloned());
        names.chain([TargetName::page()]).map(|name| (name.clone(), Self::of(&name, aligned, changes, edits))).collect()
    }

    fn of(target: &TargetName, aligned: &Alignment, changes: &[NodeChange], edits: &[Edit]) -> Self {
        let mut found = Self::default();
        for edit in edits.iter().filter(|edit| aligned.is_within(edit.nodes, target)) {
            if edit.kind.is_content() {
                found.content = true;
                found.own_text |= edit.property == "text" && is_inline_in(target, aligned, edit.nodes);
            } else if edit.kind == ChangeKind::Restyled && edit.moves_boxes() {
                found.layout = true;
                found.own_layout |= aligned.is_around(edit.nodes, target);
            }
        }
        if !aligned.has_own_styles() {
            // Such an edit cannot be seen, so any box that has shifted may be one.
            let mut shifts = changes.iter().filter(|change| change.kind.is_consequence());
            found.layout |= shifts.any(|change| aligned.is_within(change.nodes, target));
        }
        found
    }
}

fn is_inline_in(target: &TargetName, aligned: &Alignment, nodes: Nodes) -> bool {
    let (side, index) = nodes.latest();
    let tree = &aligned.trees[side];
    let mut between = tree.lineage(index).take_while(|element| Some(*element) != tree.target(target));
    between.all(|element| tree.style(element).inline)
}
