//! Own values that only follow another edit: `inherit`, `currentcolor`, and lengths in `em` or `rem`.
//!
//! A browser gives such values already worked out, so they differ although nobody touched them. The edit that they
//! follow is judged in their place.

use super::css::{pixel_pairs, pixels};
use super::css_properties::is_inherited;
use super::{Alignment, Pair, Tree};
use crate::model::sides::Sides;

pub(super) fn follows_another_edit(aligned: &Alignment, pair: Pair, name: &str) -> bool {
    let Some(values) = aligned.each(pair, |tree, index| tree.own_value(index, name)).both() else { return false };
    let resolved = |pair: Pair, name: &str| aligned.each(pair, |tree, index| tree.style(index).get(name));
    let parent = aligned.ancestors(pair.after).next();

    let colours = resolved(pair, "color");
    let follows_colour =
        name != "color" && colours.differ() && values.before.replace(colours.before, colours.after) == values.after;
    // An element's font size is measured in that of its parent, and all else in its own.
    let font_source = if name == "font-size" { parent } else { Some(pair) };
    let root = Sides::new(Tree::ROOT, Tree::ROOT);
    let follows_font = pair != root
        && [font_source, Some(root)]
            .into_iter()
            .flatten()
            .any(|source| is_scaled_like(values, resolved(source, "font-size")));
    // The children of a flex or grid box become blocks.
    let follows_parent_display = name == "display"
        && parent.is_some_and(|parent| {
            let displays =
                resolved(parent, "display").map(|display| display.ends_with("flex") || display.ends_with("grid"));
            displays.differ() && values.any(|display| display.starts_with("inline"))
        });
    follows_colour || follows_font || follows_parent_display || is_handed_down(aligned, pair, name, values)
}

/// Whether each length in a value that has changed has done so by the factor that a font size has.
fn is_scaled_like(values: Sides<&str>, font_sizes: Sides<&str>) -> bool {
    let (Some(lengths), Some(font)) = (pixel_pairs(values), font_sizes.map(pixels).both()) else { return false };
    let factor = font.after / font.before;
    font.differ() && lengths.iter().all(|length| (length.before * factor - length.after).abs() < 0.02)
}

/// Whether the nearest ancestor that sets an inherited property has the same two values.
fn is_handed_down(aligned: &Alignment, pair: Pair, name: &str, values: Sides<&str>) -> bool {
    if !is_inherited(name) {
        return false;
    }
    let of_ancestors = aligned.each(pair, |tree, index| tree.ancestors(index).find_map(|it| tree.own_value(it, name)));
    // Where no ancestor sets it, the value is the browser's, which is not known.
    let agrees = |inherited: Option<&str>, own: &str| inherited.is_none_or(|inherited| inherited == own);
    of_ancestors.differ() && agrees(of_ancestors.before, values.before) && agrees(of_ancestors.after, values.after)
}
