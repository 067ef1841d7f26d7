//! The pixel supplement: what differs in the pictures that no change of an element explains.

use std::collections::BTreeMap;

use super::area::Area;
use super::tree::{PICTURES, Tree};
use super::{Change, ChangeKind, PageDiff, Picture, PixelDiff};
use crate::observation::{Rect, TargetName};

/// Each picture that is followed to its new place costs a pass over all nodes.
const MOST_FOLLOWED: usize = 500;
/// How far a border and a rounded corner are taken to reach into a box.
const RIM: f64 = 32.0;

impl Tree<'_> {
    /// All that a node may have painted on. Letters and smoothed edges reach a little beyond their box.
    fn stain(&self, index: usize, area: Area) -> Area {
        let node = self.node(index);
        if matches!(node.tag.as_str(), "html" | "body") {
            return Area([[0.0, f64::MAX]; 2]);
        }
        let filtered = self
            .lineage(index)
            .skip(1)
            .map(|ancestor| self.style(ancestor))
            .filter(|style| style.get("filter") != "none");
        let edge = if node.is_text() { node.boxes()[0][3] / 3.0 } else { 2.0 };
        let beyond = edge + filtered.chain([self.style(index)]).map(|style| style.spread).sum::<f64>();
        area.grown([beyond + self.facts[index].drawing.map_or(0.0, |_| 8.0); 2])
            .common(self.facts[index].view.grown([1.0; 2]))
    }

    fn is_drawn(&self, index: usize) -> bool {
        matches!(self.node(index).tag.as_str(), "canvas" | "svg")
    }

    /// The nodes that paint on a node's `area`, and are neither around it nor in it.
    fn across(&self, index: usize, area: Area) -> impl Iterator<Item = usize> {
        (0..self.facts.len()).filter(move |other| {
            self.paints(*other)
                && !self.subtree(*other).contains(&index)
                && !self.subtree(index).contains(other)
                && self.area(*other).overlaps(area)
        })
    }
}

impl PageDiff<'_> {
    fn masks(&self) -> impl Iterator<Item = Rect> {
        self.trees.iter().flat_map(|tree| {
            let masked = (0..tree.facts.len()).filter(|index| tree.node(*index).masked);
            masked.map(|index| {
                tree.node(index)
                    .masked_text
                    .map_or(tree.area(index), |text| tree.area(index).around(Area::of(text)))
                    .grown([2.0; 2])
                    .rect()
            })
        })
    }

    fn scale(&self) -> f64 {
        self.trees[1].snapshot.scale
    }

    /// The pixels that differ outside the masks.
    pub(crate) fn all_pixels<'p>(&self, pictures: [&'p Picture; 2]) -> PixelDiff<'p> {
        PixelDiff::new(pictures, &self.masks().collect::<Vec<_>>(), self.scale())
    }

    /// The pixels that differ outside the masks, the changed elements and the targets whose content is `free`.
    /// Inside the `guarded` targets, only a mask excuses one.
    pub(crate) fn unexplained_pixels<'p>(
        &self,
        pictures: [&'p Picture; 2],
        free: &[&TargetName],
        guarded: &[&TargetName],
    ) -> PixelDiff<'p> {
        let of_free: Vec<_> = self
            .trees
            .iter()
            .flat_map(|tree| {
                free.iter()
                    .filter_map(|name| tree.target(name))
                    .map(|index| tree.area(index).around(tree.facts[index].extent))
            })
            .collect();
        let mut covers: Vec<Area> = of_free
            .iter()
            .copied()
            .chain(self.masks().map(|mask| Area::of([mask.x, mask.y, mask.width, mask.height])))
            .collect();
        covers.extend(
            self.changes.iter().filter(|change| !change.kind.is_geometry()).flat_map(|change| self.stains(change)),
        );
        // Even a shift within the tolerance explains its pixels.
        let shifted = self.pairs().filter(|pair| {
            self.both(*pair, Tree::paints).contains(&true)
                && self
                    .both(*pair, |tree, index| (tree.node(index).boxes(), tree.facts[index].reach))
                    .windows(2)
                    .any(|both| both[0] != both[1])
        });
        let ignored: Vec<_> =
            shifted.flat_map(|pair| self.swept(pair)).chain(covers.iter().copied()).map(Area::rect).collect();
        let mut diff = PixelDiff::new(pictures, &ignored, self.scale());
        let intact: BTreeMap<_, _> = self
            .pairs()
            .filter_map(|pair| Some((pair, self.intact_picture(pair, &covers)?)))
            .take(MOST_FOLLOWED)
            .collect();
        let knows_files = self.trees[1].rules >= 2;
        for (pair, (area, shift)) in &intact {
            if knows_files && *shift != [0.0; 2] && self.same_files(*pair) == Some(true) {
                diff.follow_file(&area.rect(), *shift);
            } else {
                diff.follow(&area.rect(), *shift);
            }
        }
        if knows_files {
            let (tree, others) = (&self.trees[1], || self.pairs().filter(|pair| !intact.contains_key(pair)));
            // Neither a new place nor a new style explains a new file.
            for [_, index] in others().filter(|pair| self.same_files(*pair) == Some(false) && tree.paints(pair[1])) {
                diff.follow(&tree.area(index).common(tree.facts[index].view).rect(), [0.0; 2]);
            }
            others()
                .filter_map(|pair| self.redrawn(pair, &covers))
                .take(MOST_FOLLOWED)
                .for_each(|(areas, hidden)| diff.liken(areas, &hidden));
            of_free.iter().for_each(|area| diff.ignore(&area.rect()));
        }
        guarded.iter().filter_map(|name| self.target_boxes(name)[1]).for_each(|area| diff.follow(&area, [0.0; 2]));
        self.masks().for_each(|mask| diff.ignore(&mask));
        diff
    }

    fn stains(&self, change: &Change) -> impl Iterator<Item = Area> {
        let whole = |side: usize, index: usize| {
            self.trees[side].stain(index, self.trees[side].area(index).around(self.trees[side].facts[index].extent))
        };
        (0..2)
            .filter(|_| change.kind != ChangeKind::Semantics)
            .filter_map(move |side| Some(whole(side, change.nodes[side]?)))
    }

    /// What a box that moved or changed its size has touched. Inside a plain one, nothing need differ.
    fn swept(&self, pair: [usize; 2]) -> Vec<Area> {
        let [old, new] = self.both(pair, |tree, index| tree.stain(index, tree.area(index)));
        let (tree, style) = (&self.trees[1], self.trees[1].style(pair[1]));
        let plain = !tree.node(pair[1]).is_text()
            && !tree.facts[pair[1]].children.is_empty()
            && !style.inline
            && style.get("background-image") == "none";
        let round = style
            .get("border-radius")
            .split(' ')
            .any(|radius| super::value::pixels(radius).is_none_or(|radius| radius > RIM));
        let core = self.both(pair, Tree::area).into_iter().reduce(Area::common).unwrap_or(Area::NONE).grown([-RIM; 2]);
        if !plain || round || PICTURES.contains(&tree.node(pair[1]).tag.as_str()) || core.size(0) * core.size(1) == 0.0
        {
            return vec![old, new];
        }
        let beside = |area: Area| {
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, end)| {
                let mut strip = area;
                strip.0[axis][1 - end] = core.0[axis][end];
                strip
            })
        };
        [beside(old), beside(new)].concat()
    }

    /// Where a picture or a field that kept its size is now, and how far it moved, if nothing else can have changed it.
    fn intact_picture(&self, pair: [usize; 2], covers: &[Area]) -> Option<(Area, [f64; 2])> {
        let tree = &self.trees[1];
        let snaps = matches!(tree.node(pair[1]).tag.as_str(), "canvas" | "img" | "video");
        // Text and shapes are drawn the same only at the same fraction of a pixel.
        let [from, to] =
            self.both(pair, |tree, index| [0, 1].map(|at| (tree.node(index).rect[at] * self.scale()).fract()));
        if !(snaps || (from == to && matches!(tree.node(pair[1]).tag.as_str(), "svg" | "input" | "textarea")))
            || self.both(pair, Tree::paints).contains(&false)
        {
            return None;
        }
        // The browser paints them on whole pixels.
        let [old, new] = self.both(pair, |tree, index| {
            Area(tree.area(index).0.map(|edges| edges.map(|edge| (edge * self.scale()).round() / self.scale())))
        });
        let whole = self.both(pair, |tree, index| tree.facts[index].view.common(tree.area(index)) == tree.area(index))
            == [true; 2];
        // A picture with clear parts shows its backdrop, which must be the same everywhere.
        let on_plain = tree
            .lineage(pair[1])
            .skip(1)
            .find(|ancestor| tree.style(*ancestor).filled)
            .is_none_or(|backdrop| tree.style(backdrop).get("background-image") == "none");
        let exact = self.both(pair, |tree, index| [2, 3].map(|at| tree.node(index).rect[at]));
        let intact = whole
            && on_plain
            && exact[0] == exact[1]
            && (0..2).all(|axis| old.size(axis) == new.size(axis))
            && [old, new].into_iter().enumerate().all(|(side, area)| {
                !covers.iter().any(|cover| cover.overlaps(area))
                    && self.trees[side].across(pair[side], area).next().is_none()
            });
        intact.then(|| (new.grown([-1.0; 2]), [0, 1].map(|axis| new.0[axis][0] - old.0[axis][0])))
    }

    /// What shows, before and after, of a canvas or a drawing that moved or changed its size, and the parts of that
    /// which something else may have painted.
    fn redrawn(&self, pair: [usize; 2], covers: &[Area]) -> Option<([Rect; 2], [Vec<Rect>; 2])> {
        let areas = self.both(pair, |tree, index| tree.area(index).common(tree.facts[index].view));
        let drawn =
            self.trees[1].is_drawn(pair[1]) && areas[0] != areas[1] && self.both(pair, Tree::paints) == [true; 2];
        let hidden = |side: usize| {
            let (tree, index, area) = (&self.trees[side], pair[side], areas[side]);
            // Charts often stack several drawings in one box.
            let is_layer = |other: usize| tree.is_drawn(other) && tree.area(other) == tree.area(index);
            let others =
                tree.across(index, area).filter(|other| !is_layer(tree.facts[*other].drawing.unwrap_or(*other)));
            let stains = others.map(|other| tree.stain(other, tree.area(other)));
            stains.chain(covers.iter().copied().filter(|cover| cover.overlaps(area))).map(Area::rect).collect()
        };
        drawn.then(|| (areas.map(|area| area.grown([-1.0; 2]).rect()), [0, 1].map(hidden)))
    }

    /// The selectors of the charts that were drawn anew for another size, outside the masks and the `free` targets.
    /// Neither their elements nor their pixels can show a small change of their data.
    pub(crate) fn resized_charts(&self, free: &[&TargetName]) -> Vec<String> {
        let tree = &self.trees[1];
        let is_excused = |pair: [usize; 2]| {
            tree.node(pair[1]).masked || free.iter().any(|target| self.nodes_within(pair.map(Some), target))
        };
        self.pairs()
            .filter(|pair| tree.is_drawn(pair[1]) && self.both(*pair, Tree::paints) == [true; 2])
            .filter(|pair| self.is_resized(*pair) && !self.is_scaled(*pair) && !is_excused(*pair))
            .map(|pair| tree.selector(pair[1]))
            .collect()
    }

    /// Whether the images that an element shows from the same addresses are the same files, if any is known.
    fn same_files(&self, pair: [usize; 2]) -> Option<bool> {
        let earlier = |address: &str| self.trees[0].files(pair[0]).find(|(old, _)| *old == address);
        let kept = self.trees[1].files(pair[1]).filter_map(|(address, digest)| Some(earlier(address)?.1 == digest));
        kept.reduce(|all, same| all && same)
    }

    /// The innermost element that holds all of a region, and the target that it is in.
    pub(crate) fn locate(&self, region: &Rect) -> (TargetName, String) {
        let (tree, inner) = (&self.trees[1], Area::of([region.x, region.y, region.width, region.height]));
        let holds = |index: &usize| {
            !tree.node(*index).is_text()
                && tree.facts[*index].shown
                && tree.area(*index).grown([2.0; 2]).common(inner) == inner
        };
        let size = |index: &usize| tree.area(*index).size(0) * tree.area(*index).size(1);
        match (0..tree.facts.len()).rev().filter(holds).min_by(|a, b| size(a).total_cmp(&size(b))) {
            Some(index) => (tree.scope_name(index), tree.selector(index)),
            None => (TargetName::page(), "html".into()),
        }
    }
}
