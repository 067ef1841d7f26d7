//! Which pixels the changes of elements explain, and how to compare the rest.

use std::collections::BTreeMap;

use super::PixelDiff;
use crate::judge::diff::css::pixels;
use crate::judge::diff::tree::PICTURES;
use crate::judge::diff::{Alignment, Area, ChangeKind, NodeChange, Nodes, PageDiff, Pair, Span, Tree};
use crate::model::geometry::{Axis, PerAxis, Rect};
use crate::model::picture::Picture;
use crate::model::sides::{Side, Sides};
use crate::model::target::TargetName;

/// Each picture that is followed to its new place costs a pass over all nodes.
const MOST_FOLLOWED: usize = 500;
/// How far a border and a rounded corner are taken to reach into a box.
const RIM: f64 = 32.0;
const IN_PLACE: PerAxis<f64> = PerAxis::both(0.0);

/// What the clauses say about pixels.
#[derive(Default)]
pub(crate) struct PixelScope<'a> {
    /// Targets in which any pixel may change.
    pub free: Vec<&'a TargetName>,
    /// Targets in which only a mask excuses a pixel.
    pub guarded: Vec<&'a TargetName>,
}

/// The pixels that differ outside the masks.
pub(crate) fn all_pixels<'p>(page: &PageDiff, pictures: Sides<&'p Picture>) -> PixelDiff<'p> {
    PixelDiff::new(pictures, &masks(&page.aligned), scale(&page.aligned))
}

/// The pixels that differ outside the masks, the changed elements and the free targets.
pub(crate) fn unexplained_pixels<'p>(
    page: &PageDiff,
    pictures: Sides<&'p Picture>,
    scope: &PixelScope,
) -> PixelDiff<'p> {
    let aligned = &page.aligned;
    let tree = &aligned.trees.after;
    let masks = masks(aligned);
    let mut free = Vec::new();
    for tree in aligned.trees.as_ref() {
        free.extend(scope.free.iter().filter_map(|name| tree.target(name)).map(|index| whole_area(tree, index)));
    }
    // Where anything may have been painted.
    let mut repainted = free.clone();
    repainted.extend(masks.iter().map(Area::of_rect));
    repainted.extend(page.changes.iter().flat_map(|change| stains(aligned, change)));

    let swept = aligned.pairs().filter(|pair| has_shifted(aligned, *pair)).flat_map(|pair| swept(aligned, pair));
    let ignored: Vec<_> = swept.chain(repainted.iter().copied()).map(Area::rect).collect();
    let mut diff = PixelDiff::new(pictures, &ignored, scale(aligned));

    // Pictures and drawings show more than their elements tell, so they are compared wherever they went.
    let intact = aligned.pairs().filter_map(|pair| Some((pair, intact_picture(aligned, pair, &repainted)?)));
    let intact: BTreeMap<Pair, Intact> = intact.take(MOST_FOLLOWED).collect();
    for (pair, Intact { area, shift }) in &intact {
        if *shift != IN_PLACE && same_files(aligned, *pair) == Some(true) {
            diff.follow_file(area, *shift);
        } else {
            diff.follow(area, *shift);
        }
    }
    let others = || aligned.pairs().filter(|pair| !intact.contains_key(pair));
    // Neither a new place nor a new style explains a new file.
    for pair in others().filter(|pair| same_files(aligned, *pair) == Some(false) && tree.paints(pair.after)) {
        diff.follow(&tree.area_in_view(pair.after).rect(), IN_PLACE);
    }
    for Redrawn { areas, hidden } in others().filter_map(|pair| redrawn(aligned, pair, &repainted)).take(MOST_FOLLOWED)
    {
        diff.compare_roughly(areas, &hidden);
    }

    for area in free {
        diff.ignore(&area.rect());
    }
    for index in scope.guarded.iter().filter_map(|name| tree.target(name)) {
        diff.follow(&tree.area(index).rect(), IN_PLACE);
    }
    for mask in &masks {
        diff.ignore(mask);
    }
    diff
}

/// The later nodes of the charts that were drawn anew for another size, outside the masks and the free targets.
/// Neither their elements nor their pixels can show a small change of their data.
pub(crate) fn resized_charts(aligned: &Alignment, scope: &PixelScope) -> Vec<usize> {
    let tree = &aligned.trees.after;
    let is_excused = |pair: Pair| {
        tree.node(pair.after).masked || scope.free.iter().any(|target| aligned.is_within(Nodes::Both(pair), target))
    };
    let charts = aligned.pairs().filter(|pair| is_drawn(tree, pair.after) && aligned.paints_on_both_sides(*pair));
    let resized = charts.filter(|pair| aligned.resized_at_all(*pair) && !aligned.is_scaled(*pair));
    resized.filter(|pair| !is_excused(*pair)).map(|pair| pair.after).collect()
}

fn scale(aligned: &Alignment) -> f64 {
    aligned.trees.after.snapshot.scale
}

fn masks(aligned: &Alignment) -> Vec<Rect> {
    let mut masks = Vec::new();
    for tree in aligned.trees.as_ref() {
        for index in tree.indexes().filter(|index| tree.node(*index).masked) {
            let text = tree.node(index).masked_text.map_or(Area::NONE, Area::of);
            masks.push(tree.area(index).around(text).grown(2.0).rect());
        }
    }
    masks
}

fn is_drawn(tree: &Tree, index: usize) -> bool {
    matches!(tree.tag(index), "canvas" | "svg")
}

/// A node's box, and all that it and its descendants paint.
fn whole_area(tree: &Tree, index: usize) -> Area {
    tree.area(index).around(tree.facts[index].extent)
}

/// All that a node in `area` may have painted on. Letters and smoothed edges reach a little beyond their box.
fn stain(tree: &Tree, index: usize, area: Area) -> Area {
    if tree.is_page_box(index) {
        return Area::PAGE;
    }
    let node = tree.node(index);
    let filtered = tree.ancestors(index).map(|ancestor| tree.style(ancestor)).filter(|it| it.get("filter") != "none");
    let spread: f64 = filtered.chain([tree.style(index)]).map(|style| style.spread).sum();
    let edge = if node.is_text() { node.line_height() / 3.0 } else { 2.0 };
    let stroke = if tree.facts[index].drawing.is_some() { 8.0 } else { 0.0 };
    area.grown(edge + spread + stroke).common(tree.facts[index].view.grown(1.0))
}

/// Where a change other than a shift may show.
fn stains(aligned: &Alignment, change: &NodeChange) -> Vec<Area> {
    if change.kind.is_geometry() || change.kind == ChangeKind::Semantics {
        return Vec::new();
    }
    let on_side = |(side, index): (Side, usize)| {
        let tree = &aligned.trees[side];
        stain(tree, index, whole_area(tree, index))
    };
    change.nodes.each().map(on_side).collect()
}

/// Even a shift within the tolerance explains its pixels.
fn has_shifted(aligned: &Alignment, pair: Pair) -> bool {
    aligned.paints_on_either_side(pair)
        && aligned.each(pair, |tree, index| (tree.node(index).boxes(), tree.facts[index].reach)).differ()
}

/// What a box that moved or changed its size has touched. Inside a plain one, nothing need differ.
fn swept(aligned: &Alignment, pair: Pair) -> Vec<Area> {
    let stains = aligned.each(pair, |tree, index| stain(tree, index, tree.area(index)));
    let areas = aligned.each(pair, Tree::area);
    let core = areas.before.common(areas.after).grown(-RIM);
    if !is_plain_box(&aligned.trees.after, pair.after) || core.surface() == 0.0 {
        return stains.into_iter().collect();
    }
    let strips_around_core = |area: Area| {
        [
            Area { x: Span { end: core.x.start, ..area.x }, ..area },
            Area { x: Span { start: core.x.end, ..area.x }, ..area },
            Area { y: Span { end: core.y.start, ..area.y }, ..area },
            Area { y: Span { start: core.y.end, ..area.y }, ..area },
        ]
    };
    stains.into_iter().flat_map(strips_around_core).collect()
}

/// Whether it is a container that paints the same colour everywhere inside its rim.
fn is_plain_box(tree: &Tree, index: usize) -> bool {
    let style = tree.style(index);
    let is_round = style.get("border-radius").split(' ').any(|radius| pixels(radius).is_none_or(|radius| radius > RIM));
    !tree.children(index).is_empty()
        && !tree.node(index).is_text()
        && !PICTURES.contains(&tree.tag(index))
        && !style.inline
        && style.get("background-image") == "none"
        && !is_round
}

/// The nodes that paint on a node's `area`, and are neither around it nor in it.
fn nodes_across(tree: &Tree, index: usize, area: Area) -> impl Iterator<Item = usize> {
    tree.indexes().filter(move |&other| {
        tree.paints(other) && !tree.holds(other, index) && !tree.holds(index, other) && tree.area(other).overlaps(area)
    })
}

/// A picture or a field that kept its size, and that nothing else can have changed.
struct Intact {
    /// Where it is now.
    area: Rect,
    shift: PerAxis<f64>,
}

fn intact_picture(aligned: &Alignment, pair: Pair, repainted: &[Area]) -> Option<Intact> {
    let tree = &aligned.trees.after;
    let scale = scale(aligned);
    let rects = aligned.each(pair, |tree, index| tree.node(index).rect);
    let is_drawn_alike = match tree.tag(pair.after) {
        "canvas" | "img" | "video" => true,
        // Text and shapes are drawn the same only at the same fraction of a pixel.
        "svg" | "input" | "textarea" => {
            !rects.map(|rect| ((rect.x * scale).fract(), (rect.y * scale).fract())).differ()
        }
        _ => false,
    };
    if !is_drawn_alike || !aligned.paints_on_both_sides(pair) {
        return None;
    }
    // The browser paints them on whole pixels.
    let snap = |edge: f64| (edge * scale).round() / scale;
    let areas =
        aligned.each(pair, Tree::area).map(|area| area.map(|it| Span { start: snap(it.start), end: snap(it.end) }));
    let same_size = Axis::BOTH
        .into_iter()
        .all(|axis| !rects.map(|rect| rect.size(axis)).differ() && !areas.map(|area| area.size(axis)).differ());
    // A picture with clear parts shows its backdrop, which must be the same everywhere.
    let backdrop = tree.ancestors(pair.after).find(|ancestor| tree.style(*ancestor).filled);
    let is_on_plain = backdrop.is_none_or(|backdrop| tree.style(backdrop).get("background-image") == "none");
    let is_seen_whole = |side: Side| {
        let tree = &aligned.trees[side];
        tree.area_in_view(pair[side]) == tree.area(pair[side])
            && !repainted.iter().any(|other| other.overlaps(areas[side]))
            && nodes_across(tree, pair[side], areas[side]).next().is_none()
    };
    if !(same_size && is_on_plain && Side::BOTH.into_iter().all(is_seen_whole)) {
        return None;
    }
    let shift = PerAxis::from_fn(|axis| areas.after[axis].start - areas.before[axis].start);
    Some(Intact { area: areas.after.grown(-1.0).rect(), shift })
}

/// A canvas or a drawing that moved or changed its size.
struct Redrawn {
    /// What shows of it.
    areas: Sides<Rect>,
    /// The parts of that which something else may have painted.
    hidden: Sides<Vec<Rect>>,
}

fn redrawn(aligned: &Alignment, pair: Pair, repainted: &[Area]) -> Option<Redrawn> {
    let areas = aligned.each(pair, Tree::area_in_view);
    if !is_drawn(&aligned.trees.after, pair.after) || !areas.differ() || !aligned.paints_on_both_sides(pair) {
        return None;
    }
    let hidden = Sides::from_fn(|side| {
        let tree = &aligned.trees[side];
        // Charts often stack several drawings in one box.
        let is_layer = |other: usize| is_drawn(tree, other) && tree.area(other) == tree.area(pair[side]);
        let others = nodes_across(tree, pair[side], areas[side])
            .filter(|other| !is_layer(tree.facts[*other].drawing.unwrap_or(*other)))
            .map(|other| stain(tree, other, tree.area(other)));
        let repainted = repainted.iter().copied().filter(|other| other.overlaps(areas[side]));
        others.chain(repainted).map(Area::rect).collect()
    });
    Some(Redrawn { areas: areas.map(|area| area.grown(-1.0).rect()), hidden })
}

/// Whether the images that an element shows from the same addresses are the same files, if any is known.
fn same_files(aligned: &Alignment, pair: Pair) -> Option<bool> {
    let earlier_digest = |address: &str| {
        aligned.trees.before.files(pair.before).find(|(old, _)| *old == address).map(|(_, digest)| digest)
    };
    let files = aligned.trees.after.files(pair.after);
    files.filter_map(|(address, digest)| Some(earlier_digest(address)? == digest)).reduce(|all, same| all && same)
}
