//! What a clause is about, what evidence it needs, and which other clauses it rules out.

use super::{Primitive, Selection};
use crate::model::geometry::Measure;
use crate::model::target::TargetName;

/// The part of a page that a clause speaks of.
enum Subject<'a> {
    Page,
    Target(&'a Selection),
    /// How one measure of a target changes.
    Measure(&'a Selection, Measure),
    TwoTargets(&'a Selection, &'a Selection),
}

/// What it takes to store and to judge a clause.
#[derive(PartialEq)]
enum Needs {
    /// my-frontend-observer knows it.
    Nothing,
    ExtendedSchema,
    /// The extended schema, and the element snapshots of a 2.0.0 project.
    Snapshots,
}

impl Primitive {
    fn subject(&self) -> Subject<'_> {
        match self {
            Self::DocumentWidthFitsViewport {} | Self::ScrollOwnerIsDocument {} => Subject::Page,
            Self::TargetVisible { target }
            | Self::TargetNotClipped { target, .. }
            | Self::TargetWidthWithinBound { target, .. }
            | Self::TargetDoesNotOwnScroll { target }
            | Self::TargetBeginsBelowInitialViewport { target }
            | Self::StyleBecomes { target, .. }
            | Self::TextBecomes { target, .. }
            | Self::ColorReplaced { target, .. }
            | Self::TextReplaced { target, .. }
            | Self::TargetGains { target, .. }
            | Self::TargetLoses { target, .. }
            | Self::TargetUnchanged { target }
            | Self::TargetPresence { target, .. }
            | Self::TargetChanges { target, .. } => Subject::Target(target),
            Self::PropertyUnchangedWithinTolerance { target, property, .. }
            | Self::PropertyIncreases { target, property, .. }
            | Self::PropertyDecreases { target, property, .. }
            | Self::PropertyChanges { target, property }
            | Self::PropertyChangesBy { target, property, .. }
            | Self::PropertyBecomes { target, property, .. } => Subject::Measure(target, *property),
            Self::TargetsDoNotOverlap { target_a, target_b }
            | Self::TargetWiderThan { target_a, target_b }
            | Self::TargetFollowsVertically { target_a, target_b } => Subject::TwoTargets(target_a, target_b),
            Self::TargetFitsInside { target, container } => Subject::TwoTargets(target, container),
            Self::RelationshipUnchanged { subject_target, related_target, .. } => {
                match (subject_target, related_target) {
                    (Some(subject), Some(related)) => Subject::TwoTargets(subject, related),
                    _ => Subject::Page,
                }
            }
        }
    }

    fn needs(&self) -> Needs {
        if self.selections().iter().any(|selection| selection.target().is_none()) {
            return Needs::Snapshots;
        }
        match self {
            Self::TargetVisible { .. }
            | Self::TargetNotClipped { .. }
            | Self::TargetWidthWithinBound { .. }
            | Self::TargetsDoNotOverlap { .. }
            | Self::TargetWiderThan { .. }
            | Self::TargetFollowsVertically { .. }
            | Self::TargetFitsInside { .. }
            | Self::DocumentWidthFitsViewport {}
            | Self::ScrollOwnerIsDocument {}
            | Self::TargetDoesNotOwnScroll { .. }
            | Self::TargetBeginsBelowInitialViewport { .. }
            | Self::RelationshipUnchanged { .. }
            | Self::PropertyUnchangedWithinTolerance { .. }
            | Self::PropertyIncreases { .. }
            | Self::PropertyDecreases { .. } => Needs::Nothing,
            Self::PropertyChanges { .. }
            | Self::PropertyChangesBy { .. }
            | Self::PropertyBecomes { .. }
            | Self::TargetPresence { .. } => Needs::ExtendedSchema,
            Self::TextBecomes { .. }
            | Self::ColorReplaced { .. }
            | Self::TextReplaced { .. }
            | Self::TargetGains { .. }
            | Self::TargetLoses { .. }
            | Self::StyleBecomes { .. }
            | Self::TargetUnchanged { .. }
            | Self::TargetChanges { .. } => Needs::Snapshots,
        }
    }

    /// The targets and the selectors that it names.
    pub(crate) fn selections(&self) -> Vec<&Selection> {
        match self.subject() {
            Subject::Page => Vec::new(),
            Subject::Target(target) | Subject::Measure(target, _) => vec![target],
            Subject::TwoTargets(first, second) => vec![first, second],
        }
    }

    /// The targets that it names, without `page`.
    pub fn targets(&self) -> Vec<&TargetName> {
        self.selections().into_iter().filter_map(Selection::target).filter(|name| !name.is_page()).collect()
    }

    /// The measure whose change this is about, if it is one of the `property-*` kinds.
    pub(crate) fn measure(&self) -> Option<(&Selection, Measure)> {
        match self.subject() {
            Subject::Measure(target, measure) => Some((target, measure)),
            Subject::Page | Subject::Target(_) | Subject::TwoTargets(..) => None,
        }
    }

    /// What it says comes onto the page, if anything.
    pub(crate) fn arrival(&self) -> Option<&Selection> {
        let Self::TargetPresence { target, change } = self else { return None };
        change.arrives().then_some(target)
    }

    /// Whether only the elements of a page can tell if it has what the clause is about.
    pub(crate) fn searches_the_page(&self) -> bool {
        matches!(self, Self::ColorReplaced { .. } | Self::TextReplaced { .. } | Self::TargetLoses { .. })
            || self.selections().iter().any(|selection| selection.target().is_none())
    }

    /// Whether my-frontend-observer does not know it.
    pub(crate) fn is_addition(&self) -> bool {
        self.needs() != Needs::Nothing
    }

    /// Whether only a 2.0.0 project has the evidence to judge it.
    pub(crate) fn needs_snapshots(&self) -> bool {
        self.needs() == Needs::Snapshots
    }

    /// Whether it removes or hides a target that `other` is about, or one that has such a target inside it.
    pub(crate) fn takes_away(&self, other: &Self, is_inside: impl Fn(&TargetName, &TargetName) -> bool) -> bool {
        let Self::TargetPresence { target: Selection::Target(target), change } = self else { return false };
        !change.arrives() && other.targets().iter().any(|name| is_inside(name, target))
    }

    /// Whether the two say different things about one measure.
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        self.measure().is_some()
            && self.measure() == other.measure()
            && std::mem::discriminant(self) != std::mem::discriminant(other)
    }

    /// Whether one says that a measure grows and the other that it shrinks.
    pub(crate) fn opposes(&self, other: &Self) -> bool {
        let has_direction =
            |primitive: &Self| matches!(primitive, Self::PropertyIncreases { .. } | Self::PropertyDecreases { .. });
        has_direction(self) && has_direction(other) && self.contradicts(other)
    }
}
