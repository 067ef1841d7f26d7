//! Changes in words: one line for each cause, with equal ones grouped.

use indexmap::IndexMap;

use super::ChangeLine;
use super::damage_lines::damage_lines;
use super::naming::{selector, selector_and_words};
use crate::judge::diff::{Cause, ChangeKind, NodeChange, PageDiff};
use crate::model::bounded::{counted, quoted};
use crate::model::sides::Sides;

/// The causes of these changes, and then the damage among them.
pub fn change_lines(page: &PageDiff, changes: &[&NodeChange]) -> Vec<ChangeLine> {
    let mut pushed = pushed_by_each_cause(page, changes);
    pushed.sort_by_cached_key(|cause, _| {
        let cause = &page.causes[*cause];
        let (_, index) = cause.nodes.latest();
        (rank(cause), index)
    });
    let mut groups = IndexMap::new();
    for (cause, pushed) in pushed {
        let cause = &page.causes[cause];
        let group = groups.entry(Likeness::of(page, cause)).or_insert(Group { first: cause, count: 0, pushed: 0 });
        group.count += 1;
        group.pushed += pushed;
    }
    let mut lines: Vec<_> = groups.values().map(|group| group.line(page)).collect();
    lines.extend(damage_lines(&page.aligned, changes));
    lines
}

/// How many other elements each cause has moved or resized, by its index.
fn pushed_by_each_cause(page: &PageDiff, changes: &[&NodeChange]) -> IndexMap<usize, usize> {
    let mut counts = IndexMap::new();
    for change in changes {
        let Some(cause) = change.cause else { continue };
        let (side, index) = change.nodes.latest();
        let is_itself = page.causes[cause].nodes.on(side) == Some(page.aligned.trees[side].element(index));
        *counts.entry(cause).or_default() += usize::from(change.kind.is_geometry() && !is_itself);
    }
    counts
}

/// The lowest is told first.
fn rank(cause: &Cause) -> u8 {
    match cause.kind {
        // A new first child restyles its neighbours, and not the other way round.
        ChangeKind::Removed | ChangeKind::Added => 0,
        // A layout property only says why boxes moved, so it follows what can be seen directly.
        ChangeKind::Restyled if cause.is_layout() => 2,
        ChangeKind::Restyled | ChangeKind::Content => 1,
        ChangeKind::Resized | ChangeKind::Moved => 3,
        ChangeKind::Semantics | ChangeKind::CutOff | ChangeKind::Overflows | ChangeKind::Covered => 4,
    }
}

/// What causes must share to be told in one line.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    kind: ChangeKind,
    target: Option<String>,
    what: What<'a>,
}

#[derive(PartialEq, Eq, Hash)]
enum What<'a> {
    Element { tag: &'a str, parent: Option<usize> },
    Property { name: &'a str, values: &'a Sides<String> },
}

impl<'a> Likeness<'a> {
    fn of(page: &'a PageDiff, cause: &'a Cause) -> Self {
        let (side, index) = cause.nodes.latest();
        let tree = &page.aligned.trees[side];
        let what = if cause.property.is_empty() {
            What::Element { tag: tree.tag(index), parent: tree.node(index).parent }
        } else {
            What::Property { name: cause.property, values: &cause.values }
        };
        let target = tree.facts[index].scope.map(|scope| tree.nearest_target(scope).to_string());
        Self { kind: cause.kind, target, what }
    }
}

struct Group<'a> {
    first: &'a Cause,
    count: usize,
    /// How many other elements they have moved or resized.
    pushed: usize,
}

impl Group<'_> {
    fn line(&self, page: &PageDiff) -> ChangeLine {
        let Cause { kind, nodes, property, values } = self.first;
        let (side, index) = nodes.latest();
        let tree = &page.aligned.trees[side];
        let others = if self.count > 1 { format!(" and {} more", self.count - 1) } else { String::new() };
        let mut line = ChangeLine {
            kind: kind.to_string(),
            count: self.count,
            knock_on: self.pushed,
            ..ChangeLine::about(tree, index)
        };
        if property.is_empty() {
            let verb = if *kind == ChangeKind::Removed { "removed or hidden" } else { "added" };
            line.description = format!("{}{others} {verb}", selector_and_words(tree, index));
        } else {
            let Sides { before, after } =
                values.as_ref().map(|value| if kind.is_content() { quoted(value) } else { format!("{value:.80}") });
            line.description = format!("{property} {before} -> {after} on {}{others}", selector(tree, index));
            line.property = Some(property.to_string());
            line.before = Some(values.before.clone());
            line.after = Some(values.after.clone());
        }
        if self.pushed > 0 {
            line.description += &format!(", which moves or resizes {}", counted(self.pushed, "element"));
        }
        line
    }
}
