//! What newly covers what.

use std::collections::HashSet;

use super::area::Area;
use super::style::Position;
use super::tree::Tree;
use super::{Change, ChangeKind, PageDiff};

/// A page on which thousands of boxes lie on each other would otherwise take minutes.
const MAX_TESTS: usize = 200_000_000;
/// A shadow or an outline that is solid for more pixels than this is a backdrop, and no decoration.
const MAX_FLOOD: f64 = 40.0;
/// Places and sizes are stored in hundredths, so two boxes that share a border can seem to share more than a pixel.
const ROUNDING: f64 = 0.01;

impl Tree<'_> {
    /// The part of a stored box that the real one is sure to take.
    fn surely(&self, area: Area) -> Area {
        area.grown([if self.rules >= 2 { -ROUNDING } else { 0.0 }; 2])
    }

    /// Whether it hides what lies under it.
    fn is_solid(&self, index: usize) -> bool {
        !self.node(index).is_text() && (self.style(index).filled || self.is_content(index))
    }

    /// Where it lies in the picture. Lines are narrowed to their letters, since tight lines touch.
    fn footprint(&self, index: usize) -> impl Iterator<Item = Area> {
        let (node, facts) = (self.node(index), &self.facts[index]);
        // The box around an inline element that wraps takes in its neighbours.
        let wraps = || {
            self.style(index).inline
                && !self.is_content(index)
                && facts.children.iter().any(|child| !self.node(*child).lines.is_empty())
        };
        let counts =
            self.paints(index) && facts.drawing.is_none() && !matches!(node.tag.as_str(), "html" | "body") && !wraps();
        let narrowed = move |line: &[f64; 4]| {
            self.surely(
                Area::of(*line).grown([0.0, if node.is_text() { -line[3] / 5.0 } else { 0.0 }]).common(facts.view),
            )
        };
        node.boxes().iter().filter(move |_| counts).map(narrowed)
    }

    /// Higher is painted later. In one layer come its own background, what is sunk in it, other backgrounds, and content.
    fn height(&self, index: usize) -> (u32, u8, u32, bool, usize) {
        let node = self.node(index);
        let (layer, tier) = match self.facts[index].sunk_in {
            Some(context) => (self.node(context).order, 1),
            None => (node.order, if node.stacks { 0 } else { 2 }),
        };
        (layer, tier, node.order, self.is_content(index), index)
    }

    fn meet(&self, a: usize, b: usize) -> bool {
        self.footprint(a).any(|first| self.footprint(b).any(|second| first.overlaps(second)))
    }

    /// The outermost ancestor of `index` that does not hold `other`.
    fn branch(&self, index: usize, other: usize) -> Option<usize> {
        self.lineage(index).take_while(|ancestor| !self.subtree(*ancestor).contains(&other)).last()
    }
}

impl PageDiff<'_> {
    pub(super) fn overlaps(&self) -> Result<Vec<Change>, String> {
        let tree = &self.trees[1];
        let mut boxes: Vec<_> =
            (0..tree.facts.len()).flat_map(|index| tree.footprint(index).map(move |area| (area, index))).collect();
        boxes.sort_by(|(a, _), (b, _)| a.0[1][0].total_cmp(&b.0[1][0]));
        let (mut open, mut tests, mut found) = (Vec::<(Area, usize)>::new(), 0, HashSet::new());
        for (area, index) in boxes {
            open.retain(|(other, _)| other.0[1][1] > area.0[1][0]);
            tests += open.len();
            if tests > MAX_TESTS {
                return Err(
                    "too many of the page's elements lie on each other to be compared; mask the part that has them"
                        .into(),
                );
            }
            for &(_, other) in open.iter().filter(|(other, owner)| *owner != index && other.overlaps(area)) {
                let [lower, upper] =
                    if tree.height(other) < tree.height(index) { [other, index] } else { [index, other] };
                if self.newly_covers(upper, lower) {
                    found.insert((lower, upper));
                }
            }
            open.push((area, index));
        }
        let flooded_before = |index: usize| self.partners[1][index].map_or(0.0, |old| self.trees[0].style(old).flood);
        let floods = |index: &usize| {
            !tree.node(*index).is_text()
                && tree.style(*index).flood > flooded_before(*index).max(MAX_FLOOD)
                && tree.paints(*index)
        };
        found.extend((1..tree.facts.len()).filter(floods).map(|index| (0, index)));
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        Ok(found
            .into_iter()
            .map(|(lower, upper)| Change {
                other: Some(upper),
                ..Change::new(ChangeKind::Covered, [self.partners[1][lower], Some(lower)])
            })
            .collect())
    }

    /// Both are nodes of the later snapshot, and overlap there.
    fn newly_covers(&self, upper: usize, lower: usize) -> bool {
        let [old, new] = &self.trees;
        if new.subtree(lower).contains(&upper) {
            // Content lies on its ancestors' backgrounds. It is news only if it was behind them.
            return self.were(upper, lower).is_some_and(|[upper, lower]| {
                old.height(upper) < old.height(lower) && old.is_solid(lower) && old.meet(upper, lower)
            });
        }
        if let Some([then_upper, then_lower]) =
            self.were(upper, lower).filter(|[upper, lower]| old.meet(*upper, *lower))
        {
            return old.height(then_upper) < old.height(then_lower) && (new.is_solid(upper) || new.is_solid(lower));
        }
        let (Some(over), Some(under)) = (new.branch(upper, lower), new.branch(lower, upper)) else { return false };
        // What is new as a whole may be put together as it likes, and a frame around text covers nothing.
        if [upper, lower].iter().all(|index| !self.painted_before(*index))
            || !(new.is_solid(upper) || new.is_content(upper))
            || self.scrolls_clear(lower, upper)
        {
            return false;
        }
        // Parts that lay on each other before, such as a backdrop and its content, may shift. Text must stay clear.
        let layered = self.pair(1, over).zip(self.pair(1, under)).is_some_and(|(over, under)| {
            old.surely(old.facts[over[0]].extent).overlaps(old.surely(old.facts[under[0]].extent))
        });
        new.node(lower).is_text() || !layered
    }

    fn painted_before(&self, index: usize) -> bool {
        self.partners[1][index].is_some_and(|old| self.trees[0].paints(old))
    }

    fn were(&self, upper: usize, lower: usize) -> Option<[usize; 2]> {
        Some([self.partners[1][upper]?, self.partners[1][lower]?])
    }

    /// Whether `upper` is part of a pinned bar or button, from under which `lower` can be scrolled out.
    fn scrolls_clear(&self, lower: usize, upper: usize) -> bool {
        let tree = &self.trees[1];
        let pinned = |index: &usize| {
            matches!(tree.style(*index).get("position"), "fixed" | "sticky") && !tree.node(*index).is_text()
        };
        let Some(bar) = tree.lineage(upper).find(pinned).and_then(|bar| self.pair(1, bar)) else { return false };
        let (area, [_, scrolled, width, height]) = (tree.area(bar[1]), tree.snapshot.viewport);
        let [top, bottom] = area.0[1].map(|edge| edge - scrolled);
        if !self.painted_before(upper) || tree.lineage(lower).any(|index| pinned(&index)) || area.size(1) > height / 2.0
        {
            return false;
        }
        if top < area.size(1) {
            // At the top of the page, a sticky bar has room of its own, and a fixed one has not.
            return scrolled > 0.0
                && (tree.style(bar[1]).position != Position::Fixed || tree.area(lower).0[1][0] >= bottom);
        }
        !self.shifts(bar, 1)[1] && (!self.shifts(bar, 0)[1] || area.size(0) > width / 2.0)
    }
}
