//! Lengths that a script has measured on text, such as the line under a tab, or the columns of a data table.
//!
//! A script writes them into the `style` attribute, in pixels. So may a person, and only the boxes around can tell.

use crate::judge::diff::{Alignment, Edit, Nodes, Pair, Position, Span, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::Sides;

/// Scripts measure in whole pixels.
const ROUNDING: f64 = 1.0;
/// How far a marker or a popup lies from the element that it belongs to, at most.
const NEAR: f64 = 24.0;
const FEWEST_COLUMNS: usize = 3;

pub(super) fn is_written_in_pixels(aligned: &Alignment, edit: &Edit) -> bool {
    let Nodes::Both(pair) = edit.nodes else { return false };
    let is_written = |tree: &Tree, index| {
        tree.own_style(index)
            .is_some_and(|own| own.inline.iter().chain(&own.by_variable).any(|it| *it == edit.property))
    };
    aligned.each(pair, is_written).all(|written| *written)
}

/// Whether the length has changed just as the text around it has.
pub(super) fn follows_text(aligned: &Alignment, edit: &Edit) -> bool {
    let Nodes::Both(pair) = edit.nodes else { return false };
    is_written_in_pixels(aligned, edit)
        && (keeps_to_an_anchor(aligned, pair) || (edit.property == "width" && is_shared_out_anew(aligned, pair)))
}

/// Whether a box outside the flow lies as it did against a nearby element, which it cannot have moved itself.
fn keeps_to_an_anchor(aligned: &Alignment, pair: Pair) -> bool {
    let tree = &aligned.trees.after;
    let is_out_of_flow = |index: usize| matches!(tree.style(index).position, Position::Absolute | Position::Fixed);
    if !is_out_of_flow(pair.after) || aligned.stayed(pair) {
        return false;
    }
    let own = aligned.each(pair, Tree::area);
    let is_anchor = |other: Pair| {
        let areas = aligned.each(other, Tree::area);
        areas.after.grown(NEAR).overlaps(own.after)
            && !is_out_of_flow(other.after)
            && !tree.holds(pair.after, other.after)
            && !tree.holds(other.after, pair.after)
            && Axis::BOTH.into_iter().all(|axis| keeps_to(own.map(|it| it[axis]), areas.map(|it| it[axis])))
    };
    aligned.pairs().any(is_anchor)
}

/// Whether a span covers the anchor's on both sides, or keeps its length and its distance from an end or the middle.
fn keeps_to(own: Sides<Span>, anchor: Sides<Span>) -> bool {
    let places = |span: Span| [span.start, (span.start + span.end) / 2.0, span.end];
    let distances = |own_place: usize, anchor_place: usize| {
        Sides::from_fn(|side| places(own[side])[own_place] - places(anchor[side])[anchor_place])
    };
    let is_kept = |distances: Sides<f64>| distances.delta().abs() <= ROUNDING && distances.after.abs() <= NEAR;
    if own.map(|span| span.end - span.start).delta().abs() > ROUNDING {
        return is_kept(distances(0, 0)) && is_kept(distances(2, 2));
    }
    [(0, 0), (1, 1), (2, 2), (0, 2), (2, 0)].into_iter().any(|(own, anchor)| is_kept(distances(own, anchor)))
}

/// Whether most columns of a table have other widths, as its script measures them anew. They share out the table's
/// room or, if it has too little, take what their text needs.
fn is_shared_out_anew(aligned: &Alignment, pair: Pair) -> bool {
    let tree = &aligned.trees.after;
    let (Some(row), "th" | "td" | "col") = (tree.node(pair.after).parent, tree.tag(pair.after)) else { return false };
    let mut growths = Vec::new();
    for cell in tree.children(row) {
        let Some(cell) = aligned.pair_of_later(*cell).filter(|it| tree.has_inline_length(it.after, "width")) else {
            return false;
        };
        growths.push(aligned.each(cell, |tree, index| tree.area(index).width()).delta());
    }
    let changed = growths.iter().filter(|growth| growth.abs() > aligned.tolerance).count();
    let is_total_kept = growths.iter().sum::<f64>().abs() <= ROUNDING * growths.len() as f64;
    let table = tree.ancestors(row).find(|outer| tree.tag(*outer) == "table");
    let is_too_wide = |table: usize| {
        tree.node(table).parent.is_some_and(|place| tree.area(table).width() > tree.area(place).width() + ROUNDING)
    };
    (is_total_kept || table.is_some_and(is_too_wide)) && changed >= FEWEST_COLUMNS && 2 * changed > growths.len()
}
