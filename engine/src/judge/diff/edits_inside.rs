//! Which kinds of edit an element holds. A clause that covers an edit also covers what it pushes around in there.

use super::{Alignment, ChangeKind, Nodes, PageDiff, Places};

#[derive(Clone, Copy, Default)]
pub(crate) struct EditsInside {
    /// A style that can move boxes was edited, on the element or inside it.
    pub layout: bool,
    /// Such a style was edited on the element itself.
    pub own_layout: bool,
    /// Text, an image or a child was edited inside it.
    pub content: bool,
    /// Text was edited that stands right in the element, with no block between them.
    pub own_text: bool,
}

impl EditsInside {
    /// Without element snapshots, none is known.
    pub fn of(element: Places, page: Option<&PageDiff>) -> Self {
        let mut found = Self::default();
        let Some(PageDiff { aligned, changes, edits, .. }) = page else { return found };
        for edit in edits.iter().filter(|edit| aligned.is_within(edit.nodes, element)) {
            if edit.kind.is_content() {
                found.content = true;
                found.own_text |= edit.property == "text" && is_inline_in(element, aligned, edit.nodes);
            } else if edit.kind == ChangeKind::Restyled && edit.moves_boxes() {
                found.layout = true;
                found.own_layout |= aligned.is_around(edit.nodes, element);
            }
        }
        if !aligned.has_own_styles() {
            // Such an edit cannot be seen, so any box that has shifted may be one.
            let mut shifts = changes.iter().filter(|change| change.kind.is_consequence());
            found.layout |= shifts.any(|change| aligned.is_within(change.nodes, element));
        }
        found
    }
}

fn is_inline_in(element: Places, aligned: &Alignment, nodes: Nodes) -> bool {
    let (side, index) = nodes.latest();
    let tree = &aligned.trees[side];
    let mut between = tree.lineage(index).take_while(|inner| Some(*inner) != element[side]);
    between.all(|inner| tree.style(inner).inline)
}
