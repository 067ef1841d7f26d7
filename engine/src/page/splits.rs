//! Text that was only cut into other pieces, as when a plain `<span>` is put around a word.

use std::collections::{HashMap, HashSet};

use super::area::Area;
use super::{Change, ChangeKind, PROPERTIES, PageDiff, Role};

impl PageDiff<'_> {
    /// Drops the changes of text wherever one element's changed pieces say the same, look the same and take the same room.
    pub(super) fn forgive_splits(&self, changes: &mut Vec<Change>) {
        let mut pieces: HashMap<[usize; 2], [Vec<usize>; 2]> = HashMap::new();
        for change in changes
            .iter()
            .filter(|change| matches!(change.kind, ChangeKind::Added | ChangeKind::Removed | ChangeKind::Content))
        {
            for (side, index) in (0..2)
                .filter_map(|side| Some((side, change.nodes[side]?)))
                .filter(|(side, index)| self.trees[*side].node(*index).is_text())
            {
                let holder = self.trees[side].lineage(index).skip(1).find_map(|ancestor| self.pair(side, ancestor));
                holder.into_iter().for_each(|holder| pieces.entry(holder).or_default()[side].push(index));
            }
        }
        pieces.values_mut().flatten().for_each(|list| list.sort_unstable());
        let same = pieces.into_values().filter(|both| self.read_the_same(both));
        let forgiven: HashSet<_> = same
            .flat_map(|both| {
                both.into_iter().enumerate().flat_map(|(side, list)| list.into_iter().map(move |index| (side, index)))
            })
            .collect();
        changes.retain(|change| {
            change.kind == ChangeKind::Restyled
                || !(0..2).any(|side| change.nodes[side].is_some_and(|index| forgiven.contains(&(side, index))))
        });
    }

    fn read_the_same(&self, pieces: &[Vec<usize>; 2]) -> bool {
        let all = |side: usize| pieces[side].iter().map(move |index| (&self.trees[side], *index));
        let letters = |side| all(side).flat_map(|(tree, index)| tree.node(index).content.chars()).filter(|c| *c != ' ');
        let look = |(tree, index): (&super::tree::Tree, usize)| {
            let of_text = (0..PROPERTIES.len()).filter(|slot| PROPERTIES[*slot].role == Role::Text);
            (tree.paints(index), of_text.map(|slot| tree.style(index).at(slot).to_owned()).collect::<Vec<_>>())
        };
        let [old, new] =
            [0, 1].map(|side| all(side).map(|(tree, index)| tree.area(index)).fold(Area::NONE, Area::around).0);
        let in_place =
            old.as_flattened().iter().zip(new.as_flattened()).all(|(old, new)| (old - new).abs() <= self.tolerance);
        let [old, new] = [0, 1].map(|side| Gaps::of(all(side).map(|(tree, index)| tree.node(index).content.as_str())));
        let same_words = self.trees[1].rules < 2 || (old.are_in(&new) && new.are_in(&old));
        in_place
            && same_words
            && letters(0).eq(letters(1))
            && all(0).chain(all(1)).map(look).collect::<HashSet<_>>().len() == 1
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
    fn of<'a>(pieces: impl Iterator<Item = &'a str>) -> Self {
        let (mut gaps, mut letters) = (Self::default(), 0);
        for piece in pieces {
            for (place, word) in piece.split(' ').filter(|word| !word.is_empty()).enumerate() {
                gaps.spaces.extend((place > 0).then_some(letters));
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
