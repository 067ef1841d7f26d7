//! The boxes that may follow an edit which a clause covers. Whatever moves outside the element needs `reflow`.

use super::target_differences::{TargetDifference, is_made_to_scroll, rearranges};
use crate::judge::comparison::DifferenceKind;
use crate::judge::diff::{EditsInside, Element, SceneDiff};
use crate::judge::rules::rule::Variation;

/// After edits of styles: the boxes inside the element, and its own if its own layout was edited.
pub fn follows_style_edits(element: Element, edits: EditsInside, variation: Variation, diff: SceneDiff) -> bool {
    match variation {
        Variation::Node(_) => edits.layout && is_box_in(element, edits.own_layout, variation, diff),
        Variation::Difference(difference) => {
            is_made_to_scroll(element, difference, diff) || is_box_in(element, edits.own_layout, variation, diff)
        }
        Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
    }
}

/// After an edit of its text: the element's own box, and those inside it.
pub fn follows_own_text(element: Element, variation: Variation, diff: SceneDiff) -> bool {
    is_box_in(element, true, variation, diff)
}

/// After children have come or gone: the boxes inside the element, and the targets that came or went with them.
pub fn follows_children(element: Element, have_come: bool, variation: Variation, diff: SceneDiff) -> bool {
    let with_them = if have_come { DifferenceKind::Appeared } else { DifferenceKind::Disappeared };
    if let Variation::Difference(difference) = variation
        && let Some((inner, TargetDifference::Presence)) = TargetDifference::within(element, difference, diff)
    {
        return inner != element && [with_them, DifferenceKind::VisibilityChanged].contains(&difference.kind);
    }
    is_box_in(element, false, variation, diff)
}

/// Whether a variation is of a box inside the element or, with `or_its_own`, of the element's.
fn is_box_in(element: Element, or_its_own: bool, variation: Variation, diff: SceneDiff) -> bool {
    match variation {
        Variation::Node(node) => node.is_consequence_inside(element) || (or_its_own && node.is_box_of(element)),
        Variation::Difference(difference) => match TargetDifference::within(element, difference, diff) {
            Some((inner, TargetDifference::Geometry)) => or_its_own || inner != element,
            Some((_, TargetDifference::Fit)) => true,
            Some((_, TargetDifference::Presence | TargetDifference::Harm)) => false,
            None => rearranges(element, variation, diff),
        },
        Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
    }
}
