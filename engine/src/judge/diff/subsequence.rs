//! Lining up two lists of keys, as a diff lines up lines.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::model::sides::Sides;

/// Beyond this many pairs of siblings, the cost of a minimal diff is not worth its better wording.
const MAX_PAIRS: usize = 4_000_000;

/// A position in each of two lists.
pub(super) type Anchor = Sides<usize>;

/// Adds to ordered anchors the positions with equal keys in the gaps between them.
pub(super) fn refine(anchors: &mut Vec<Anchor>, keys: &Sides<Vec<u64>>) {
    let mut refined = Vec::new();
    let mut from = Sides::new(0, 0);
    for &anchor in anchors.iter() {
        common_subsequence(keys, Sides::from_fn(|side| from[side]..anchor[side]), &mut refined);
        refined.push(anchor);
        from = anchor.map(|position| position + 1);
    }
    common_subsequence(keys, Sides::from_fn(|side| from[side]..keys[side].len()), &mut refined);
    *anchors = refined;
}

fn common_subsequence(keys: &Sides<Vec<u64>>, gap: Sides<Range<usize>>, anchors: &mut Vec<Anchor>) {
    if gap.any(Range::is_empty) {
        return;
    }
    let old = &keys.before[gap.before.clone()];
    let new = &keys.after[gap.after.clone()];
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let old_middle = &old[head..old.len() - tail];
    let new_middle = &new[head..new.len() - tail];

    let mut add_run = |old_start: usize, new_start: usize, length: usize| {
        let start = Sides::new(gap.before.start + old_start, gap.after.start + new_start);
        anchors.extend((0..length).map(|step| start.map(|position| position + step)));
    };
    add_run(0, 0, head);
    if (1..=MAX_PAIRS).contains(&(old_middle.len() * new_middle.len())) {
        for operation in capture_diff_slices(Algorithm::Myers, old_middle, new_middle) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                add_run(head + old_index, head + new_index, len);
            }
        }
    }
    add_run(old.len() - tail, new.len() - tail, tail);
}
