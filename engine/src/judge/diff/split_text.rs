//! Text that was only cut into other pieces, as when a plain `<span>` is put around a word.

use std::collections::{BTreeMap, HashSet};

use super::{Alignment, Area, ChangeKind, NodeChange, Nodes, Pair, Tree};
use crate::model::geometry::Axis;
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::Role;

/// Drops the changes of text wherever one element's changed pieces say the same, look the same and take the same room.
///
/// If they only make room for an element, or close its gap, their holder has rewrapped. It gives the changes of those.
pub(super) fn forgive_splits(aligned: &Alignment, changes: &mut Vec<NodeChange>) -> Vec<NodeChange> {
    let mut only_cut = HashSet::new();
    let mut shifted = HashSet::new();
    let mut rewrapped = Vec::new();
    for (holder, mut pieces) in changed_pieces(aligned, changes) {
        let texts = Pieces::of(aligned, &pieces);
        if read_the_same(texts) && take_the_same_room(texts, aligned.tolerance) {
            only_cut.extend(each_node(&pieces));
            continue;
        }
        for side in Side::BOTH {
            pieces[side].retain(|index| aligned.trees[side].node(*index).parent == Some(holder[side]));
        }
        let own_texts = Pieces::of(aligned, &pieces);
        if read_the_same(own_texts) && is_parted_by_an_element(own_texts, changes) {
            shifted.extend(each_node(&pieces));
            rewrapped.push(NodeChange::new(ChangeKind::Resized, Nodes::Both(holder)));
        }
    }
    let is_among = |nodes: &HashSet<(Side, usize)>, change: &NodeChange| {
        change.kind != ChangeKind::Restyled && change.nodes.each().any(|node| nodes.contains(&node))
    };
    changes.retain(|change| !is_among(&only_cut, change));
    let of_shifted = changes.extract_if(.., |change| is_among(&shifted, change)).collect();
    rewrapped.retain(|new| !changes.iter().any(|known| known.nodes == new.nodes && known.kind.is_consequence()));
    changes.extend(rewrapped);
    of_shifted
}

/// The runs of text that have changed, come or gone, in document order, by the nearest element that both sides have.
fn changed_pieces(aligned: &Alignment, changes: &[NodeChange]) -> BTreeMap<Pair, Sides<Vec<usize>>> {
    let mut pieces_by_holder: BTreeMap<Pair, Sides<Vec<usize>>> = BTreeMap::new();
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
    for pieces in pieces_by_holder.values_mut() {
        pieces.before.sort_unstable();
        pieces.after.sort_unstable();
    }
    pieces_by_holder
}

fn each_node(pieces: &Sides<Vec<usize>>) -> impl Iterator<Item = (Side, usize)> {
    Side::BOTH.into_iter().flat_map(|side| pieces[side].iter().map(move |index| (side, *index)))
}

fn read_the_same(texts: Sides<Pieces>) -> bool {
    let gaps = texts.map(Gaps::of);
    let looks: HashSet<_> = texts.into_iter().flat_map(Pieces::looks).collect();
    gaps.before.are_in(&gaps.after)
        && gaps.after.are_in(&gaps.before)
        && texts.before.letters().eq(texts.after.letters())
        && looks.len() == 1
}

fn take_the_same_room(texts: Sides<Pieces>, tolerance: f64) -> bool {
    let areas = texts.map(Pieces::area);
    Axis::BOTH.into_iter().all(|axis| {
        let Sides { before, after } = areas.map(|area| area[axis]);
        (before.start - after.start).abs() <= tolerance && (before.end - after.end).abs() <= tolerance
    })
}

/// Whether something has come or gone between the pieces, as a link does in a sentence. That is the edit then.
fn is_parted_by_an_element(texts: Sides<Pieces>, changes: &[NodeChange]) -> bool {
    changes.iter().any(|change| match change.nodes {
        Nodes::Only(side, index) => {
            let pieces = texts[side].nodes;
            let is_between = pieces.first().is_some_and(|first| *first < index) && pieces.last() > Some(&index);
            is_between && !pieces.contains(&index)
        }
        Nodes::Both(_) => false,
    })
}

/// Runs of text on one side, in document order.
#[derive(Clone, Copy)]
struct Pieces<'a> {
    tree: &'a Tree<'a>,
    nodes: &'a [usize],
}

impl<'a> Pieces<'a> {
    fn of(aligned: &'a Alignment, nodes: &'a Sides<Vec<usize>>) -> Sides<Self> {
        Sides::from_fn(|side| Self { tree: &aligned.trees[side], nodes: &nodes[side] })
    }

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
