//! Which node of the later snapshot is which of the earlier.
//!
//! Siblings are matched as a diff matches lines: first by what they hold, and what is left by what they
//! are called and how they look. A wrapper that only one side has is looked through.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use super::subsequence::{Anchor, refine};
use super::tree::hash;
use super::{Pair, Tree};
use crate::model::sides::{Side, Sides};

/// How many levels of only children are searched for a node's true partner.
const MAX_WRAPPERS: usize = 8;

/// Beyond this many pairs of edited siblings, none is compared with each other.
const MAX_COMPARED: usize = 10_000;

/// Nodes with the same key are taken for the same.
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

/// This tells apart siblings that hold the same, such as the bars of a chart.
fn styled_content(tree: &Tree, index: usize) -> u64 {
    labelled_content(tree, index) ^ tree.facts[index].look
}

/// Elements of any tag that take the same box.
fn place(tree: &Tree, index: usize) -> u64 {
    let node = tree.node(index);
    hash((node.is_text(), <[f64; 4]>::from(node.rect).map(f64::to_bits)))
}

fn paint(tree: &Tree, index: usize) -> u64 {
    place(tree, index) ^ hash((tree.identity(&tree.node(index).content).trim_end(), tree.style(index).filled))
}

/// For each side, each node's partner on the other.
pub(super) fn match_nodes(trees: &Sides<Tree>) -> Sides<Vec<Option<usize>>> {
    let mut matcher = Matcher {
        trees,
        partners: trees.as_ref().map(|tree| vec![None; tree.facts.len()]),
        queue: Vec::new(),
        strays: Sides::default(),
    };
    if trees.all(|tree| !tree.is_empty()) {
        matcher.link(Sides::new(Tree::ROOT, Tree::ROOT));
        matcher.match_queued_children();
        matcher.match_moved_strays();
        matcher.match_what_looks_the_same();
    }
    matcher.partners
}

/// Some nodes of each side, and which of them have found a partner.
struct Candidates {
    nodes: Sides<Vec<usize>>,
    taken: Sides<Vec<bool>>,
}

impl Candidates {
    fn new(nodes: Sides<Vec<usize>>) -> Self {
        Self { taken: nodes.as_ref().map(|list| vec![false; list.len()]), nodes }
    }

    fn keys(&self, trees: &Sides<Tree>, key: Key) -> Sides<Vec<u64>> {
        Sides::from_fn(|side| self.nodes[side].iter().map(|index| key(&trees[side], *index)).collect())
    }

    /// [`keys`](Self::keys), in which each taken node has one that nothing on the other side has.
    fn keys_of_free(&self, trees: &Sides<Tree>, key: Key) -> Sides<Vec<u64>> {
        let mut keys = self.keys(trees, key);
        for side in Side::BOTH {
            for (key, taken) in keys[side].iter_mut().zip(&self.taken[side]) {
                if *taken {
                    *key = side as u64;
                }
            }
        }
        keys
    }

    fn take(&mut self, anchors: &[Anchor]) {
        for anchor in anchors {
            self.taken.before[anchor.before] = true;
            self.taken.after[anchor.after] = true;
        }
    }

    fn free_positions(&self, side: Side) -> impl Iterator<Item = usize> {
        (0..self.nodes[side].len()).filter(move |position| !self.taken[side][*position])
    }

    fn free(&self) -> Sides<Vec<usize>> {
        Sides::from_fn(|side| self.free_positions(side).map(|position| self.nodes[side][position]).collect())
    }

    fn pair_at(&self, anchor: Anchor) -> Pair {
        Sides::from_fn(|side| self.nodes[side][anchor[side]])
    }

    /// Takes the free nodes that have the same key, whatever their order.
    fn take_in_any_order(&mut self, trees: &Sides<Tree>, key: Key) -> Vec<Pair> {
        let mut waiting: HashMap<u64, VecDeque<usize>> = HashMap::new();
        for position in self.free_positions(Side::Before) {
            waiting.entry(key(&trees.before, self.nodes.before[position])).or_default().push_back(position);
        }
        if waiting.is_empty() {
            return Vec::new();
        }
        let find_earlier = |later: usize| {
            let earlier = waiting.get_mut(&key(&trees.after, self.nodes.after[later]))?.pop_front()?;
            Some(Sides::new(earlier, later))
        };
        let anchors: Vec<Anchor> = self.free_positions(Side::After).filter_map(find_earlier).collect();
        self.take(&anchors);
        anchors.into_iter().map(|anchor| self.pair_at(anchor)).collect()
    }
}

/// Keys that pair each free node with the free one of the other side that holds most of the same, as a row does of which
/// one cell was edited. Without them, a row that is inserted next to it could take its place.
fn similarity_keys(trees: &Sides<Tree>, siblings: &Candidates) -> Sides<Vec<u64>> {
    let mut keys = Sides::from_fn(|side| vec![side as u64; siblings.nodes[side].len()]);
    let free = Sides::from_fn(|side| siblings.free_positions(side).collect::<Vec<_>>());
    if free.before.len() == free.after.len() || free.before.len() * free.after.len() > MAX_COMPARED {
        return keys;
    }
    let leaves = Sides::from_fn(|side| {
        let tree = &trees[side];
        let of_node = |position: &usize| {
            let inside = tree.subtree(siblings.nodes[side][*position]);
            inside.filter(|it| !tree.node(*it).content.is_empty()).map(|it| content(tree, it)).collect::<HashSet<_>>()
        };
        free[side].iter().map(of_node).collect::<Vec<_>>()
    });
    let mut candidates = Vec::new();
    for (old, old_leaves) in free.before.iter().zip(&leaves.before) {
        for (new, new_leaves) in free.after.iter().zip(&leaves.after) {
            let shared = old_leaves.intersection(new_leaves).count();
            if shared > 0 && 2 * shared >= old_leaves.len().min(new_leaves.len()) {
                candidates.push((Reverse(shared), *old, *new));
            }
        }
    }
    candidates.sort_unstable();
    let mut taken = Sides::<HashSet<usize>>::default();
    for (_, old, new) in candidates {
        if !taken.before.contains(&old) && taken.after.insert(new) {
            taken.before.insert(old);
            let key = hash((old, new));
            keys.before[old] = key;
            keys.after[new] = key;
        }
    }
    keys
}

struct Matcher<'a> {
    trees: &'a Sides<Tree<'a>>,
    partners: Sides<Vec<Option<usize>>>,
    /// Pairs whose children are still to be matched.
    queue: Vec<Pair>,
    /// Nodes that found no partner among their siblings.
    strays: Sides<Vec<usize>>,
}

impl Matcher<'_> {
    fn set_partners(&mut self, pair: Pair) {
        self.partners.before[pair.before] = Some(pair.after);
        self.partners.after[pair.after] = Some(pair.before);
    }

    fn link(&mut self, pair: Pair) {
        self.set_partners(pair);
        self.queue.push(pair);
    }

    fn match_queued_children(&mut self) {
        while let Some(pair) = self.queue.pop() {
            let mut siblings = Sides::from_fn(|side| self.trees[side].children(pair[side]).to_vec());
            while let Some(unwrapped) = self.match_siblings(siblings) {
                siblings = unwrapped;
            }
        }
    }

    /// Matches what went to another parent, as a portal does, and still holds the same.
    fn match_moved_strays(&mut self) {
        let mut strays = Candidates::new(std::mem::take(&mut self.strays));
        for pair in strays.take_in_any_order(self.trees, labelled_content) {
            self.link(pair);
        }
        self.match_queued_children();
    }

    /// The last resort for a refactor of the structure: what paints in the same box is the same thing.
    fn match_what_looks_the_same(&mut self) {
        let unmatched = Sides::from_fn(|side| {
            let tree = &self.trees[side];
            tree.indexes().filter(|index| self.partners[side][*index].is_none() && tree.paints(*index)).collect()
        });
        for pair in Candidates::new(unmatched).take_in_any_order(self.trees, paint) {
            self.set_partners(pair);
        }
    }

    /// Matches two lists of siblings, or gives them back with a wrapper opened.
    fn match_siblings(&mut self, siblings: Sides<Vec<usize>>) -> Option<Sides<Vec<usize>>> {
        let trees = self.trees;
        let mut siblings = Candidates::new(siblings);
        let count = siblings.nodes.before.len();
        let one_to_one = || (0..count).map(|position| Sides::new(position, position)).collect();

        let contents = siblings.keys(trees, content);
        let mut in_order: Vec<Anchor> = Vec::new();
        if contents.differ() {
            refine(&mut in_order, &siblings.keys(trees, styled_content));
            refine(&mut in_order, &siblings.keys(trees, labelled_content));
            refine(&mut in_order, &contents);
        } else {
            in_order = one_to_one();
        }
        siblings.take(&in_order);
        let mut reordered = siblings.take_in_any_order(trees, content);

        let free = siblings.free();
        if free.all(|list| !list.is_empty()) {
            if let Some(unwrapped) = self.unwrapped(&siblings.nodes, &free) {
                return Some(unwrapped);
            }
            // Values that changed in place may happen to equal their neighbours'.
            let edited = contents.before.iter().zip(&contents.after).filter(|(old, new)| old != new).count();
            if !siblings.keys(trees, label).differ() && edited <= 2 * (count - in_order.len()) {
                in_order = one_to_one();
                reordered.clear();
            } else {
                refine(&mut in_order, &similarity_keys(trees, &siblings));
                for key in [label, tag, place] {
                    refine(&mut in_order, &siblings.keys_of_free(trees, key));
                }
            }
            siblings.take(&in_order);
        }
        for pair in in_order.into_iter().map(|anchor| siblings.pair_at(anchor)).chain(reordered) {
            self.link_through_wrappers(pair);
        }
        let unmatched = siblings.free();
        self.strays.before.extend(unmatched.before);
        self.strays.after.extend(unmatched.after);
        None
    }

    /// The lists with each wrapper of one side replaced by its children, if there is a wrapper.
    fn unwrapped(&self, siblings: &Sides<Vec<usize>>, free: &Sides<Vec<usize>>) -> Option<Sides<Vec<usize>>> {
        for side in [Side::After, Side::Before] {
            let wrappers = self.wrappers(side, free);
            if wrappers.is_empty() {
                continue;
            }
            let mut opened = Vec::new();
            for index in &siblings[side] {
                if wrappers.contains(index) {
                    opened.extend(self.trees[side].children(*index));
                } else {
                    opened.push(*index);
                }
            }
            return Some(Sides::with(side, opened, siblings[side.other()].clone()));
        }
        None
    }

    /// The free nodes of `side` with a child that is more like a free node of the other side than they are themselves.
    fn wrappers(&self, side: Side, free: &Sides<Vec<usize>>) -> HashSet<usize> {
        let tree = &self.trees[side];
        let others = free[side.other()].iter().map(|index| (content(&self.trees[side.other()], *index), *index));
        let others_by_content: HashMap<u64, usize> = others.collect();
        let best_likeness = |outermost: usize, theirs: usize| {
            only_children(tree, outermost).map(|own| self.likeness(Sides::with(side, own, theirs))).max()
        };
        let wraps = |wrapper: usize| {
            let innermost = only_children(tree, wrapper).last().unwrap_or(wrapper);
            tree.children(innermost).iter().any(|&child| {
                let theirs = others_by_content.get(&content(tree, child));
                theirs.is_some_and(|&theirs| best_likeness(child, theirs) > best_likeness(wrapper, theirs))
            })
        };
        free[side].iter().copied().filter(|index| wraps(*index)).collect()
    }

    /// One of the two may be a wrapper around the other's true partner.
    fn link_through_wrappers(&mut self, pair: Pair) {
        let depths = Sides::from_fn(|side| only_children(&self.trees[side], pair[side]).count());
        let deeper = if depths.after > depths.before { Side::After } else { Side::Before };
        let candidates: Vec<Pair> = only_children(&self.trees[deeper], pair[deeper])
            .take(depths.before.abs_diff(depths.after) + 1)
            .map(|inner| Sides::with(deeper, inner, pair[deeper.other()]))
            .filter(|pair| !Sides::from_fn(|side| self.trees[side].node(pair[side]).is_text()).differ())
            .collect();
        let best = match candidates[..] {
            [only] => Some(only),
            // Of several that are equally alike, the outermost wins.
            _ => candidates.into_iter().rev().max_by_key(|pair| self.likeness(*pair)),
        };
        match best {
            Some(best) => self.link(best),
            None => {
                self.strays.before.push(pair.before);
                self.strays.after.push(pair.after);
            }
        }
    }

    fn likeness(&self, pair: Pair) -> usize {
        let nodes = Sides::from_fn(|side| self.trees[side].node(pair[side]));
        let facts = Sides::from_fn(|side| &self.trees[side].facts[pair[side]]);
        let styles = Sides::from_fn(|side| self.trees[side].style(pair[side]));
        let same_look = ["opacity", "filter", "transform", "text-decoration", "overflow", "background-color"]
            .into_iter()
            .all(|name| styles.before.get(name) == styles.after.get(name));
        let Sides { before: old, after: new } = nodes;
        let weighted = [
            (8, old.targets == new.targets),
            (4, facts.before.inked == facts.after.inked),
            (3, old.tag == new.tag),
            (3, old.id == new.id && old.classes == new.classes),
            (3, same_look),
            (1, old.rect.width == new.rect.width && old.rect.height == new.rect.height),
            (1, facts.before.children.len() == facts.after.children.len()),
        ];
        weighted.into_iter().filter(|(_, alike)| *alike).map(|(weight, _)| weight).sum()
    }
}

/// A node, its only child, that one's only child, and so on.
fn only_children(tree: &Tree, index: usize) -> impl Iterator<Item = usize> {
    let only_child = |index: &usize| match tree.children(*index) {
        [child] => Some(*child),
        _ => None,
    };
    std::iter::successors(Some(index), only_child).take(MAX_WRAPPERS)
}
