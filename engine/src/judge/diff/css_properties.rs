//! What is known about CSS properties. One that no list here names is taken to move boxes and to paint.

use super::slot;
use crate::model::geometry::Axis;

/// Whether `name` is one of `families`, or starts with one and a hyphen.
fn is_one_of(name: &str, families: &[&str]) -> bool {
    let name = name.strip_prefix("-webkit-").unwrap_or(name);
    families.iter().any(|family| name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('-')))
}

/// The property itself, for a name like `::placeholder color`.
fn without_pseudo(name: &str) -> &str {
    name.rsplit(' ').next().unwrap_or(name)
}

/// Whether it is only about how a page behaves, and never about how it looks at rest.
pub(super) fn never_shows(name: &str) -> bool {
    const BEHAVIOUR: [&str; 16] = [
        "animation",
        "caret",
        "cursor",
        "interactivity",
        "overflow-anchor",
        "overscroll",
        "page",
        "pointer-events",
        "print-color-adjust",
        "scroll",
        "tap-highlight-color",
        "touch-action",
        "transition",
        "user-drag",
        "user-select",
        "will-change",
    ];
    is_one_of(without_pseudo(name), &BEHAVIOUR)
}

/// Whether all that it can do is move or resize boxes.
pub(crate) fn is_layout(name: &str) -> bool {
    const LAYOUT: [&str; 35] = [
        "align",
        "aspect-ratio",
        "block-size",
        "bottom",
        "box-sizing",
        "clear",
        "column-gap",
        "flex",
        "float",
        "gap",
        "grid",
        "height",
        "inline-size",
        "inset",
        "justify",
        "left",
        "line-height",
        "margin",
        "max",
        "min",
        "order",
        "padding",
        "right",
        "row-gap",
        "table-layout",
        "text-align",
        "text-indent",
        "top",
        "translate",
        "vertical-align",
        "width",
        "[colspan]",
        "[height]",
        "[rowspan]",
        "[width]",
    ];
    is_one_of(name, &LAYOUT)
}

pub(super) fn moves_boxes(name: &str) -> bool {
    const PAINT: [&str; 14] = [
        "backdrop-filter",
        "background",
        "box-shadow",
        "clip",
        "fill",
        "filter",
        "mask",
        "mix-blend-mode",
        "opacity",
        "outline",
        "stroke",
        "text-decoration",
        "text-shadow",
        "z-index",
    ];
    !(is_one_of(name, &PAINT) || name.ends_with("color") || name.ends_with("radius"))
}

/// Whether it can move the element's neighbours while the element's own box stays.
pub(super) fn pushes_neighbours(name: &str) -> bool {
    const OUTER: [&str; 14] = [
        "align-self",
        "break",
        "clear",
        "column-span",
        "float",
        "grid-column",
        "grid-row",
        "line-height",
        "margin",
        "order",
        "position",
        "shape",
        "vertical-align",
        "zoom",
    ];
    is_one_of(name, &OUTER)
}

/// Whether an element takes its parent's value unless it has its own.
pub(crate) fn is_inherited(name: &str) -> bool {
    const INHERITED: [&str; 20] = [
        "border-collapse",
        "caption-side",
        "color",
        "direction",
        "fill",
        "font",
        "hyphens",
        "letter-spacing",
        "line-height",
        "list-style",
        "overflow-wrap",
        "stroke",
        "tab-size",
        "text-align",
        "text-indent",
        "text-transform",
        "text-wrap",
        "visibility",
        "white-space",
        "word",
    ];
    is_one_of(name, &INHERITED)
}

/// Whether it says what an element holds, and not how that looks.
pub(super) fn is_content(name: &str) -> bool {
    matches!(name, "content" | "[viewBox]" | "[colspan]" | "[rowspan]" | "[start]" | "[reversed]")
}

/// The one axis on which it places or sizes boxes, in a page that is written in horizontal lines.
pub(crate) fn axis_of(name: &str) -> Option<Axis> {
    let has = |words: &[&str]| name.trim_matches(['[', ']']).split('-').any(|word| words.contains(&word));
    if name.starts_with("border") && !name.ends_with("width") {
        None
    } else if has(&["top", "bottom", "height", "block", "row", "rows"]) {
        Some(Axis::Vertical)
    } else if has(&["left", "right", "inline", "column", "columns", "cols"]) || (has(&["width"]) && is_layout(name)) {
        Some(Axis::Horizontal)
    } else {
        None
    }
}

/// The slot of the resolved style that holds a longhand: that of `padding` for `padding-top`.
pub(crate) fn resolved_slot(name: &str) -> Option<usize> {
    let shorthand = match name.split('-').collect::<Vec<_>>()[..] {
        [family @ ("margin" | "padding" | "overflow"), "top" | "right" | "bottom" | "left" | "x" | "y"] => family,
        [family @ ("margin" | "padding"), "inline" | "block", _] => family,
        ["border", "top" | "right" | "bottom" | "left" | "inline" | "block" | "start" | "end", .., last] => {
            match last {
                "width" => "border-width",
                "style" => "border-style",
                "color" => "border-color",
                _ => "border-radius",
            }
        }
        ["background", "position", _] => "background-position",
        ["outline", "color" | "style" | "width"] => "outline",
        ["text", "decoration", "line" | "style" | "color" | "thickness"] => "text-decoration",
        ["white", "space", "collapse"] | ["text", "wrap", "mode"] => "white-space",
        ["row" | "column", "gap"] => "gap",
        _ => name,
    };
    slot(shorthand)
}
