//! A sticky or fixed element that no longer stays in view, although its own `position` is as it was.

use super::{Alignment, ChangeKind, Edit, Nodes, Pair, Tree};
use crate::model::sides::Sides;

/// An ancestor with one of these takes the place of the viewport for the fixed boxes inside it.
const CONTAINS_FIXED: [&str; 7] =
    ["transform", "translate", "rotate", "scale", "perspective", "filter", "backdrop-filter"];

pub(super) fn pinning_edits(aligned: &Alignment) -> Vec<Edit> {
    let is_pinned = |pair: &Pair| aligned.each(*pair, Tree::is_pinned).all(|pinned| *pinned);
    let pinned = aligned.pairs().filter(is_pinned).filter(|pair| aligned.trees.after.holds_paint(pair.after));
    let edit = |pair: Pair| {
        let positions = aligned.each(pair, |tree, index| tree.style(index).get("position"));
        let reason = match (positions.before, positions.after) {
            ("sticky", "sticky") => why_unstuck(aligned, pair)?,
            ("fixed", "fixed") if aligned.has_own_styles() => why_unfixed(aligned, pair)?,
            _ => return None,
        };
        let values = Sides::new(positions.before.into(), format!("scrolls away, since {reason}"));
        Some(Edit { kind: ChangeKind::Restyled, nodes: Nodes::Both(pair), property: "position".into(), values })
    };
    pinned.filter_map(edit).collect()
}

fn why_unfixed(aligned: &Alignment, pair: Pair) -> Option<&'static str> {
    let is_contained = aligned.each(pair, |tree, index| {
        tree.ancestors(index).filter(|outer| *outer != Tree::ROOT).any(|outer| {
            let has = |name: &str| tree.own_value(outer, name).is_some_and(|value| value != "none");
            let will_change = tree.own_value(outer, "will-change").unwrap_or_default();
            CONTAINS_FIXED.iter().any(|name| has(name) || will_change.contains(name))
                || ["paint", "layout", "strict", "content"]
                    .iter()
                    .any(|it| tree.style(outer).get("contain").contains(it))
        })
    });
    (is_contained.after && !is_contained.before).then_some("an ancestor now contains it")
}

fn why_unstuck(aligned: &Alignment, pair: Pair) -> Option<&'static str> {
    let tracks = aligned.each(pair, Track::of);
    let is_other_scroller = aligned.partners.before[tracks.before.scroller] != Some(tracks.after.scroller);
    let shrinkage = (tracks.before.content_end - tracks.after.content_end).max(0.0);
    let lost_room = tracks.before.room - tracks.after.room - shrinkage;
    if !tracks.before.scrolls {
        None
    } else if is_other_scroller && !tracks.after.scrolls {
        Some("an ancestor now has `overflow`")
    } else {
        let is_much = lost_room > tracks.before.room / 2.0 && lost_room > tracks.after.height;
        (is_much && tracks.after.ends_early).then_some("its parent now ends sooner")
    }
}

/// The stretch along which a sticky element can stay in view.
struct Track {
    /// The box that it sticks to. For the viewport, that is the root.
    scroller: usize,
    scrolls: bool,
    /// From the element's lower edge.
    content_end: f64,
    room: f64,
    height: f64,
    /// Whether its parent ends before the things beside it do, or has nothing else in it.
    ends_early: bool,
}

impl Track {
    fn of(tree: &Tree, index: usize) -> Self {
        // The overflow of the body is the viewport's, unless the root has one too.
        let has_overflow =
            |outer: usize| tree.style(outer).get("overflow").split(' ').any(|it| !matches!(it, "visible" | "clip"));
        let is_scroller =
            |outer: &usize| has_overflow(*outer) && (tree.tag(*outer) != "body" || has_overflow(Tree::ROOT));
        let scroller = tree.ancestors(index).find(is_scroller).unwrap_or(Tree::ROOT);
        let end_of = |outer: usize| tree.subtree(outer).map(|inner| tree.area(inner).y.end).fold(0.0, f64::max);
        let window_end = if scroller == Tree::ROOT { tree.snapshot.viewport.height } else { tree.area(scroller).y.end };
        let parent = tree.node(index).parent.unwrap_or(Tree::ROOT);
        let parent_end = if parent == scroller { end_of(scroller) } else { tree.area(parent).y.end };
        let own = tree.area(index);
        Self {
            scroller,
            scrolls: end_of(scroller) > window_end + 1.0,
            content_end: end_of(scroller) - own.y.end,
            room: parent_end - own.y.end,
            height: own.height().min(tree.snapshot.viewport.height),
            ends_early: parent_end < end_of(parent) - 1.0 || parent_end - own.y.end < own.height(),
        }
    }
}
