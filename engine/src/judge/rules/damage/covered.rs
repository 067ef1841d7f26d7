//! Something that newly lies on something else, and hides it.
//!
//! A fixed or sticky bar covers nothing that can be scrolled out from under it. A shadow or an outline that is solid
//! far beyond its box covers the whole page. What is behind a backdrop that was already there cannot be covered anew.

use std::collections::BTreeSet;

use super::stacking::{is_backdrop, is_solid, paint_order};
use crate::judge::diff::{Alignment, Area, ChangeKind, NodeChange, Pair, Position, Span, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::Side;
use crate::model::snapshot::Bounds;

/// A page on which thousands of boxes lie on each other would otherwise take minutes.
const MAX_TESTS: usize = 200_000_000;
/// A shadow or an outline that is solid for more pixels than this is a backdrop, and no decoration.
const MAX_FLOOD: f64 = 40.0;
/// Places and sizes are stored in hundredths, so two boxes that share a border can seem to share more than a pixel.
const ROUNDING: f64 = 0.01;

/// Two nodes of one snapshot that lie on each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stack {
    lower: usize,
    upper: usize,
}

pub fn find(aligned: &Alignment) -> Result<Vec<NodeChange>, String> {
    let tree = &aligned.trees.after;
    let mut boxes: Vec<_> =
        tree.indexes().flat_map(|index| footprint(tree, index).map(move |it| (it, index))).collect();
    boxes.sort_by(|(a, _), (b, _)| a.y.start.total_cmp(&b.y.start));

    let stays_a_backdrop = |pair: &Pair| aligned.each(*pair, is_backdrop).all(|is_one| *is_one);
    let backdrops: Vec<Pair> = aligned.pairs().filter(stays_a_backdrop).collect();

    // A sweep down the page, which tests each box against those that have begun and not yet ended.
    let mut open: Vec<(Area, usize)> = Vec::new();
    let mut tests = 0;
    let mut found = BTreeSet::new();
    for (area, index) in boxes {
        open.retain(|(other, _)| other.y.end > area.y.start);
        tests += open.len();
        if tests > MAX_TESTS {
            return Err(
                "too many of the page's elements lie on each other to be compared; mask the part that has them".into(),
            );
        }
        for &(_, other) in open.iter().filter(|(other, owner)| *owner != index && other.overlaps(area)) {
            let stack = if paint_order(tree, other) < paint_order(tree, index) {
                Stack { lower: other, upper: index }
            } else {
                Stack { lower: index, upper: other }
            };
            if is_new_cover(aligned, stack) && !backdrops.iter().any(|it| is_behind(aligned, stack, *it)) {
                found.insert(stack);
            }
        }
        open.push((area, index));
    }
    let floods = tree.indexes().skip(1).filter(|index| newly_floods(aligned, *index));
    found.extend(floods.map(|upper| Stack { lower: Tree::ROOT, upper }));

    let change = |Stack { lower, upper }| NodeChange {
        other: Some(upper),
        ..NodeChange::new(ChangeKind::Covered, aligned.nodes_of_later(lower))
    };
    Ok(found.into_iter().map(change).collect())
}

/// Whether a backdrop that was already there lies between the two nodes, or is the upper one.
fn is_behind(aligned: &Alignment, Stack { lower, upper }: Stack, backdrop: Pair) -> bool {
    let is_under = |side: Side, index: usize| {
        let tree = &aligned.trees[side];
        paint_order(tree, index) < paint_order(tree, backdrop[side])
    };
    // What was in front of the backdrop must not sink behind it.
    let was_under = aligned.lineage(lower).next().is_some_and(|known| is_under(Side::Before, known.before));
    was_under && is_under(Side::After, lower) && !is_under(Side::After, upper)
}

fn newly_floods(aligned: &Alignment, index: usize) -> bool {
    let tree = &aligned.trees.after;
    let before = aligned.partners.after[index].map_or(0.0, |old| aligned.trees.before.style(old).flood);
    !tree.node(index).is_text() && tree.style(index).flood > before.max(MAX_FLOOD) && tree.paints(index)
}

fn is_new_cover(aligned: &Alignment, Stack { lower, upper }: Stack) -> bool {
    let old = &aligned.trees.before;
    let new = &aligned.trees.after;
    let earlier = aligned.partners.after[lower].zip(aligned.partners.after[upper]);
    let met_before = earlier.map(|(lower, upper)| Stack { lower, upper }).filter(|then| meet(old, *then));
    let was_reversed = |then: Stack| paint_order(old, then.upper) < paint_order(old, then.lower);
    if new.holds(lower, upper) {
        // Content lies on its ancestors' backgrounds. It is news only if it was behind them.
        return met_before.is_some_and(|then| was_reversed(then) && is_solid(old, then.lower));
    }
    if let Some(then) = met_before {
        return was_reversed(then) && (is_solid(new, upper) || is_solid(new, lower));
    }
    let (Some(over), Some(under)) = (branch(new, upper, lower), branch(new, lower, upper)) else { return false };
    // What is new as a whole may be put together as it likes, and a frame around text covers nothing.
    let both_are_new = !painted_before(aligned, upper) && !painted_before(aligned, lower);
    let is_only_a_frame = !is_solid(new, upper) && !new.is_content(upper);
    if both_are_new || is_only_a_frame || scrolls_clear(aligned, Stack { lower, upper }) {
        return false;
    }
    // Parts that lay on each other before, such as a backdrop and its content, may shift. Text must stay clear.
    let earlier_extent = |branch: usize| Some(surely(old.facts[aligned.partners.after[branch]?].extent));
    let were_layered =
        earlier_extent(over).zip(earlier_extent(under)).is_some_and(|(over, under)| over.overlaps(under));
    new.node(lower).is_text() || !were_layered
}

fn painted_before(aligned: &Alignment, index: usize) -> bool {
    aligned.partners.after[index].is_some_and(|old| aligned.trees.before.paints(old))
}

/// Whether the upper node is part of a pinned bar or button, from under which the lower can be scrolled out.
fn scrolls_clear(aligned: &Alignment, Stack { lower, upper }: Stack) -> bool {
    let tree = &aligned.trees.after;
    let is_pinned = |index: usize| tree.is_pinned(index);
    let bar = tree.lineage(upper).find(|index| is_pinned(*index));
    let Some(bar) = bar.and_then(|bar| aligned.pair_of_later(bar)) else { return false };
    let area = tree.area(bar.after);
    let viewport = tree.snapshot.viewport;
    if !painted_before(aligned, upper) || tree.lineage(lower).any(is_pinned) || area.height() > viewport.height / 2.0 {
        return false;
    }
    let in_viewport = Span { start: area.y.start - viewport.y, end: area.y.end - viewport.y };
    if in_viewport.start < area.height() {
        // At the top of the page, a sticky bar has room of its own, and a fixed one has not.
        let is_fixed = tree.style(bar.after).position == Position::Fixed;
        return viewport.y > 0.0 && (!is_fixed || tree.area(lower).y.start >= in_viewport.end);
    }
    !aligned.resized(bar, Axis::Vertical)
        && (!aligned.resized(bar, Axis::Horizontal) || area.width() > viewport.width / 2.0)
}

/// The part of a stored box that the real one is sure to take.
fn surely(area: Area) -> Area {
    area.grown(-ROUNDING)
}

/// Where it lies in the picture. Lines are narrowed to their letters, since tight lines touch.
fn footprint(tree: &Tree, index: usize) -> impl Iterator<Item = Area> {
    let node = tree.node(index);
    let facts = &tree.facts[index];
    // The box around an inline element that wraps takes in its neighbours.
    let wraps = || {
        tree.style(index).inline
            && !tree.is_content(index)
            && facts.children.iter().any(|child| !tree.node(*child).lines.is_empty())
    };
    let counts = tree.paints(index) && facts.drawing.is_none() && !tree.is_page_box(index) && !wraps();
    let boxes = if counts { node.boxes() } else { &[] };
    boxes.iter().map(|line: &Bounds| {
        let mut area = Area::of(*line);
        if node.is_text() {
            area.y = area.y.grown(-line.height / 5.0);
        }
        surely(area.common(facts.view))
    })
}

fn meet(tree: &Tree, Stack { lower, upper }: Stack) -> bool {
    footprint(tree, upper).any(|first| footprint(tree, lower).any(|second| first.overlaps(second)))
}

/// The outermost ancestor of `index` that does not hold `other`.
fn branch(tree: &Tree, index: usize, other: usize) -> Option<usize> {
    tree.lineage(index).take_while(|ancestor| !tree.holds(*ancestor, other)).last()
}
