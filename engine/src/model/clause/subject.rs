//! What a clause is about, what evidence it needs, and which other clauses it rules out.

use super::Primitive;
use crate::model::geometry::Measure;
use crate::model::target::TargetName;

/// The part of a page that a clause speaks of.
enum Subject<'a> {
    Page,
    Target(&'a TargetName),
    /// How one measure of a target changes.
    Measure(&'a TargetName, Measure),
    TwoTargets(&'a TargetName, &'a TargetName),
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
            Self::StyleBecomes { .. } | Self::TargetUnchanged { .. } | Self::TargetChanges { .. } => Needs::Snapshots,
        }
    }

    /// The targets that it names, without `page`.
    pub fn targets(&self) -> Vec<&TargetName> {
        let mut named = match self.subject() {
            Subject::Page => Vec::new(),
            Subject::Target(target) | Subject::Measure(target, _) => vec![target],
            Subject::TwoTargets(first, second) => vec![first, second],
        };
        named.retain(|name| !name.is_page());
        named
    }

    /// The measure whose change this is about, if it is one of the `property-*` kinds.
    pub(crate) fn measure(&self) -> Option<(&TargetName, Measure)> {
        match self.subject() {
            Subject::Measure(target, measure) => Some((target, measure)),
            Subject::Page | Subject::Target(_) | Subject::TwoTargets(..) => None,
        }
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
        let Self::TargetPresence { target, change } = self else { return false };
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
