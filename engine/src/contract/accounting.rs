//! Which differences the clauses speak for. The rest are unexpected.

use super::page_accounting::{change_accounted, follows_from, measure_follows};
use super::{Axes, Pair, Primitive};
use crate::comparison::{Delta, Difference, DifferenceKind, Family, Subject};
use crate::observation::{Property, Status, TargetName};
use crate::page::Change;

/// What no clause speaks for.
#[derive(Default)]
pub struct Residue<'a> {
    pub differences: Vec<&'a Difference>,
    pub(crate) changes: Vec<&'a Change>,
}

impl<'a> Residue<'a> {
    /// A clause speaks for a difference whatever its own result, so that one fault is reported once.
    pub(super) fn of(primitives: &[&Primitive], pair: Pair<'a>) -> Self {
        let changes = pair.page.into_iter().flat_map(|page| {
            page.changes.iter().filter(move |change| !change_accounted(change, primitives, pair, page))
        });
        Self {
            differences: pair
                .comparison
                .differences
                .iter()
                .filter(|difference| !accounted(difference, primitives, pair))
                .collect(),
            changes: changes.collect(),
        }
    }

    pub(super) fn size(&self) -> usize {
        self.differences.len() + self.changes.len()
    }
}

fn accounted(difference: &Difference, primitives: &[&Primitive], pair: Pair) -> bool {
    let tolerance = pair.comparison.config.tolerance();
    if primitives.iter().any(|primitive| follows_from(primitive, difference, pair)) {
        return true;
    }
    match (&difference.subject, difference.delta) {
        // Each component needs its own clause: one about width never excuses a change of height.
        (Subject::Target { target }, Some(delta)) => {
            delta.components().into_iter().filter(|(_, by)| by.abs() > tolerance).all(|(property, _)| {
                primitives.iter().any(|primitive| {
                    covers_measure(primitive, target, property) || measure_follows(primitive, target, property, pair)
                })
            })
        }
        _ => primitives.iter().any(|primitive| covers(primitive, difference, pair)),
    }
}

pub(super) fn covers_measure(primitive: &Primitive, name: &TargetName, property: Property) -> bool {
    match primitive {
        Primitive::TargetWidthWithinBound { target, .. } => target == name && property == Property::Width,
        _ => primitive.measure() == Some((name, property)),
    }
}

fn covers(primitive: &Primitive, difference: &Difference, pair: Pair) -> bool {
    use DifferenceKind as Kind;
    match (primitive, &difference.subject) {
        (Primitive::TargetVisible { target }, Subject::Target { target: subject }) => {
            target == subject && matches!(difference.kind, Kind::VisibilityChanged | Kind::Appeared | Kind::Disappeared)
        }
        (Primitive::TargetNotClipped { target, axis }, Subject::Target { target: subject }) => {
            target == subject
                && matches!(
                    difference.kind,
                    Kind::ClippingChanged | Kind::HorizontalOverflowChanged | Kind::VerticalOverflowChanged
                )
                && Axes::chosen(*axis).iter().any(|axis| axis.to_string() == difference.classification)
        }
        (Primitive::DocumentWidthFitsViewport {}, Subject::Page) => {
            matches!(difference.delta, Some(Delta::Size { height, .. }) if height.abs() <= explained_height(pair))
        }
        (Primitive::ScrollOwnerIsDocument {} | Primitive::TargetDoesNotOwnScroll { .. }, Subject::Page) => {
            difference.kind == Kind::ScrollOwnerChanged
        }
        (_, Subject::Relationship { kind, subject_target: Some(a), related_target: Some(b) }) => {
            primitive.pair().is_some_and(|(wanted, first, second)| {
                wanted.family() == kind.family() && [(a, b), (b, a)].contains(&(first, second))
            })
        }
        (Primitive::DocumentWidthFitsViewport {}, Subject::Relationship { .. }) => true,
        (Primitive::RelationshipUnchanged { relationship_kind, .. }, Subject::Relationship { .. }) => {
            relationship_kind.family() == Family::Page
        }
        _ => false,
    }
}

/// The most that the page's height may change: as far as some target's lower edge moved.
fn explained_height(Pair { before, after, comparison, .. }: Pair) -> f64 {
    let matched = |name: &&TargetName| before.status(name) == Status::Matched && after.status(name) == Status::Matched;
    let shifts = before
        .request_config
        .targets
        .names()
        .filter(matched)
        .filter_map(|name| Some((after.geometry(name)?.bottom - before.geometry(name)?.bottom).abs()));
    comparison.config.tolerance() + shifts.fold(0.0, f64::max)
}
