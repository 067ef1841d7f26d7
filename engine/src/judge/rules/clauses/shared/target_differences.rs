//! Sorting the differences of a comparison by what they mean to a clause.

use crate::judge::comparison::{Difference, DifferenceKind, Subject};
use crate::judge::diff::{Element, SceneDiff};
use crate::judge::rules::rule::Variation;
use crate::model::relationship::Relationship;
use crate::model::target::TargetName;

/// What has happened to one target.
#[derive(Clone, Copy, PartialEq)]
pub enum TargetDifference {
    /// It came, went, or went into another target.
    Presence,
    /// It moved or changed its size.
    Geometry,
    /// It has begun to clip its content, or to overflow sideways.
    Harm,
    /// Any other change of its clipping or its overflow.
    Fit,
}

impl TargetDifference {
    /// The target that a difference is about, and what happened to it, if it is `outer` or lies inside it.
    pub fn within<'a>(outer: Element, difference: &'a Difference, diff: SceneDiff) -> Option<(Element<'a>, Self)> {
        let Subject::Target { target } = &difference.subject else { return None };
        let inner = diff.target(target);
        diff.is_within(inner, outer).then(|| (inner, Self::of(difference)))
    }

    fn of(difference: &Difference) -> Self {
        use DifferenceKind as Kind;
        let kind = difference.kind;
        if matches!(kind, Kind::Appeared | Kind::Disappeared | Kind::VisibilityChanged | Kind::ContainmentChanged) {
            Self::Presence
        } else if matches!(kind, Kind::Moved | Kind::Resized) {
            Self::Geometry
        } else if difference.after == "clipped" || (kind == Kind::HorizontalOverflowChanged && difference.after == true)
        {
            Self::Harm
        } else {
            Self::Fit
        }
    }
}

/// Two targets that stand to each other in a new way.
pub struct Rearranged<'a> {
    pub relationship: Relationship,
    pub first: &'a TargetName,
    pub second: &'a TargetName,
    now_overlap: bool,
}

impl<'a> Rearranged<'a> {
    pub fn of(difference: &'a Difference) -> Option<Self> {
        let Subject::Relationship { kind, subject_target: Some(first), related_target: Some(second) } =
            &difference.subject
        else {
            return None;
        };
        Some(Self { relationship: *kind, first, second, now_overlap: difference.after == "overlaps" })
    }

    /// Whether one of the two is the target or lies inside it.
    pub fn involves(&self, target: Element, diff: SceneDiff) -> bool {
        [self.first, self.second].into_iter().any(|name| diff.is_within(diff.target(name), target))
    }

    /// Whether they have begun to overlap, though neither is inside the other.
    pub fn collides(&self, diff: SceneDiff) -> bool {
        let [first, second] = [self.first, self.second].map(|name| diff.target(name));
        self.now_overlap && !diff.is_within(first, second) && !diff.is_within(second, first)
    }
}

/// Whether the target, or one inside it, stands to another in a new way, and has not run into it.
pub fn rearranges(target: Element, variation: Variation, diff: SceneDiff) -> bool {
    let Variation::Difference(difference) = variation else { return false };
    Rearranged::of(difference).is_some_and(|both| both.involves(target, diff) && !both.collides(diff))
}

/// Whether a difference is about this very target.
pub fn is_about(target: Element, difference: &Difference, diff: SceneDiff) -> bool {
    matches!(&difference.subject, Subject::Target { target: subject } if diff.target(subject) == target)
}

pub fn is_new_scroll_owner(variation: Variation) -> bool {
    let Variation::Difference(difference) = variation else { return false };
    difference.subject == Subject::Page && difference.kind == DifferenceKind::ScrollOwnerChanged
}

/// Whether it is the new overflow of a target inside `outer` that has begun to scroll sideways, as a fix for that.
pub fn is_made_to_scroll(outer: Element, difference: &Difference, diff: SceneDiff) -> bool {
    let Some((target, _)) = TargetDifference::within(outer, difference, diff) else { return false };
    let scrolls = diff.observations().map(|page| {
        let style = target.target().and_then(|name| page.record(name)).and_then(|record| record.style.available());
        style.is_some_and(|style| matches!(style.overflow_x.as_str(), "auto" | "scroll"))
    });
    difference.kind == DifferenceKind::HorizontalOverflowChanged && scrolls.after && !scrolls.before
}
