//! Why boxes moved.
//!
//! An edit can push things around only inside its region: the nearest ancestor whose own box stayed as
//! it was. Each shift is folded into an edit whose region holds it. Where there is no such edit, the likeliest
//! guess is taken for one.

use std::collections::HashMap;

use super::layout_guesses::LayoutGuesser;
use super::{Alignment, Cause, ChangeKind, NodeChange, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::Side;
use crate::model::snapshot::Role;

const NO_EFFECT_ON_LAYOUT: [&str; 4] = ["color", "text-shadow", "-webkit-text-fill-color", "z-index"];

/// A cause, and where it stands in the later document.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Placed {
    node: usize,
    cause: usize,
}

/// Gives a cause to each change of a box, and adds to `causes` those that were not known.
pub(super) fn trace_layout(aligned: &Alignment, changes: &mut [NodeChange], causes: &mut Vec<Cause>) {
    let mut shifts: Vec<_> = changes.iter_mut().filter(|change| change.kind.is_geometry()).collect();
    let shifted: Vec<usize> = shifts.iter().filter_map(|change| change.nodes.on(Side::After)).collect();
    if shifted.is_empty() {
        return;
    }
    let tree = &aligned.trees.after;
    let guesser = LayoutGuesser { aligned };
    let is_known =
        |cause: &Cause| causes.iter().any(|known| known.nodes == cause.nodes && known.property == cause.property);
    let settings: Vec<_> = guesser.settings().filter(|cause| !is_known(cause)).collect();
    causes.extend(settings);

    let mut by_region: HashMap<usize, Vec<Placed>> = HashMap::new();
    for (index, cause) in causes.iter().enumerate().filter(|(_, cause)| moves_things(cause)) {
        let node = place_of(aligned, cause);
        // A removal stands at the node that it was removed from, which may be the region itself.
        let region = match cause.nodes.on(Side::After) {
            Some(_) => region(aligned, tree.ancestors(node)),
            None => region(aligned, tree.lineage(node)),
        };
        by_region.entry(region).or_default().push(Placed { node, cause: index });
    }

    let last_resort = shifted.iter().filter_map(|node| Some(guesser.outermost_shift(aligned.pair_of_later(*node)?)));
    for guess in guesser.guesses().into_iter().chain(last_resort) {
        let node = place_of(aligned, &guess);
        let region = region(aligned, tree.ancestors(node));
        let next_shifted = shifted.get(shifted.partition_point(|other| *other < region));
        let has_shifts = next_shifted.is_some_and(|other| tree.holds(region, *other));
        if has_shifts && !tree.lineage(node).any(|ancestor| by_region.contains_key(&ancestor)) {
            by_region.insert(region, vec![Placed { node, cause: causes.len() }]);
            causes.push(guess);
        }
    }

    by_region.values_mut().for_each(|placed| placed.sort_unstable());
    for (change, node) in shifts.iter_mut().zip(shifted) {
        let Some(placed) = tree.lineage(node).find_map(|ancestor| by_region.get(&ancestor)) else { continue };
        // Things are pushed by what comes before them.
        let last_before = placed.partition_point(|cause| cause.node <= node).saturating_sub(1);
        change.cause = Some(placed[last_before].cause);
    }
}

/// A cause's node in the later document. For a removal, its nearest ancestor that is still there.
fn place_of(aligned: &Alignment, cause: &Cause) -> usize {
    match cause.nodes.latest() {
        (Side::After, index) => index,
        (Side::Before, index) => {
            let mut lineage = aligned.trees.before.lineage(index);
            lineage.find_map(|ancestor| aligned.partners.before[ancestor]).unwrap_or(Tree::ROOT)
        }
    }
}

/// The first of these later nodes whose box stayed as it was.
fn region(aligned: &Alignment, mut nodes: impl Iterator<Item = usize>) -> usize {
    let stayed = |node: &usize| {
        let pair = aligned.pair_of_later(*node);
        pair.is_some_and(|pair| Axis::BOTH.into_iter().all(|axis| !aligned.moved_or_resized(pair, axis)))
    };
    nodes.find(stayed).unwrap_or(Tree::ROOT)
}

fn moves_things(cause: &Cause) -> bool {
    if cause.kind != ChangeKind::Restyled {
        return true;
    }
    match cause.role() {
        Some(Role::Paint | Role::Effect) => matches!(cause.property, "border-width" | "transform"),
        Some(Role::Text | Role::Flow | Role::Layout) | None => !NO_EFFECT_ON_LAYOUT.contains(&cause.property),
    }
}
