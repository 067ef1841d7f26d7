//! Which node of the later snapshot is which of the earlier.
//!
//! Siblings are aligned as a diff aligns lines: first by what they hold, and what is left by what they
//! are called and how they look. A wrapper that only one side has is looked through.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::tree::{Tree, hash};

/// Beyond this many pairs of siblings, the cost of a minimal diff is not worth its better wording.
const MAX_PAIRS: usize = 4_000_000;

type Key = fn(&Tree, usize) -> u64;

fn content(tree: &Tree, index: usize) -> u64 {
    tree.facts[index].content
}

fn label(tree: &Tree, index: usize) -> u64 {
    let node = tree.node(index);
    hash((&node.tag, &node.id, &node.classes))
}

fn tag(tree: &Tree, index: usize) -> u64 {
    hash(&tree.node(index).tag)
}

fn labelled_content(tree: &Tree, index: usize) -> u64 {
    content(tree, index) ^ label(tree, index)
}

/// Elements of any tag that take the same box.
fn place(tree: &Tree, index: usize) -> u64 {
    hash((tree.node(index).is_text(), tree.node(index).rect.map(f64::to_bits)))
}

/// For each side, each node's partner on the other.
pub(super) fn align(trees: &[Tree; 2]) -> [Vec<Option<usize>>; 2] {
    let mut aligner = Aligner {
        trees,
        partners: trees.each_ref().map(|tree| vec![None; tree.facts.len()]),
        queue: Vec::new(),
        strays: Default::default(),
    };
    if trees.iter().all(|tree| !tree.facts.is_empty()) {
        aligner.link([0, 0]);
        aligner.drain();
        // What went to another parent, as a portal does, and still holds the same.
        let strays = std::mem::take(&mut aligner.strays);
        for pair in
            aligner.same_anywhere(&strays, &mut strays.each_ref().map(|list| vec![false; list.len()]), labelled_content)
        {
            aligner.link(pair);
        }
        aligner.drain();
        aligner.pair_what_looks_the_same();
    }
    aligner.partners
}

struct Aligner<'a> {
    trees: &'a [Tree<'a>; 2],
    partners: [Vec<Option<usize>>; 2],
    /// Pairs whose children are still to be aligned.
    queue: Vec<[usize; 2]>,
    strays: [Vec<usize>; 2],
}

type Lists = [Vec<usize>; 2];
/// Which items of two lists have a partner.
type Taken = [Vec<bool>; 2];

impl Aligner<'_> {
    fn link(&mut self, [old, new]: [usize; 2]) {
        (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
        self.queue.push([old, new]);
    }

    fn drain(&mut self) {
        while let Some(pair) = self.queue.pop() {
            let mut lists = [0, 1].map(|side| self.trees[side].facts[pair[side]].children.clone());
            while let Some(unwrapped) = self.siblings(&lists) {
                lists = unwrapped;
            }
        }
    }

    /// Aligns two lists of siblings, or gives them back with a wrapper opened.
    fn siblings(&mut self, lists: &Lists) -> Option<Lists> {
        let keys = |key: Key| {
            [0, 1].map(|side| lists[side].iter().map(|index| key(&self.trees[side], *index)).collect::<Vec<_>>())
        };
        let (contents, labelled) = (keys(content), keys(labelled_content));
        let mut anchors = Vec::new();
        if contents[0] == contents[1] {
            anchors.extend((0..lists[0].len()).map(|at| [at, at]));
        } else {
            refine(&mut anchors, &labelled);
            refine(&mut anchors, &contents);
        }
        let mut taken = lists.each_ref().map(|list| vec![false; list.len()]);
        anchors.iter().for_each(|[old, new]| (taken[0][*old], taken[1][*new]) = (true, true));
        let mut pairs = self.same_anywhere(lists, &mut taken, content);
        let free = [0, 1].map(|side| {
            (0..lists[side].len()).filter(|at| !taken[side][*at]).map(|at| lists[side][at]).collect::<Vec<_>>()
        });
        if let Some(unwrapped) = self.unwrapped(lists, &free) {
            return Some(unwrapped);
        }
        // Values that changed in place may happen to equal their neighbours'.
        let edited = || contents[0].iter().zip(&contents[1]).filter(|(old, new)| old != new).count();
        if !free[0].is_empty() && keys(label)[0] == keys(label)[1] && edited() <= 2 * (lists[0].len() - anchors.len()) {
            (anchors, pairs) = ((0..lists[0].len()).map(|at| [at, at]).collect(), Vec::new());
        } else if free.iter().all(|list| !list.is_empty()) {
            for key in [label, tag, place] {
                // An item that has moved gets a key that nothing on the other side has.
                let mut keys = keys(key);
                (0..2).for_each(|side| {
                    keys[side]
                        .iter_mut()
                        .zip(&taken[side])
                        .filter(|(_, taken)| **taken)
                        .for_each(|(key, _)| *key = side as u64)
                });
                refine(&mut anchors, &keys);
            }
        }
        anchors.iter().for_each(|[old, new]| (taken[0][*old], taken[1][*new]) = (true, true));
        for pair in anchors.into_iter().map(|[old, new]| [lists[0][old], lists[1][new]]).chain(pairs) {
            self.link_through_wrappers(pair);
        }
        (0..2).for_each(|side| {
            self.strays[side]
                .extend(lists[side].iter().zip(&taken[side]).filter(|(_, taken)| !**taken).map(|(index, _)| index))
        });
        None
    }

    /// Pairs the free items that have the same key, whatever their order.
    fn same_anywhere(&self, lists: &Lists, taken: &mut Taken, key: Key) -> Vec<[usize; 2]> {
        let mut waiting: HashMap<u64, VecDeque<usize>> = HashMap::new();
        for at in (0..lists[0].len()).filter(|at| !taken[0][*at]) {
            waiting.entry(key(&self.trees[0], lists[0][at])).or_default().push_back(at);
        }
        let mut pairs = Vec::new();
        for (at, &new) in lists[1].iter().enumerate().filter(|_| !waiting.is_empty()).collect::<Vec<_>>() {
            if !taken[1][at]
                && let Some(old) = waiting.get_mut(&key(&self.trees[1], new)).and_then(VecDeque::pop_front)
            {
                (taken[0][old], taken[1][at]) = (true, true);
                pairs.push([lists[0][old], new]);
            }
        }
        pairs
    }

    /// The lists with each wrapper replaced by its children. A wrapper has a child that is a free item of the other side.
    fn unwrapped(&self, lists: &Lists, free: &Lists) -> Option<Lists> {
        [1, 0].into_iter().filter(|_| free.iter().all(|list| !list.is_empty())).find_map(|side| {
            let (tree, other) = (&self.trees[side], &self.trees[1 - side]);
            let wanted: HashMap<_, _> = free[1 - side].iter().map(|index| (content(other, *index), *index)).collect();
            let likeness =
                |own: usize, theirs: usize| self.likeness(if side == 0 { [own, theirs] } else { [theirs, own] });
            let wraps = |wrapper: usize| {
                let inner = self.chain(side, wrapper).last().unwrap_or(wrapper);
                let rival = |theirs: usize| self.chain(side, wrapper).map(|own| likeness(own, theirs)).max();
                let held = |child: &usize| {
                    wanted.get(&content(tree, *child)).is_some_and(|theirs| {
                        self.chain(side, *child).map(|own| likeness(own, *theirs)).max() > rival(*theirs)
                    })
                };
                tree.facts[inner].children.iter().any(held)
            };
            let wrappers: std::collections::HashSet<_> =
                free[side].iter().copied().filter(|index| wraps(*index)).collect();
            (!wrappers.is_empty()).then(|| {
                let mut opened = lists.clone();
                opened[side] =
                    lists[side]
                        .iter()
                        .flat_map(|index| {
                            if wrappers.contains(index) { tree.facts[*index].children.clone() } else { vec![*index] }
                        })
                        .collect();
                opened
            })
        })
    }

    /// A node, its only child, that one's only child, and so on for a few levels.
    fn chain(&self, side: usize, index: usize) -> impl Iterator<Item = usize> {
        let only_child = move |index: &usize| {
            <[usize; 1]>::try_from(self.trees[side].facts[*index].children.as_slice()).ok().map(|[child]| child)
        };
        std::iter::successors(Some(index), only_child).take(8)
    }

    /// One of the two may be a wrapper around the other's true partner.
    fn link_through_wrappers(&mut self, [old, new]: [usize; 2]) {
        let depths = [self.chain(0, old).count(), self.chain(1, new).count()];
        let deeper = usize::from(depths[1] > depths[0]);
        let with = |inner: usize| if deeper == 1 { [old, inner] } else { [inner, new] };
        let candidates: Vec<_> =
            self.chain(deeper, [old, new][deeper]).take(depths[0].abs_diff(depths[1]) + 1).map(with).collect();
        let same_kind =
            |pair: &&[usize; 2]| self.trees[0].node(pair[0]).is_text() == self.trees[1].node(pair[1]).is_text();
        match candidates
            .iter()
            .rev()
            .filter(same_kind)
            .max_by_key(|pair| if candidates.len() > 1 { self.likeness(**pair) } else { 0 })
        {
            Some(&best) => self.link(best),
            None => (0..2).for_each(|side| self.strays[side].push([old, new][side])),
        }
    }

    fn likeness(&self, pair: [usize; 2]) -> usize {
        let [old, new] = [0, 1].map(|side| {
            (self.trees[side].node(pair[side]), &self.trees[side].facts[pair[side]], self.trees[side].style(pair[side]))
        });
        let same_style = |name| old.2.get(name) == new.2.get(name);
        let traits = [
            (8, old.0.targets == new.0.targets),
            (4, old.1.inked == new.1.inked),
            (3, old.0.tag == new.0.tag),
            (3, old.0.id == new.0.id && old.0.classes == new.0.classes),
            (
                3,
                ["opacity", "filter", "transform", "text-decoration", "overflow", "background-color"]
                    .into_iter()
                    .all(same_style),
            ),
            (1, old.0.rect[2..] == new.0.rect[2..]),
            (1, old.1.children.len() == new.1.children.len()),
        ];
        traits.into_iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum()
    }

    /// The last resort for a refactor of the structure: what paints in the same box is the same thing.
    fn pair_what_looks_the_same(&mut self) {
        let free = [0, 1].map(|side| {
            (0..self.partners[side].len())
                .filter(|index| self.partners[side][*index].is_none() && self.trees[side].paints(*index))
                .collect::<Vec<_>>()
        });
        let painted: Key = |tree, index| {
            place(tree, index) ^ hash((tree.identity(&tree.node(index).content).trim_end(), tree.style(index).filled))
        };
        for [old, new] in self.same_anywhere(&free, &mut free.each_ref().map(|list| vec![false; list.len()]), painted) {
            (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
        }
    }
}

/// Adds to ordered pairs of positions those with equal keys in the gaps between them.
fn refine(anchors: &mut Vec<[usize; 2]>, keys: &[Vec<u64>; 2]) {
    let (mut refined, mut from) = (Vec::new(), [0, 0]);
    for anchor in anchors.iter().copied().map(Some).chain([None]) {
        let to = anchor.unwrap_or([keys[0].len(), keys[1].len()]);
        common_subsequence(keys, [from[0]..to[0], from[1]..to[1]], &mut refined);
        refined.extend(anchor);
        from = [to[0] + 1, to[1] + 1];
    }
    *anchors = refined;
}

fn common_subsequence(keys: &[Vec<u64>; 2], [old, new]: [Range<usize>; 2], pairs: &mut Vec<[usize; 2]>) {
    if old.is_empty() || new.is_empty() {
        return;
    }
    let (a, b) = (&keys[0][old.clone()], &keys[1][new.clone()]);
    let head = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let tail = a[head..].iter().rev().zip(b[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[head..a.len() - tail], &b[head..b.len() - tail]);
    let mut run = |from: [usize; 2], length| pairs.extend((0..length).map(|step| [from[0] + step, from[1] + step]));
    run([old.start, new.start], head);
    if (1..=MAX_PAIRS).contains(&(a.len() * b.len())) {
        for operation in capture_diff_slices(Algorithm::Myers, a, b) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                run([old.start + head + old_index, new.start + head + new_index], len);
            }
        }
    }
    run([old.end - tail, new.end - tail], tail);
}
