//! Which pixels the changes of elements explain, and how to compare the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::PixelDiff;
use crate::judge::diff::css::pixels;
use crate::judge::diff::stain::{all_masks, stain, whole_area, whole_stain};
use crate::judge::diff::tree::{FIELDS, PICTURES};
use crate::judge::diff::{
    Alignment, Area, ChangeKind, Edit, NodeChange, Nodes, PageDiff, Pair, Places, Span, Tree, is_layout,
};
use crate::model::geometry::{Axis, PerAxis, Rect};
use crate::model::picture::Picture;
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::{Bounds, Pane};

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
    let aligned = &page.aligned;
    let mut diff = PixelDiff::empty(pictures, scale(aligned));
    diff.compare(&document_area(aligned).rect(), &[]);
    for Sides { before, after } in pane_pairs(aligned) {
        let common = Bounds { y: after.shown.y, ..before.shown }.common(after.shown).map_or(Area::NONE, Area::of);
        diff.follow(&common.rect(), PerAxis { x: 0.0, y: after.shown.y - before.shown.y });
    }
    for mask in all_masks(aligned) {
        diff.ignore(&mask.rect());
    }
    diff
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
    let mut diff = PixelDiff::empty(pictures, scale(aligned));
    let mut followed = Layer::of_document(page, scope).compare(&mut diff);
    if !aligned.unfolded().trees.after.panes.is_empty() {
        followed.extend(Layer::of_panes(page, scope).compare(&mut diff));
    }
    for mask in all_masks(aligned) {
        diff.ignore(&mask.rect());
    }

    let is_compared = |pair: &Pair| {
        (is_drawn(tree, pair.after) || (aligned.is_across_platforms && shows_unknown_file(tree, pair.after)))
            && aligned.paints_on_both_sides(*pair)
            && !tree.node(pair.after).masked
            && !scope.free.iter().any(|element| aligned.is_within(Nodes::Both(*pair), *element))
    };
    let others = aligned.pairs().filter(|pair| is_compared(pair) && !followed.contains(pair));
    let drawings = others.filter(|pair| !is_known_to_be_the_same(page, *pair)).map(|pair| pair.after).collect();
    Unexplained { pixels: diff, drawings }
}

/// One part of the pictures: the document, or all the panes.
struct Layer<'a> {
    page: &'a PageDiff<'a>,
    scope: &'a PixelScope,
    /// The nodes at their places in this layer.
    aligned: &'a Alignment<'a>,
    /// What it is made of.
    whole: Area,
    /// The parts of it that lie at one place in both pictures.
    in_place: Vec<Area>,
    /// Where anything may have been painted, apart from what its own nodes explain.
    repainted: Vec<Area>,
}

impl<'a> Layer<'a> {
    fn of_document(page: &'a PageDiff, scope: &'a PixelScope) -> Self {
        let aligned = &page.aligned;
        let whole = Area::of(aligned.trees.after.snapshot.document_area());
        Self { page, scope, aligned, whole, in_place: vec![document_area(aligned)], repainted: Vec::new() }
    }

    fn of_panes(page: &'a PageDiff, scope: &'a PixelScope) -> Self {
        let aligned = page.aligned.unfolded();
        let top = aligned.trees.after.snapshot.document_area().height;
        let whole = Area { y: Span { start: top, ..Span::ALL }, ..Area::ALL };
        let mut layer = Self { page, scope, aligned, whole, in_place: Vec::new(), repainted: Vec::new() };
        for panes in pane_pairs(&page.aligned) {
            let scroller = panes.map(|pane| pane.node);
            let is_free = scope.free.iter().any(|element| aligned.is_within(Nodes::Both(scroller), *element));
            let behind = changes_behind(page, scroller);
            if is_free || behind.iter().any(|change| !stains(page, &page.aligned, change).is_empty()) {
                layer.repainted.push(Area::of(panes.after.shown));
            } else if behind.is_empty() && panes.before.shown == panes.after.shown {
                layer.in_place.push(Area::of(panes.after.shown));
            }
        }
        layer
    }

    /// Marks its unexplained pixels, and gives the pictures that were compared as a whole.
    fn compare(&self, diff: &mut PixelDiff) -> BTreeSet<Pair> {
        let Self { page, scope, aligned, .. } = *self;
        let tree = &aligned.trees.after;
        let mut free = Vec::new();
        for side in Side::BOTH {
            let own = &aligned.trees[side];
            let elements = scope.free.iter().filter_map(|places| places[side]);
            free.extend(elements.map(|index| whole_area(own, index).common(own.facts[index].view).common(self.whole)));
        }
        let mut repainted = [&self.repainted[..], &free, &all_masks(&page.aligned)].concat();
        let stains = page.changes.iter().chain(&page.taken_over).flat_map(|change| stains(page, aligned, change));
        repainted.extend(stains.map(|stain| self.own_part(stain)));

        let swept = aligned.pairs().filter(|pair| has_shifted(aligned, *pair)).flat_map(|pair| swept(aligned, pair));
        // A box that scrolls inside a pane has a pane of its own.
        let inner_scrollers = tree.panes.iter().map(|pane| tree.area(pane.node));
        let ignored = swept.map(|area| self.own_part(area)).chain(inner_scrollers).chain(repainted.iter().copied());
        let ignored = ignored.chain(drawn_by_platform(aligned).map(|area| self.own_part(area)));
        let ignored: Vec<_> = ignored.map(Area::rect).collect();
        for area in &self.in_place {
            diff.compare(&area.rect(), &ignored);
        }

        // Pictures and drawings show more than their elements tell, so they are compared wherever they went.
        let own = aligned.pairs().filter(|pair| self.holds(pair.after));
        let intact = own.filter_map(|pair| Some((pair, intact_picture(aligned, pair, &repainted)?)));
        let intact: BTreeMap<Pair, Intact> = intact.take(MOST_FOLLOWED).collect();
        for (pair, Intact { area, shift }) in &intact {
            if *shift == IN_PLACE || !is_same_image(aligned, *pair) {
                diff.follow(area, *shift);
            }
        }
        for area in free {
            diff.ignore(&area.rect());
        }
        let guarded = scope.guarded.iter().filter(|_| !aligned.is_across_platforms);
        for pair in guarded.filter_map(|places| places.both()).filter(|pair| self.holds(pair.after)) {
            let areas = aligned.each(pair, |tree, index| tree.area(index).common(tree.pictured_area(index)));
            let pane_tops = aligned.each(pair, |tree, index| tree.pane_around(index).map_or(0.0, |pane| pane.shown.y));
            if areas.all(|area| area.surface() > 0.0) {
                diff.follow(&areas.after.rect(), PerAxis { x: 0.0, y: pane_tops.delta() });
            }
        }
        intact.into_keys().collect()
    }

    fn holds(&self, index: usize) -> bool {
        let tree = &self.aligned.trees.after;
        tree.panes.is_empty() || tree.pane_around(index).is_some()
    }

    /// The stain of `<html>` or `<body>` has no end. What it does to a pane is asked separately.
    fn own_part(&self, stain: Area) -> Area {
        let is_of_panes = !self.aligned.trees.after.panes.is_empty();
        if is_of_panes && stain == Area::PAGE { Area::NONE } else { stain.common(self.whole) }
    }
}

/// The part of the document that both pictures show.
fn document_area(aligned: &Alignment) -> Area {
    let areas = aligned.trees.as_ref().map(|tree| Area::of(tree.snapshot.document_area()));
    areas.before.common(areas.after)
}

/// The panes of the boxes that scroll on both sides.
fn pane_pairs<'a>(aligned: &Alignment<'a>) -> Vec<Sides<&'a Pane>> {
    let panes = aligned.unfolded().trees.as_ref().map(|tree| tree.panes);
    let with_earlier = |after: &'a Pane| {
        let before = panes.before.iter().find(|before| aligned.partners.after[after.node] == Some(before.node))?;
        Some(Sides::new(before, after))
    };
    panes.after.iter().filter_map(with_earlier).collect()
}

/// The changes of a box that scrolls and of what shows through it. Those repeat in each windowful of its pane.
fn changes_behind<'a>(page: &'a PageDiff, scroller: Pair) -> Vec<&'a NodeChange> {
    let aligned = page.aligned.unfolded();
    let is_behind = |(side, index): (Side, usize)| {
        let tree = &aligned.trees[side];
        let is_inside = index != scroller[side] && tree.holds(scroller[side], index);
        !is_inside && whole_stain(tree, index).overlaps(tree.area(scroller[side]).grown(-RIM / 8.0))
    };
    page.changes.iter().chain(&page.taken_over).filter(|change| change.nodes.each().any(is_behind)).collect()
}

/// Whether a canvas or an SVG is known to show what it did, though its pixels cannot be laid over the earlier ones.
fn is_known_to_be_the_same(page: &PageDiff, pair: Pair) -> bool {
    let aligned = &page.aligned;
    let tree = &aligned.trees.after;
    let digests = aligned.drawing_digests(pair);
    if let Some(Sides { before, after }) = aligned.each(pair, |tree, index| tree.node(index).drawing.as_ref()).both() {
        let is_among =
            |earlier: &Option<String>, later: [&Option<String>; 2]| earlier.is_some() && later.contains(&earlier);
        let is_same_but_for_fonts = is_among(&before.fontless, [&after.fontless, &after.held]);
        if is_among(&before.digest, [&after.digest, &after.held])
            || (aligned.is_across_platforms && is_same_but_for_fonts)
        {
            return true;
        }
    }
    if tree.tag(pair.after) != "svg" {
        // One that stayed is compared in place, as far as nothing else has changed there.
        return digests.is_none() && aligned.stayed(pair);
    }
    if aligned.is_redrawn(pair) {
        return false;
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

fn is_drawn(tree: &Tree, index: usize) -> bool {
    matches!(tree.tag(index), "canvas" | "svg")
}

/// Whether only its pixels tell what it shows.
fn shows_unknown_file(tree: &Tree, index: usize) -> bool {
    let node = tree.node(index);
    let is_known = node.broken || node.content.starts_with("data:") || tree.snapshot.images.contains_key(&node.content);
    node.tag == "video" || (node.tag == "img" && !is_known && !node.content.is_empty())
}

/// Whether another platform draws it in another way. What it shows is compared in the snapshots.
fn looks_as_platform_has_it(aligned: &Alignment, pair: Pair) -> bool {
    let node = aligned.trees.after.node(pair.after);
    let has_digests = node.tag == "canvas" && aligned.drawing_digests(pair).is_some();
    aligned.is_across_platforms && (node.is_text() || FIELDS.contains(&node.tag.as_str()) || has_digests)
}

fn drawn_by_platform(aligned: &Alignment) -> impl Iterator<Item = Area> {
    let pairs = aligned.pairs().filter(|pair| looks_as_platform_has_it(aligned, *pair));
    let seen = pairs.filter(|pair| aligned.paints_on_either_side(*pair));
    seen.flat_map(|pair| aligned.each(pair, |tree, index| stain(tree, index, tree.area(index))))
}

/// Where a change other than a shift may show.
fn stains(page: &PageDiff, aligned: &Alignment, change: &NodeChange) -> Vec<Area> {
    let shows_by_itself = match change.kind {
        ChangeKind::Semantics | ChangeKind::Reordered | ChangeKind::Unnamed | ChangeKind::FocusHidden => false,
        // What a layout property does is in the boxes that it moves.
        ChangeKind::Restyled => page.edit(change).is_none_or(|edit| !is_layout(&edit.property)),
        kind => !kind.is_consequence(),
    };
    if !shows_by_itself {
        return Vec::new();
    }
    change.nodes.each().map(|(side, index)| whole_stain(&aligned.trees[side], index)).collect()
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
        _ if looks_as_platform_has_it(aligned, pair) => false,
        "svg" if aligned.is_across_platforms => false,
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
        tree.area(pair[side]).common(tree.pictured_area(pair[side])) == tree.area(pair[side])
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
