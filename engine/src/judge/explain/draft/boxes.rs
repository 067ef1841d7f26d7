//! Drafting the clauses about sizes and places.

use super::outline::{Draft, permission};
use crate::judge::comparison::Subject;
use crate::judge::diff::{ChangeKind, NodeChange, is_layout};
use crate::model::bounded::{UpTo, px};
use crate::model::clause::{Aspect, Primitive, Purpose, Selection, Term};
use crate::model::geometry::{DEFAULT_TOLERANCE_PX, Measure};
use crate::model::target::TargetName;

/// Up to this many exact shifts are better than `page reflow`.
const MOST_SHIFTS: usize = 2;

/// Requests the new size or place of each target whose own layout was edited, if that covers the edit.
pub(super) fn add_edited(draft: &mut Draft) {
    for edit in draft.open_edits() {
        let (side, index) = edit.nodes.latest();
        let Some(target) = draft.page.aligned.trees[side].node(index).targets.first() else { continue };
        if edit.kind != ChangeKind::Restyled || !is_layout(&edit.property) {
            continue;
        }
        let size_first = [Measure::Width, Measure::Height, Measure::X, Measure::Y];
        let is_open = |change: &&NodeChange| draft.page.edit(change).is_some_and(|it| std::ptr::eq(it, edit));
        let leaves_it_open = |more: &[Term]| draft.residue(more).changes.iter().any(is_open);
        if leaves_it_open(&[]) {
            let mut requests = measures(draft, target, &size_first, Purpose::Request).into_iter();
            let covering = requests.find(|request| !leaves_it_open(std::slice::from_ref(request)));
            draft.terms.extend(covering);
        }
    }
}

/// Adds the narrowest of the ways to excuse all that has moved as a result.
pub(super) fn add_shifted(draft: &mut Draft) {
    let residue = draft.residue(&[]);
    let has_shifted = |name: &&TargetName| {
        let mut subjects = residue.differences.iter().map(|difference| &difference.subject);
        subjects.any(|subject| matches!(subject, Subject::Target { target } if target == *name))
    };
    let has_request = draft.terms.iter().any(|(purpose, _)| *purpose == Purpose::Request);
    let purpose = if has_request { Purpose::Expect } else { Purpose::Request };
    let shifted = draft.targets().filter(has_shifted);
    let exact: Vec<_> = shifted.flat_map(|target| measures(draft, target, &Measure::ALL, purpose)).collect();

    let size = |target: &&TargetName| draft.diff.after.geometry(target).map_or(0.0, |area| area.width * area.height);
    let mut smallest_first: Vec<_> = draft.targets().collect();
    smallest_first.sort_by(|a, b| size(a).total_cmp(&size(b)));

    let mut options = vec![Vec::new()];
    if exact.len() == 1 {
        options.push(exact.clone());
    }
    options.extend(smallest_first.into_iter().map(|target| vec![permission(target.into(), Aspect::Reflow)]));
    if exact.len() <= MOST_SHIFTS {
        options.push(exact);
    }
    options.push(vec![permission(Selection::page(), Aspect::Reflow)]);
    let enough = options.into_iter().find(|more| draft.residue(more).is_empty());
    draft.terms.extend(enough.unwrap_or_default());
}

/// A clause for each of these measures of a target that changed, and that no clause is about yet.
fn measures(draft: &Draft, name: &TargetName, measures: &[Measure], purpose: Purpose) -> Vec<Term> {
    let Some(boxes) = draft.diff.observations().map(|page| page.placed(name)).both() else { return Vec::new() };
    let mut terms = Vec::new();
    for &property in measures {
        let target = Selection::from(name);
        let is_said = draft.terms.iter().any(|(_, primitive)| primitive.measure() == Some((&target, property)));
        let delta_px = px(boxes.map(|rect| rect.get(property)).delta());
        if !is_said && delta_px.abs() > draft.diff.tolerance() {
            let tolerance_px = UpTo::clamped(DEFAULT_TOLERANCE_PX);
            terms.push((purpose, Primitive::PropertyChangesBy { target, property, delta_px, tolerance_px }));
        }
    }
    terms
}
