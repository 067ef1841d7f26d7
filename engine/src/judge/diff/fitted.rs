//! Sizes that a script writes to fit a container, as those of a chart and of a data table's columns are.
//!
//! Such a size is a consequence of the container's. It stands in pixels in the element's markup on both sides.

use super::{Alignment, Pair, Position, Tree};
use crate::model::geometry::Axis;

/// Scripts measure in whole pixels, and may round twice.
const ROUNDING: f64 = 2.0;

pub(super) fn is_fitted_by_script(aligned: &Alignment, pair: Pair, name: &str) -> bool {
    let axis = match name {
        "width" | "min-width" | "max-width" | "[width]" => Axis::Horizontal,
        "height" | "min-height" | "max-height" | "[height]" => Axis::Vertical,
        "[viewBox]" => return aligned.is_redrawn(pair),
        _ => return false,
    };
    if !aligned.each(pair, |tree, index| is_in_markup(tree, index, name)).all(|written| *written) {
        return false;
    }
    is_sized_like_its_chart(aligned, pair, axis)
        || (axis == Axis::Horizontal && (keeps_its_share(aligned, pair) || is_column_of_fitted_table(aligned, pair)))
}

fn is_in_markup(tree: &Tree, index: usize, name: &str) -> bool {
    if name.starts_with('[') {
        matches!(tree.tag(index), "canvas" | "svg") && tree.own_value(index, name).is_some()
    } else {
        tree.has_inline_length(index, name)
    }
}

/// A chart that was drawn anew is loaded again in its old container, which shows whether only that sized it.
fn is_sized_like_its_chart(aligned: &Alignment, pair: Pair, axis: Axis) -> bool {
    let growth = |pair| aligned.each(pair, |tree, index| tree.area(index).size(axis)).delta();
    let inside = aligned.trees.after.subtree(pair.after).filter_map(|inner| aligned.pair_of_later(inner));
    inside.filter(|inner| aligned.is_redrawn(*inner)).any(|chart| (growth(chart) - growth(pair)).abs() <= ROUNDING)
}

fn width_growth(aligned: &Alignment, pair: Pair) -> f64 {
    aligned.each(pair, |tree, index| tree.area(index).width()).delta()
}

/// Whether it has grown as its container has: by the same amount, or by the same factor.
fn keeps_its_share(aligned: &Alignment, pair: Pair) -> bool {
    let tree = &aligned.trees.after;
    let container = aligned.ancestors(pair.after).find(|outer| !tree.has_inline_length(outer.after, "width"));
    let Some(container) = container else { return false };
    let own = aligned.each(pair, |tree, index| tree.area(index).width());
    let room = aligned.each(container, |tree, index| tree.area(index).width());
    let by_amount = (own.delta() - room.delta()).abs() <= ROUNDING;
    // A small box keeps nearly any share of a wide one.
    let by_factor = (own.before * room.after / room.before - own.after).abs() <= ROUNDING.min(own.delta().abs() / 4.0);
    aligned.resized(container, Axis::Horizontal) && has_imposed_width(tree, container.after) && (by_amount || by_factor)
}

/// A table shares out what it has gained or lost among its columns.
fn is_column_of_fitted_table(aligned: &Alignment, pair: Pair) -> bool {
    let tree = &aligned.trees.after;
    let table = aligned.ancestors(pair.after).find(|outer| tree.tag(outer.after) == "table");
    let (Some(table), "th" | "td" | "col") = (table, tree.tag(pair.after)) else { return false };
    let share = width_growth(aligned, pair);
    let whole = width_growth(aligned, table);
    (whole.min(0.0) - ROUNDING..=whole.max(0.0) + ROUNDING).contains(&share) && keeps_its_share(aligned, table)
}

/// Whether an element's width is given from outside. One that shrinks to fit would only follow the size in question.
fn has_imposed_width(tree: &Tree, index: usize) -> bool {
    for element in tree.lineage(index) {
        let own = |name| tree.own_value(element, name);
        let style = tree.style(element);
        let Some(parent) = tree.node(element).parent else { break };
        if own("width").is_some_and(|width| width.ends_with("px")) {
            return true;
        }
        let is_in_a_row = tree.style(parent).get("display").ends_with("flex")
            && tree.style(parent).get("flex-direction").starts_with("row");
        let fills_its_parent = own("width").is_some_and(|width| width.contains('%'))
            || (is_in_a_row && own("flex-grow").is_some_and(|grow| grow != "0"));
        let shrinks_to_fit = is_in_a_row
            || !matches!(style.get("display"), "block" | "flex" | "grid" | "flow-root" | "list-item")
            || matches!(style.position, Position::Absolute | Position::Fixed)
            || own("float").is_some_and(|float| float != "none")
            || own("width").is_some_and(|width| width.ends_with("-content"));
        if shrinks_to_fit && !fills_its_parent {
            return false;
        }
    }
    true
}
