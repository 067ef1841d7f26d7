//! The edit behind a change.

use super::css_properties::moves_boxes;
use super::{ChangeKind, Nodes};
use crate::model::sides::Sides;

/// What an own style has for a property that the page does not set.
pub(crate) const UNSET: &str = "unset";

/// What someone changed about one element: its own style, text, image, state, order or presence.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub kind: ChangeKind,
    pub nodes: Nodes,
    /// A CSS property, or a word such as `text`. It is empty if the element itself came, went or changed its place.
    pub property: String,
    pub values: Sides<String>,
}

impl Edit {
    /// That an element came, went or changed its place among the others.
    pub(super) fn of_element(kind: ChangeKind, nodes: Nodes) -> Self {
        Self { kind, nodes, property: String::new(), values: Sides::default() }
    }

    /// Whether it can push boxes around.
    pub fn moves_boxes(&self) -> bool {
        self.kind != ChangeKind::Restyled || moves_boxes(&self.property)
    }
}
