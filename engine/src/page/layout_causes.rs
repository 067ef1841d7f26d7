//! Why boxes moved.
//!
//! An edit can push things around only inside its region: the nearest ancestor whose own box stayed as
//! it was. Each shift is folded into an edit whose region holds it. The browser reports sizes and margins
//! only as layout resolved them, so where there is no other edit, the likeliest of those is taken for one.

use std::collections::HashMap;

use super::causes::side_of;
use super::style::{Position, slot};
use super::tree::Tree;
use super::value::{pixels, sides};
use super::{Cause, ChangeKind, PROPERTIES, PageDiff, Role};
use crate::bounded::px;

const NO_EFFECT_ON_LAYOUT: [&str; 4] = ["color", "text-shadow", "-webkit-text-fill-color", "z-index"];

/// The causes in each region, by its root, with where each stands in the later document.
type Regions = HashMap<usize, Vec<(usize, usize)>>;

impl PageDiff<'_> {
    pub(super) fn trace_layout(&mut self) {
        let shifted: Vec<usize> = (0..self.changes.len()).filter(|at| self.changes[*at].kind.is_geometry()).collect();
        let nodes: Vec<usize> = shifted.iter().map(|at| side_of(self.changes[*at].nodes).1).collect();
        if nodes.is_empty() {
            return;
        }
        let any_within = |tree: &Tree, root: usize| {
            nodes.get(nodes.partition_point(|node| *node < root)).is_some_and(|node| tree.subtree(root).contains(node))
        };
        let settings: Vec<_> = self
            .settings()
            .filter(|cause| {
                !self.causes.iter().any(|known| (known.nodes, known.property) == (cause.nodes, cause.property))
            })
            .collect();
        self.causes.extend(settings);
        let mut regions = Regions::new();
        for (at, cause) in self.causes.iter().enumerate().filter(|(_, cause)| moves_things(cause)) {
            let place = self.place(cause);
            regions.entry(self.region(place, cause.nodes[1].is_none())).or_default().push((place, at));
        }
        let guesses = self.guesses();
        let last_resort =
            nodes.iter().filter_map(|node| Some(self.shift_of(self.outermost_moved(self.pair(1, *node)?))));
        let mut accepted = Vec::new();
        for guess in guesses.into_iter().chain(last_resort) {
            let (place, tree) = (self.place(&guess), &self.trees[1]);
            let region = self.region(place, false);
            if any_within(tree, region) && !tree.lineage(place).any(|ancestor| regions.contains_key(&ancestor)) {
                regions.insert(region, vec![(place, self.causes.len() + accepted.len())]);
                accepted.push(guess);
            }
        }
        self.causes.extend(accepted);
        regions.values_mut().for_each(|causes| causes.sort_unstable());
        for (at, node) in shifted.into_iter().zip(nodes) {
            let causes = self.trees[1].lineage(node).find_map(|ancestor| regions.get(&ancestor));
            // Things are pushed by what comes before them.
            self.changes[at].cause =
                causes.map(|causes| causes[causes.partition_point(|(place, _)| *place <= node).saturating_sub(1)].1);
        }
    }

    /// A cause's node in the later document. For a removal, its nearest ancestor that is still there.
    fn place(&self, cause: &Cause) -> usize {
        cause.nodes[1]
            .or_else(|| self.trees[0].lineage(cause.nodes[0]?).find_map(|ancestor| self.partners[0][ancestor]))
            .unwrap_or_default()
    }

    fn region(&self, place: usize, may_be_itself: bool) -> usize {
        let stayed = |node: &usize| {
            self.pair(1, *node).is_some_and(|pair| (0..2).all(|axis| self.shifts(pair, axis) == [false; 2]))
        };
        self.trees[1].lineage(place).skip(usize::from(!may_be_itself)).find(stayed).unwrap_or_default()
    }

    fn elements(&self) -> impl Iterator<Item = [usize; 2]> {
        self.pairs()
            .filter(|pair| !self.trees[1].node(pair[1]).is_text() && self.trees[1].facts[pair[1]].drawing.is_none())
    }

    fn parent(&self, pair: [usize; 2]) -> Option<[usize; 2]> {
        self.trees[1].lineage(pair[1]).skip(1).find_map(|ancestor| self.pair(1, ancestor))
    }

    fn children(&self, pair: [usize; 2]) -> impl Iterator<Item = [usize; 2]> {
        self.trees[1].facts[pair[1]].children.iter().filter_map(|child| self.pair(1, *child))
    }

    fn resized(&self, pair: [usize; 2], axis: usize) -> bool {
        self.shifts(pair, axis)[1]
    }

    /// The layout properties that changed, and that layout does not resolve.
    fn settings(&self) -> impl Iterator<Item = Cause> {
        self.elements().flat_map(move |pair| {
            let [old, new] = self.both(pair, Tree::style);
            let parent_has = move |name| {
                self.parent(pair)
                    .zip(slot(name))
                    .is_some_and(|(parent, property)| self.restyles(parent).contains(&property))
            };
            let authored = move |property: &usize| match PROPERTIES[*property].name {
                "margin" | "z-index" => false,
                // A percentage follows the parent's width.
                "padding"
                    if self.parent(pair).is_some_and(|parent| self.resized(parent, 0))
                        && old.at(*property).contains('.')
                        && new.at(*property).contains('.') =>
                {
                    false
                }
                // Children of a flex or grid box become blocks with a minimum size.
                "display" | "min-width" | "min-height" if parent_has("display") => false,
                "min-width" | "min-height"
                    if [old, new].iter().all(|style| matches!(style.at(*property), "auto" | "0px")) =>
                {
                    false
                }
                _ => PROPERTIES[*property].role == Role::Layout && old.leader(new, *property).is_none(),
            };
            self.restyles(pair)
                .iter()
                .copied()
                .filter(authored)
                .map(move |property| self.layout_setting(pair, property))
        })
    }

    /// The margins, sizes and offsets that someone may have set, likeliest first.
    fn guesses(&self) -> Vec<Cause> {
        let mut ranked: Vec<(u8, f64, Cause)> = Vec::new();
        for pair in self.elements() {
            let ([old, new], tree) = (self.both(pair, Tree::style), &self.trees[1]);
            let relative = |pair, axis| {
                self.both(pair, |tree, index| tree.area(index).size(axis).max(1.0))
                    .into_iter()
                    .reduce(|old, new| (new / old).ln().abs())
                    .unwrap_or_default()
            };
            if let Some(margin) = slot("margin")
                .filter(|margin| self.restyles(pair).contains(margin) && old.leader(new, *margin).is_none())
            {
                // Chromium sometimes reports an `auto` margin as 0, although nothing moved.
                let margins = [old, new].map(|style| sides(style.at(margin)));
                let idle = [0, 2].iter().all(|side| margins[0][*side] == margins[1][*side])
                    && self.shifts(pair, 0) == [false; 2]
                    && margins[0][3] != margins[1][3];
                ranked.push((
                    if idle || self.margin_absorbs(pair) { 5 } else { 1 },
                    0.0,
                    self.layout_setting(pair, margin),
                ));
            }
            // Widths are handed down, so the outermost change is the edit. Heights add up, so the innermost is.
            if self.resized(pair, 0) && self.parent(pair).is_none_or(|parent| !self.resized(parent, 0)) {
                let origin =
                    std::iter::successors(Some(pair), |outer| self.only_widened_child(*outer)).last().unwrap_or(pair);
                let apart = matches!(new.position, Position::Fixed | Position::Absolute) && origin == pair;
                ranked.push((if apart { 0 } else { 2 }, relative(origin, 0), self.shift_of(origin)));
            }
            if self.resized(pair, 1)
                && !self.resized(pair, 0)
                && self.children(pair).all(|child| !self.resized(child, 1))
            {
                ranked.push((
                    3,
                    tree.lineage(pair[1]).count() as f64 + relative(pair, 1).min(0.9),
                    self.shift_of(pair),
                ));
            }
            if old.translation != new.translation && !self.resized(pair, 0) && !self.resized(pair, 1) {
                ranked.push((
                    4,
                    0.0,
                    Cause::new(
                        ChangeKind::Moved,
                        pair.map(Some),
                        "translation",
                        [old, new].map(|style| style.translation.clone()),
                    ),
                ));
            }
        }
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        ranked.into_iter().map(|(.., cause)| cause).collect()
    }

    /// A box that shrinks to fit follows one child, where a block would have passed its change to all.
    fn only_widened_child(&self, pair: [usize; 2]) -> Option<[usize; 2]> {
        let (widened, same): (Vec<_>, Vec<_>) = self.children(pair).partition(|child| self.resized(*child, 0));
        let style = self.trees[1].style(pair[1]);
        let follows = style.get("display").starts_with("inline") || !same.is_empty();
        let growth = |pair| {
            self.both(pair, |tree, index| tree.area(index).size(0))
                .into_iter()
                .reduce(|old, new| new - old)
                .unwrap_or_default()
        };
        let fills = |child: &[usize; 2]| {
            self.trees[1].style(child[1]).get("display") != "inline-block"
                && !same.is_empty()
                && style.get("display") == "block"
        };
        <[_; 1]>::try_from(widened).ok().map(|[child]| child).filter(|child| {
            follows
                && !fills(child)
                && (growth(*child) - growth(pair)).abs() < 1.0
                && !self.trees[1].node(child[1]).is_text()
        })
    }

    /// Whether a margin behaves as `auto` does: it centres the box, or keeps it against an end of a flex box.
    fn margin_absorbs(&self, pair: [usize; 2]) -> bool {
        let [old, new] = self.both(pair, |tree, index| {
            sides(tree.style(index).get("margin")).map(|side| pixels(side).unwrap_or_default())
        });
        let parent = self.parent(pair);
        let in_flex = parent.is_some_and(|parent| self.trees[1].style(parent[1]).get("display").ends_with("flex"));
        (0..4).filter(|side| old[*side] != new[*side]).all(|side| {
            let (opposite, axis) = ((side + 2) % 4, (side + 1) % 2);
            let crowded = parent.is_some_and(|parent| {
                self.resized(parent, axis) || self.children(parent).any(|sibling| self.resized(sibling, axis))
            });
            let centres = [old, new].iter().all(|margins| (margins[side] - margins[opposite]).abs() < 1.0)
                && (axis == 0 || in_flex)
                && old[side] > 0.0;
            crowded && (centres || (in_flex && old[side].max(new[side]) > 64.0))
        })
    }

    /// The outermost ancestor that moved as this node did.
    fn outermost_moved(&self, pair: [usize; 2]) -> [usize; 2] {
        let offset = |pair| {
            self.both(pair, |tree, index| tree.node(index).rect)
                .into_iter()
                .reduce(|old, new| [0, 1, 2, 3].map(|at| px(new[at] - old[at])))
        };
        std::iter::successors(Some(pair), |inner| self.parent(*inner).filter(|parent| offset(*parent) == offset(pair)))
            .last()
            .unwrap_or(pair)
    }

    /// The first of a box's width, height, x and y that differs.
    fn shift_of(&self, pair: [usize; 2]) -> Cause {
        let rects = self.both(pair, |tree, index| tree.node(index).rect);
        let measures = [(2, "width"), (3, "height"), (0, "x"), (1, "y")];
        let (at, name) = measures
            .into_iter()
            .find(|(at, _)| (rects[0][*at] - rects[1][*at]).abs() > self.tolerance)
            .unwrap_or((2, "wrapping"));
        let kind = if at < 2 { ChangeKind::Moved } else { ChangeKind::Resized };
        Cause::new(
            kind,
            self.both(pair, |tree, index| Some(tree.element(index))),
            name,
            rects.map(|rect| px(rect[at]).to_string()),
        )
    }
}

fn moves_things(cause: &Cause) -> bool {
    let role = slot(cause.property).map(|property| PROPERTIES[property].role);
    match (cause.kind, role) {
        (ChangeKind::Restyled, Some(Role::Paint | Role::Effect)) => {
            matches!(cause.property, "border-width" | "transform")
        }
        (ChangeKind::Restyled, _) => !NO_EFFECT_ON_LAYOUT.contains(&cause.property),
        _ => true,
    }
}
