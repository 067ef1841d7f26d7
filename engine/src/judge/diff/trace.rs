//! Tracing changes to the edit behind them: an inherited style to where it is set, a subtree to its root.

use std::collections::HashMap;

use super::css::pixels;
use super::tree::SHAPES;
use super::{Alignment, ChangeKind, Edit, NodeChange, Nodes, Pair, Tree, readable, slot};
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::{PROPERTIES, Role};

/// Gives its edit to each change of a style or of content, and lists each edit once.
pub(super) fn trace_edits(aligned: &Alignment, changes: &mut [NodeChange]) -> Vec<Edit> {
    let tracer = Tracer { aligned, paired_before: aligned.partners.as_ref().map(|partners| running_count(partners)) };
    let mut edits = Vec::new();
    let mut known = HashMap::new();
    for change in changes {
        let Some(edit) = tracer.edit_of(change) else { continue };
        let index = known.entry((edit.kind, edit.nodes, edit.property.clone())).or_insert_with(|| {
            edits.push(edit);
            edits.len() - 1
        });
        change.edit = Some(*index);
    }
    edits
}

fn running_count(partners: &[Option<usize>]) -> Vec<usize> {
    let mut counts = vec![0];
    let mut count = 0;
    for partner in partners {
        count += usize::from(partner.is_some());
        counts.push(count);
    }
    counts
}

struct Tracer<'a> {
    aligned: &'a Alignment<'a>,
    /// How many nodes before each one have a partner, which tells at once whether a subtree has any.
    paired_before: Sides<Vec<usize>>,
}

impl Tracer<'_> {
    fn edit_of(&self, change: &NodeChange) -> Option<Edit> {
        let (side, index) = change.nodes.latest();
        let pair = self.aligned.pair(side, index);
        match change.kind {
            ChangeKind::Restyled => Some(self.restyle(pair?, change.property?)),
            ChangeKind::Content => Some(self.content_edit(pair?)),
            ChangeKind::Added | ChangeKind::Removed => match pair {
                Some(pair) => self.hiding(pair),
                None => Some(self.subtree_edit(side, index)),
            },
            _ => None,
        }
    }

    /// The `opacity` or `visibility` that shows or hides a node which both sides have.
    fn hiding(&self, pair: Pair) -> Option<Edit> {
        let fades = |pair: &Pair| self.aligned.each(*pair, |tree, index| tree.style(index).transparent).differ();
        Some(match self.aligned.lineage(pair.after).filter(fades).last() {
            Some(outermost) => self.restyle(outermost, slot("opacity")?),
            None => self.restyle(pair, slot("visibility")?),
        })
    }

    /// The root of the subtree that came or went with a node. If that is only text, its element was edited.
    fn subtree_edit(&self, side: Side, index: usize) -> Edit {
        let tree = &self.aligned.trees[side];
        let paired_before = &self.paired_before[side];
        let has_no_partner_inside = |node: &usize| paired_before[*node] == paired_before[tree.facts[*node].end];
        let root = tree.lineage(index).take_while(has_no_partner_inside).last().unwrap_or(index);
        match self.aligned.pair(side, tree.element(root)) {
            Some(holder) => self.content_edit(holder),
            None => Edit::of_element(ChangeKind::of_only(side), Nodes::Only(side, root)),
        }
    }

    /// The outermost element whose own change of a property explains this node's.
    fn restyle(&self, pair: Pair, slot: usize) -> Edit {
        let aligned = self.aligned;
        let styles = aligned.each(pair, Tree::style);
        let slot = styles.before.leader(styles.after, slot).unwrap_or(slot);
        let property = PROPERTIES[slot];
        let values = |pair: Pair| aligned.each(pair, |tree, index| tree.style(index).at(slot));
        let has_it =
            |other: &Pair| aligned.restyles(*other).contains(&slot) && is_same_change(values(*other), values(pair));
        let inherited = matches!(property.role, Role::Text | Role::Flow)
            || property.is_for_shapes()
            || matches!(property.name, "accent-color" | "visibility");
        let origin = if inherited { aligned.ancestors(pair.after).take_while(has_it).last() } else { None };
        let element = aligned.pair_of_later(aligned.trees.after.element(pair.after)).filter(has_it);
        // Text that got a new element around it has no ancestor with that change.
        let nodes = origin.or(element).unwrap_or_else(|| aligned.each(pair, Tree::element));
        Edit {
            kind: ChangeKind::Restyled,
            nodes: Nodes::Both(nodes),
            property: property.name.into(),
            values: aligned.each(origin.unwrap_or(pair), |tree, index| readable(tree.style(index).at(slot))),
        }
    }

    fn content_edit(&self, pair: Pair) -> Edit {
        let elements = self.aligned.each(pair, Tree::element);
        let has_new_address = self.aligned.each(pair, |tree, index| &tree.node(index).content).differ();
        if let Some(files) = self.aligned.replaced_files(pair)
            && !has_new_address
        {
            let values = files.map(|digests| format!("file {}", digests.join(", ")));
            return Edit { kind: ChangeKind::Content, nodes: Nodes::Both(pair), property: "image".into(), values };
        }
        let property = match self.aligned.trees.after.tag(pair.after) {
            "img" | "video" | "embed" => "image",
            "input" | "select" | "textarea" | "progress" | "meter" => "value",
            tag if SHAPES.contains(&tag) => "shape",
            _ => "text",
        };
        let values = if property == "text" {
            self.aligned.each(elements, own_text)
        } else {
            self.aligned.each(pair, |tree, index| tree.node(index).content.clone())
        };
        let values = values.map(|value| value.trim_end().into());
        Edit { kind: ChangeKind::Content, nodes: Nodes::Both(elements), property: property.into(), values }
    }
}

/// Whether two nodes went from the same value to the same value, or had a length scaled by the same factor.
fn is_same_change(first: Sides<&str>, second: Sides<&str>) -> bool {
    let factor = |values: Sides<&str>| values.map(pixels).both().map(|length| length.after / length.before);
    first == second || factor(first).zip(factor(second)).is_some_and(|(first, second)| (first - second).abs() < 0.002)
}

fn own_text(tree: &Tree, element: usize) -> String {
    let children = tree.children(element).iter().map(|child| tree.node(*child));
    children.filter(|child| child.is_text()).map(|text| text.content.as_str()).collect()
}
