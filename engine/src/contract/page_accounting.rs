//! What the added primitives speak for, and which clauses speak for a change of an element.

use super::accounting::covers_measure;
use super::{Aspect, Pair, Primitive};
use crate::comparison::{Delta, Difference, DifferenceKind, Subject};
use crate::observation::{Property, Rect, TargetName};
use crate::page::{Change, ChangeKind, PageDiff, readable, same_value};

/// Whether `inner` is `outer` or lies inside it.
pub(super) fn within(inner: &TargetName, outer: &TargetName, pair: Pair) -> bool {
    outer.is_page()
        || pair.before.is_inside(inner, outer)
        || pair.after.is_inside(inner, outer)
        || pair.page.is_some_and(|page| page.nests(inner, outer))
}

/// Whether an added primitive speaks for a whole difference between two observations.
pub(super) fn follows_from(primitive: &Primitive, difference: &Difference, pair: Pair) -> bool {
    use DifferenceKind as Kind;
    let Some(own) = primitive.added_target() else { return false };
    let (aspect, flipped) = match primitive {
        Primitive::TargetChanges { aspect, .. } => (Some(*aspect), false),
        Primitive::TargetPresence { change, .. } => (None, pair.presence(own) == Some(*change)),
        _ => (None, false),
    };
    let (reflows, guards) = (aspect == Some(Aspect::Reflow), matches!(primitive, Primitive::TargetUnchanged { .. }));
    let harms = difference.after == "clipped"
        || (difference.kind == Kind::HorizontalOverflowChanged && difference.after == true);
    match &difference.subject {
        Subject::Target { target } if within(target, own, pair) => match difference.kind {
            _ if guards || flipped => true,
            Kind::Appeared | Kind::Disappeared | Kind::VisibilityChanged | Kind::ContainmentChanged => {
                aspect == Some(Aspect::Content) && target != own
            }
            Kind::Moved | Kind::Resized => {
                reflows || (target != own && matches!(aspect, Some(Aspect::Content | Aspect::Restyle)))
            }
            _ => !harms && aspect.is_some_and(|aspect| aspect != Aspect::Overlay),
        },
        Subject::Target { target } => {
            reflows && difference.kind == Kind::VerticalOverflowChanged && within(own, target, pair)
        }
        Subject::Relationship { subject_target: Some(a), related_target: Some(b), .. } => {
            let involved =
                [a, b].into_iter().any(|name| within(name, own, pair) || (reflows && within(own, name, pair)));
            let collides = difference.after == "overlaps" && !within(a, b, pair) && !within(b, a, pair);
            involved && (!collides || guards || flipped || aspect == Some(Aspect::Overlay))
        }
        _ if guards => own.is_page(),
        Subject::Relationship { .. } => reflows && difference.after == "document-width-fits-viewport",
        Subject::Page => {
            reflows
                && !matches!(difference.delta, Some(Delta::Size { width, .. }) if width > pair.comparison.config.tolerance())
        }
    }
}

/// Whether one measure of a target changed only because of what a clause says of another target.
pub(super) fn measure_follows(primitive: &Primitive, name: &TargetName, property: Property, pair: Pair) -> bool {
    let grows_around = |inner| property == Property::Height && within(inner, name, pair);
    let boxes = pair.before.geometry(name).zip(pair.after.geometry(name)).map(|(before, after)| [*before, *after]);
    match (primitive, primitive.measure()) {
        (Primitive::TargetChanges { target, aspect: Aspect::Reflow }, _) => grows_around(target),
        (_, Some((outer, _))) if pair.page.is_some() && outer != name && within(name, outer, pair) => {
            boxes.is_some_and(|boxes| is_carried(primitive, boxes, property, pair))
        }
        _ => false,
    }
}

/// When a clause moves a target's edges, what is inside may go along: on that axis, and no further than they do.
fn is_carried(primitive: &Primitive, boxes: [Rect; 2], property: Property, pair: Pair) -> bool {
    let horizontal = |property| matches!(property, Property::X | Property::Width);
    let Some((target, _)) = primitive.measure().filter(|(_, own)| horizontal(*own) == horizontal(property)) else {
        return false;
    };
    let (Some(before), Some(after)) = (pair.before.geometry(target), pair.after.geometry(target)) else { return false };
    let shifts = |[old, new]: [Rect; 2]| {
        if horizontal(property) {
            [new.x - old.x, new.right - old.right]
        } else {
            [new.y - old.y, new.bottom - old.bottom]
        }
    };
    let ([start, end], tolerance) = (shifts([*before, *after]), pair.comparison.config.tolerance());
    shifts(boxes).iter().all(|shift| (start.min(end) - tolerance..=start.max(end) + tolerance).contains(shift))
}

pub(super) fn change_accounted(change: &Change, primitives: &[&Primitive], pair: Pair, page: &PageDiff) -> bool {
    if primitives.iter().any(|primitive| covers_change(primitive, change, pair, page)) {
        return true;
    }
    let Some([old, new]) = page.boxes(change).filter(|_| change.kind.is_geometry()) else { return false };
    let covered = |property: Property, primitive: &Primitive| match (primitive, primitive.targets().first()) {
        (Primitive::TargetChanges { target, aspect: Aspect::Reflow }, _) => {
            property == Property::Height && page.is_around(change, target)
        }
        (_, Some(target)) if page.is_within(change, target) && page.is_around(change, target) => {
            covers_measure(primitive, target, property)
        }
        (_, Some(target)) => page.is_within(change, target) && is_carried(primitive, [old, new], property, pair),
        _ => false,
    };
    // A box that stayed has changed in its lines or its clipping, which no measure speaks for.
    let mut shifted = Property::ALL
        .into_iter()
        .filter(|property| (old.get(*property) - new.get(*property)).abs() > pair.comparison.config.tolerance())
        .peekable();
    shifted.peek().is_some() && shifted.all(|property| primitives.iter().any(|primitive| covered(property, primitive)))
}

fn covers_change(primitive: &Primitive, change: &Change, pair: Pair, page: &PageDiff) -> bool {
    let cause = page.cause(change);
    // What an edit inside a target pushes around in that target goes with the edit.
    let pushed_inside = |target| {
        change.kind.is_geometry()
            && !page.is_around(change, target)
            && cause.is_some_and(|cause| page.cause_is_within(cause, target))
    };
    match primitive {
        Primitive::TargetChanges { target, aspect: Aspect::Overlay } => {
            change.kind == ChangeKind::Covered
                && page.other_is_within(change, target)
                && !page.is_within(change, target)
        }
        Primitive::TargetVisible { target } => {
            pair.presence(target).is_some()
                && page.is_within(change, target)
                && pair.before.is_hidden(target) != pair.after.is_hidden(target)
        }
        _ if !primitive.added_target().is_some_and(|target| page.is_within(change, target)) => false,
        Primitive::TargetUnchanged { .. } => true,
        Primitive::TargetPresence { target, change: wanted } => {
            pair.presence(target) == Some(*wanted) && !(wanted.arrives() && change.kind.is_defect())
        }
        Primitive::TargetChanges { target, aspect } => {
            // Content may come and go, but not the target itself, and not by fading out.
            let vanishes = matches!(change.kind, ChangeKind::Added | ChangeKind::Removed)
                && (page.is_around(change, target) || cause.is_some_and(|cause| cause.property == "opacity"));
            (aspect.includes(change.kind) && !vanishes)
                || (pushed_inside(target) && cause.is_some_and(|cause| aspect.includes(cause.kind)))
        }
        Primitive::StyleBecomes { target, property, value } => {
            let meant = cause.is_some_and(|cause| {
                cause.property == property.as_str()
                    && page.cause_is_within(cause, target)
                    && same_value(value.as_str(), &readable(&cause.values[1]))
            });
            meant && !change.kind.is_defect() && (!change.kind.is_geometry() || pushed_inside(target))
        }
        _ => false,
    }
}
