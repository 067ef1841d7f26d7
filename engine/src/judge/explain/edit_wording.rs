//! One edit in words.

use super::naming::{place_of_picture, selector, selector_and_words, words_or_kind};
use crate::judge::diff::{ChangeKind, Edit, Tree};
use crate::model::bounded::quoted;
use crate::model::sides::Sides;

/// A drawing that is no larger than this is an icon.
const ICON_SIZE: f64 = 64.0;

pub(super) struct Wording {
    /// Without the element.
    pub cause: String,
    /// With the element, and with how many `others` there are.
    pub description: String,
}

pub(super) fn wording(tree: &Tree, index: usize, edit: &Edit, others: &str) -> Wording {
    let Edit { kind, property, values, .. } = edit;
    if let Some(picture) = redrawn_picture(tree, index, edit) {
        let area = tree.area(picture);
        let noun = match tree.tag(picture) {
            _ if area.width().max(area.height()) <= ICON_SIZE => "icon",
            "svg" => "drawing",
            _ => "image",
        };
        let cause = format!("the {noun} {} changed", place_of_picture(tree, picture));
        return Wording { description: cause.clone(), cause };
    }
    if property.is_empty() {
        let verb = match kind {
            ChangeKind::Removed => "removed or hidden",
            ChangeKind::Reordered => "put in another place",
            _ => "added",
        };
        return Wording {
            cause: format!("{} {verb}", words_or_kind(tree, index)),
            description: format!("{}{others} {verb}", selector_and_words(tree, index)),
        };
    }
    let Sides { before, after } =
        values.as_ref().map(|value| if kind.is_content() { quoted(value) } else { format!("{value:.80}") });
    let cause = format!("{property} {before} -> {after}");
    Wording { description: format!("{cause} on {}{others}", selector(tree, index)), cause }
}

/// The picture that an edit has changed, if its two values would tell a person nothing.
pub(super) fn redrawn_picture(tree: &Tree, index: usize, edit: &Edit) -> Option<usize> {
    let is_glyph = |value: &String| value.chars().any(|c| ('\u{e000}'..='\u{f8ff}').contains(&c));
    let is_digest = |value: &String| value.starts_with("file ") || value.starts_with("data:");
    match edit.property.as_str() {
        _ if !edit.kind.is_content() => None,
        "" | "shape" if tree.writings(index).next().is_none() => tree.facts[index].drawing,
        "text" | "content" if edit.values.all(is_glyph) => Some(index),
        "image" if edit.values.all(is_digest) => Some(index),
        _ => None,
    }
}
