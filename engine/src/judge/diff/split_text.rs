//! Text that was only cut into other pieces, as when a plain `<span>` is put around a word.

use std::collections::{HashMap, HashSet};

use super::{Alignment, Area, ChangeKind, NodeChange, Pair, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::Role;

/// Drops the changes of text wherever one element's changed pieces say the same, look the same and take the same room.
pub(super) fn forgive_splits(aligned: &Alignment, changes: &mut Vec<NodeChange>) {
    let mut pieces_by_holder: HashMap<Pair, Sides<Vec<usize>>> = HashMap::new();
    for change in changes.iter().filter(|change| change.kind.is_content()) {
        for (side, index) in change.nodes.each() {
            let tree = &aligned.trees[side];
            if tree.node(index).is_text()
                && let Some(holder) = tree.ancestors(index).find_map(|ancestor| aligned.pair(side, ancestor))
            {
                pieces_by_holder.entry(holder).or_default()[side].push(index);
            }
        }
    }
    let mut forgiven = HashSet::new();
    for mut pieces in pieces_by_holder.into_values() {
        pieces.before.sort_unstable();
        pieces.after.sort_unstable();
        let texts = Sides::from_fn(|side| Pieces { tree: &aligned.trees[side], nodes: &pieces[side] });
        if read_the_same(texts, aligned.tolerance) {
            for side in Side::BOTH {
                forgiven.extend(pieces[side].iter().map(|index| (side, *index)));
            }
        }
    }
    changes.retain(|change| {
        change.kind == ChangeKind::Restyled || !change.nodes.each().any(|node| forgiven.contains(&node))
    });
}

fn read_the_same(texts: Sides<Pieces>, tolerance: f64) -> bool {
    let areas = texts.map(Pieces::area);
    let in_place = Axis::BOTH.into_iter().all(|axis| {
        let Sides { before, after } = areas.map(|area| area[axis]);
        (before.start - after.start).abs() <= tolerance && (before.end - after.end).abs() <= tolerance
    });
    let gaps = texts.map(Gaps::of);
    let looks: HashSet<_> = texts.into_iter().flat_map(Pieces::looks).collect();
    in_place
        && gaps.before.are_in(&gaps.after)
        && gaps.after.are_in(&gaps.before)
        && texts.before.letters().eq(texts.after.letters())
        && looks.len() == 1
}

/// Runs of text on one side, in document order.
#[derive(Clone, Copy)]
struct Pieces<'a> {
    tree: &'a Tree<'a>,
    nodes: &'a [usize],
}

impl<'a> Pieces<'a> {
    fn texts(self) -> impl Iterator<Item = &'a str> {
        self.nodes.iter().map(|index| self.tree.node(*index).content.as_str())
    }

    fn letters(self) -> impl Iterator<Item = char> {
        self.texts().flat_map(str::chars).filter(|character| *character != ' ')
    }

    fn area(self) -> Area {
        self.nodes.iter().map(|index| self.tree.area(*index)).fold(Area::NONE, Area::around)
    }

    /// For each piece, whether it can be seen, and its text styles.
    fn looks(self) -> impl Iterator<Item = (bool, Vec<&'a str>)> {
        self.nodes
            .iter()
            .map(|&index| (self.tree.paints(index), self.tree.style(index).with_role(Role::Text).collect()))
    }
}

/// Where the pieces of a text are parted, as the number of letters before each place.
#[derive(Default)]
struct Gaps {
    spaces: HashSet<usize>,
    /// The pieces are trimmed, so there may be a space at each of their ends.
    ends: HashSet<usize>,
}

impl Gaps {
    fn of(pieces: Pieces) -> Self {
        let mut gaps = Self::default();
        let mut letters = 0;
        for text in pieces.texts() {
            for (place, word) in text.split(' ').filter(|word| !word.is_empty()).enumerate() {
                if place > 0 {
                    gaps.spaces.insert(letters);
                }
                letters += word.chars().count();
            }
            gaps.ends.insert(letters);
        }
        gaps
    }

    fn are_in(&self, other: &Self) -> bool {
        self.spaces.iter().all(|place| other.spaces.contains(place) || other.ends.contains(place))
    }
}
