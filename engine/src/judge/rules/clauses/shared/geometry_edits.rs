//! Which edits a request about a target's size or place covers: those that bring it about.
//!
//! They are all on the request's axis. On the target itself that is any layout property, and on its parent the tracks
//! and the alignment. Anywhere else it is a length that changes by the same amount, as a margin does that makes room for a
//! sidebar.

use crate::judge::diff::{ChangeKind, Edit, Element, Nodes, Tree, UNSET, axis_of, is_layout, pixel_pairs};
use crate::judge::rules::rule::ChangedNode;
use crate::model::geometry::{Axis, Measure};

/// Scripts and percentages round to the nearest pixel.
const SAME_AMOUNT: f64 = 0.51;

/// `amount` is how far the target's `measure` has changed.
pub fn brings_about(node: ChangedNode, target: Element, measure: Measure, amount: f64) -> bool {
    let (Some(edit), ChangeKind::Restyled) = (node.edit(), node.kind()) else { return false };
    let (Nodes::Both(pair), tree) = (edit.nodes, &node.page.aligned.trees.after) else { return false };
    let Some(subject) = target.places.after else { return false };
    let is_size = matches!(measure, Measure::Width | Measure::Height);
    let property = edit.property.as_str();
    let is_on_axis = axis_in(tree, pair.after, property) == Some(measure.axis());

    if pair.after == subject {
        // A margin sizes a box only by taking just that much room from it.
        let places = !is_layout_of_size(property);
        let translates = matches!(property, "transform" | "translate") && is_only_offset(node, edit);
        let has_either_axis = matches!(property, "box-sizing" | "aspect-ratio");
        return if is_size {
            has_either_axis || (is_on_axis && (!places || changes_by(edit, amount) || changes_by(edit, amount / 2.0)))
        } else {
            translates || property == "order" || (is_on_axis && places)
        };
    }
    let is_of_parent = tree.node(subject).parent == Some(pair.after);
    let lays_out_children = property.starts_with("grid-template") || (!is_size && is_alignment(property));
    is_on_axis && ((is_of_parent && lays_out_children) || changes_by(edit, amount))
}

fn is_layout_of_size(property: &str) -> bool {
    let places = ["margin", "inset", "top", "right", "bottom", "left", "align", "justify", "order"];
    !places.iter().any(|family| property.starts_with(family))
}

fn is_alignment(property: &str) -> bool {
    ["justify", "align", "text-align"].iter().any(|family| property.starts_with(family)) || property.ends_with("gap")
}

/// A transform that also scales or turns is reported with its resolved value.
fn is_only_offset(node: ChangedNode, edit: &Edit) -> bool {
    let Nodes::Both(pair) = edit.nodes else { return false };
    !node.page.aligned.each(pair, |tree, index| tree.style(index).get("transform")).differ()
}

/// The axis of a property on one element. Those of a flex box depend on its direction.
fn axis_in(tree: &Tree, element: usize, property: &str) -> Option<Axis> {
    let main_axis = |container: usize| {
        let style = tree.style(container);
        let is_column = style.get("display").ends_with("flex") && style.get("flex-direction").starts_with("column");
        if is_column { Axis::Vertical } else { Axis::Horizontal }
    };
    match property {
        "flex-basis" | "flex-grow" | "flex-shrink" | "justify-self" => Some(main_axis(tree.node(element).parent?)),
        "align-self" => Some(main_axis(tree.node(element).parent?).other()),
        "justify-content" | "justify-items" => Some(main_axis(element)),
        "align-items" | "align-content" => Some(main_axis(element).other()),
        "text-align" => Some(Axis::Horizontal),
        _ if is_layout(property) || property.starts_with("border") || property.starts_with('[') => axis_of(property),
        _ => None,
    }
}

/// Whether the value is the same but for lengths that have grown or shrunk by `amount`.
pub fn changes_by(edit: &Edit, amount: f64) -> bool {
    // A size that is not set is not zero, but as large as its content.
    let property = edit.property.as_str();
    let is_zero_if_unset = !is_layout_of_size(property) || property.starts_with("padding") || property.ends_with("gap");
    let values =
        edit.values.as_ref().map(|value| if value == UNSET && is_zero_if_unset { "0px" } else { value.as_str() });
    pixel_pairs(values).is_some_and(|lengths| {
        let mut changed = lengths.iter().filter(|length| length.differ()).peekable();
        changed.peek().is_some() && changed.all(|length| (length.delta().abs() - amount.abs()).abs() <= SAME_AMOUNT)
    })
}
