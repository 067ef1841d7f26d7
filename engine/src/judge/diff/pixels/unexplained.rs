//! Which pixels the changes of elements explain, and how to compare the rest.

use std::collections::BTreeMap;

use super::PixelDiff;
use crate::judge::diff::css::pixels;
use crate::judge::diff::stain::{masks, stain, whole_area, whole_stain};
use crate::judge::diff::tree::PICTURES;
use crate::judge::diff::{
    Alignment, Area, ChangeKind, Edit, NodeChange, Nodes, PageDiff, Pair, Places, Span, Tree, is_layout,
};
use crate::model::geometry::{Axis, PerAxis, Rect};
use crate::model::picture::Picture;
use crate::model::sides::{Side, Sides};

/// Each picture that is followed to its new place costs a pass over all nodes.
const MOST_FOLLOWED: usize = 500;
/// How far a border and a rounded corner are taken to reach into a box.
const RIM: f64 = 32.0;
const IN_PLACE: PerAxis<f64> = PerAxis::both(0.0);

/// What the clauses say about pixels.
#[derive(Default)]
pub(crate) struct PixelScope {
    /// Elements in which any pixel may change.
    pub free: Vec<Places>,
    /// Elements in which only a mask excuses a pixel.
    pub guarded: Vec<Places>,
}

/// The pixels that differ outside the masks.
pub(crate) fn all_pixels<'p>(page: &PageDiff, pictures: Sides<&'p Picture>) -> PixelDiff<'p> {
    PixelDiff::new(pictures, &mask_rects(&page.aligned), scale(&page.aligned))
}

/// What differs in the pictures, outside the masks, the changed elements and the free targets.
pub(crate) struct Unexplained<'p> {
    pub pixels: PixelDiff<'p>,
    /// The later nodes of the canvases and SVGs that could not be shown to be the same.
    pub drawings: Vec<usize>,
}

pub(crate) fn unexplained<'p>(page: &PageDiff, pictures: Sides<&'p Picture>, scope: &PixelScope) -> Unexplained<'p> {
    let aligned = &page.aligned;
    let tree = &aligned.trees.after;
    let masks = mask_rects(aligned);
    let mut free = Vec::new();
    for side in Side::BOTH {
        free.extend(scope.free.iter().filter_map(|places| places[side]).map(|it| whole_area(&aligned.trees[side], it)));
    }
    // Where anything may have been painted.
    let mut repainted = free.clone();
    repainted.extend(masks.iter().map(Area::of_rect));
    repainted.extend(page.changes.iter().chain(&page.taken_over).flat_map(|change| stains(page, change)));

    let swept = aligned.pairs().filter(|pair| has_shifted(aligned, *pair)).flat_map(|pair| swept(aligned, pair));
    let ignored: Vec<_> = swept.chain(repainted.iter().copied()).map(Area::rect).collect();
    let mut diff = PixelDiff::new(pictures, &ignored, scale(aligned));

    // Pictures and drawings show more than their elements tell, so they are compared wherever they went.
    let intact = aligned.pairs().filter_map(|pair| Some((pair, intact_picture(aligned, pair, &repainted)?)));
    let intact: BTreeMap<Pair, Intact> = intact.take(MOST_FOLLOWED).collect();
    for (pair, Intact { area, shift }) in &intact {
        if *shift == IN_PLACE || !is_same_image(aligned, *pair) {
            diff.follow(area, *shift);
        }
    }
    let is_compared = |pair: &Pair| {
        is_drawn(tree, pair.after)
            && aligned.paints_on_both_sides(*pair)
            && !tree.node(pair.after).masked
            && !scope.free.iter().any(|element| aligned.is_within(Nodes::Both(*pair), *element))
    };
    let others = aligned.pairs().filter(|pair| is_compared(pair) && !intact.contains_key(pair));
    let drawings = others.filter(|pair| !is_known_to_be_the_same(page, *pair)).map(|pair| pair.after).collect();

    for area in free {
        diff.ignore(&area.rect());
    }
    for index in scope.guarded.iter().filter_map(|places| places.after) {
        diff.follow(&tree.area(index).rect(), IN_PLACE);
    }
    for mask in &masks {
        diff.ignore(mask);
    }
    Unexplained { pixels: diff, drawings }
}

/// Whether a canvas or an SVG is known to show what it did, though its pixels cannot be laid over the earlier ones.
fn is_known_to_be_the_same(page: &PageDiff, pair: Pair) -> bool {
    let aligned = &page.aligned;
    let tree = &aligned.trees.after;
    let digests = aligned.drawing_digests(pair);
    let held = tree.node(pair.after).drawing.as_ref().and_then(|drawing| drawing.held.as_ref());
    if digests.is_some_and(|digests| !digests.differ() || held == Some(digests.before)) {
        return true;
    }
    if tree.tag(pair.after) == "canvas" {
        // One that stayed is compared in place, as far as nothing else has changed there.
        return digests.is_none() && aligned.stayed(pair);
    }
    // The shapes of an SVG that kept its size are compared one by one. Those of a scaled one are, but for their boxes.
    let is_edited =
        |edit: &Edit| edit.nodes.on(Side::After).is_some_and(|node| tree.facts[node].drawing == Some(pair.after));
    !aligned.resized_at_all(pair)
        || (aligned.is_scaled(pair) && (digests.is_none() || page.edits.iter().any(is_edited)))
}

fn scale(aligned: &Alignment) -> f64 {
    aligned.trees.after.snapshot.scale
}

fn mask_rects(aligned: &Alignment) -> Vec<Rect> {
    masks(aligned.trees.as_ref()).into_iter().map(Area::rect).collect()
}

fn is_drawn(tree: &Tree, index: usize) -> bool {
    matches!(tree.tag(index), "canvas" | "svg")
}

/// Where a change other than a shift may show.
fn stains(page: &PageDiff, change: &NodeChange) -> Vec<Area> {
    let shows_by_itself = match change.kind {
        ChangeKind::Semantics | ChangeKind::Reordered | ChangeKind::Unnamed | ChangeKind::FocusHidden => false,
        // What a layout property does is in the boxes that it moves.
        ChangeKind::Restyled => page.edit(change).is_none_or(|edit| !is_layout(&edit.property)),
        kind => !kind.is_consequence(),
    };
    if !shows_by_itself {
        return Vec::new();
    }
    change.nodes.each().map(|(side, index)| whole_stain(&page.aligned.trees[side], index)).collect()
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

/// Such an image needs no look at its pixels, which the browser may sample in another way at another place.
fn is_same_image(aligned: &Alignment, pair: Pair) -> bool {
    let files = aligned.each(pair, Tree::files);
    aligned.trees.after.tag(pair.after) == "img" && !files.differ() && !files.after.is_empty()
}
