//! Content that can no longer be seen whole: cut off, out of reach, or spilt from its box.

use std::collections::HashSet;

use super::area::Area;
use super::style::{Overflow, Position, slot};
use super::tree::Tree;
use super::{Change, ChangeKind, PageDiff};

/// Text that was already cut short may lose up to this share of the rest, as a column with ellipses does when it narrows.
const FURTHER_LOSS: f64 = 0.25;

impl Tree<'_> {
    /// The element whose `overflow` is the viewport's.
    fn root_scroller(&self) -> usize {
        let body = self.facts[0].children.iter().copied().find(|child| self.node(*child).tag == "body");
        body.filter(|_| self.style(0).overflow == [Overflow::Visible; 2]).unwrap_or_default()
    }

    fn is_locked(&self, axis: usize) -> bool {
        self.style(self.root_scroller()).overflow[axis] == Overflow::Cut
    }

    /// The part of a node that scrolling can bring into the viewport, if the page is `locked` on these axes.
    pub(super) fn within_reach(&self, index: usize, locked: [bool; 2]) -> Area {
        let mut seen = self.facts[index].reach;
        for (axis, locked) in locked.into_iter().enumerate() {
            let decides = |at: usize| match self.style(at).position {
                _ if at != index && self.overflow(at)[axis] == Overflow::Scrolls => Some(false),
                Position::Fixed if !self.node(at).is_text() => Some(true),
                _ => None,
            };
            if self.lineage(index).find_map(decides).unwrap_or(locked) {
                seen.0[axis] = seen.common(Area::of(self.snapshot.viewport)).0[axis];
            }
        }
        seen
    }

    /// How much a node may lose unnoticed. A line's box is taller than its letters.
    fn spare(&self, index: usize) -> [f64; 2] {
        let node = self.node(index);
        [1.0, if node.is_text() { (node.boxes()[0][3] / 4.0).max(1.0) } else { 1.0 }]
    }

    /// Each box that something sticks out of on an axis, with that thing.
    fn spills(&self, axis: usize) -> impl Iterator<Item = (usize, usize)> {
        (0..self.facts.len()).filter(|index| self.paints(*index) && self.facts[*index].drawing.is_none()).filter_map(
            move |index| {
                let (frame, [start, end]) = (self.facts[index].frame?, self.facts[index].reach.0[axis]);
                let [first, last] = self.area(frame).grown(self.spare(index)).0[axis];
                // Downwards, pages and scrollers are meant to be outgrown.
                let grows = || {
                    self.overflow(frame)[1] == Overflow::Scrolls
                        || self.area(frame).size(1) >= self.snapshot.viewport[3]
                        || matches!(self.node(frame).tag.as_str(), "html" | "body")
                };
                ((start < first || end > last) && (axis == 0 || (self.node(index).is_text() && !grows())))
                    .then_some((frame, index))
            },
        )
    }
}

impl PageDiff<'_> {
    pub(super) fn damage(&self) -> Vec<Change> {
        let new = &self.trees[1];
        if self.trees.iter().any(|tree| tree.facts.is_empty()) {
            return Vec::new();
        }
        let cut = (0..new.facts.len())
            .filter(|index| new.facts[*index].shown && new.facts[*index].inked && new.facts[*index].drawing.is_none());
        let cut = cut
            .filter(|index| self.pair(1, *index).map_or_else(|| self.arrives_cut(*index), |pair| self.newly_cut(pair)));
        let mut changes: Vec<_> =
            cut.map(|index| Change::new(ChangeKind::CutOff, [self.partners[1][index], Some(index)])).collect();
        for axis in 0..2 {
            let mut known: HashSet<_> =
                self.trees[0].spills(axis).filter_map(|(frame, _)| self.partners[0][frame]).collect();
            let spilt = new.spills(axis).filter(|(frame, index)| {
                self.partners[1][*frame].is_some() && self.partners[1][*index].is_some() && known.insert(*frame)
            });
            changes.extend(spilt.map(|(frame, index)| Change {
                other: Some(frame),
                ..Change::new(ChangeKind::Overflows, [self.partners[1][index], Some(index)])
            }));
        }
        changes.extend(self.scroll_lock());
        changes
    }

    /// The axes on which the page scrolls on neither side. A lock that comes or goes is a change of its own.
    pub(super) fn locked(&self) -> [bool; 2] {
        [0, 1].map(|axis| self.trees.iter().all(|tree| tree.is_locked(axis)))
    }

    fn scroll_lock(&self) -> Option<Change> {
        let side = (0..2).find(|side| self.trees[*side].is_locked(1) && !self.trees[1 - side].is_locked(1))?;
        let (tree, viewport) = (&self.trees[side], self.trees[side].snapshot.viewport);
        let beyond = |index: usize| {
            tree.paints(index)
                && tree.is_content(index)
                && tree.facts[index].reach.common(tree.facts[index].view).0[1][1] > viewport[3] + 1.0
        };
        let pair = self.pair(side, tree.root_scroller()).filter(|_| (0..tree.facts.len()).any(beyond))?;
        Some(Change { property: slot("overflow"), ..Change::new(ChangeKind::Restyled, pair.map(Some)) })
    }

    fn newly_cut(&self, pair: [usize; 2]) -> bool {
        let (tree, areas) = (&self.trees[1], self.both(pair, Tree::area));
        let same = areas[0] == areas[1] && self.trees[0].facts[pair[0]].reach == tree.facts[pair[1]].reach;
        if same || !self.trees[0].paints(pair[0]) {
            return false;
        }
        let (seen, locked) = (|side: usize, locked| self.trees[side].within_reach(pair[side], locked), self.locked());
        let [then, now] = [seen(0, locked), seen(1, locked)];
        let lost = |axis: usize| {
            let [was_cut, is_cut] = [(areas[0], then), (areas[1], now)]
                .map(|(whole, part)| whole.size(axis) - part.size(axis) > tree.spare(pair[1])[axis]);
            is_cut
                && (!was_cut
                    || (tree.node(pair[1]).is_text() && now.size(axis) < (1.0 - FURTHER_LOSS) * then.size(axis)))
        };
        let [before, after] = [then, now].map(|part| part.size(0) * part.size(1) > 1.0);
        before
            && if tree.is_content(pair[1]) {
                !after || (0..2).any(lost)
            } else {
                !after && areas[1].size(0) * areas[1].size(1) > 1.0
            }
    }

    /// New text that is cut through. An ellipsis says that someone meant it to be.
    fn arrives_cut(&self, index: usize) -> bool {
        let tree = &self.trees[1];
        let cut =
            |axis: usize| tree.area(index).size(axis) - tree.facts[index].reach.size(axis) > tree.spare(index)[axis];
        let meant = || {
            tree.lineage(index).any(|at| {
                tree.style(at).get("text-overflow") == "ellipsis" || tree.style(at).get("-webkit-line-clamp") != "none"
            })
        };
        tree.node(index).is_text() && tree.paints(index) && (0..2).any(cut) && !meant()
    }
}
