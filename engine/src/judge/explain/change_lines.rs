//! Changes in words: one line for each edit, with equal ones grouped.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::damage_lines::damage_lines;
use super::edit_wording::{Wording, redrawn_picture, wording};
use super::naming::kind_and_part;
use super::pushers::Pushers;
use super::shorthands::joined;
use super::{ChangeLine, ElementBoxes, MAX_BOXES};
use crate::judge::diff::{ChangeKind, Edit, NodeChange, Nodes, PageDiff};
use crate::model::bounded::counted;
use crate::model::sides::{Side, Sides};

/// The edits behind these changes, and then the damage among them.
pub fn change_lines(page: &PageDiff, changes: &[&NodeChange]) -> Vec<ChangeLine> {
    let Causes { listed, others } = causes_of(page, changes);
    let mut lines = grouped(page, listed, Group::line);
    lines.extend(damage_lines(&page.aligned, changes));
    lines.extend(grouped(page, others, Group::line_of_consequences));
    lines
}

/// The edits among these changes, each with what it has pushed around.
pub(crate) fn excused_lines(page: &PageDiff, changes: &[&NodeChange]) -> Vec<ChangeLine> {
    let mut edits = causes_of(page, changes).listed;
    edits.retain(|(edit, _)| !edit.kind.is_consequence());
    grouped(page, edits, Group::line)
}

fn grouped(page: &PageDiff, edits: Vec<(Edit, usize)>, line: fn(&Group, &PageDiff) -> ChangeLine) -> Vec<ChangeLine> {
    let mut groups = IndexMap::new();
    let edits = joined(&page.aligned, edits);
    for (edit, pushed) in &edits {
        let begun = || Group { first: edit.clone(), all: Vec::new(), pushed: 0 };
        let group = groups.entry(Likeness::of(page, edit)).or_insert_with(begun);
        group.all.push(edit.nodes);
        group.pushed += pushed;
    }
    groups.values().map(|group| line(group, page)).collect()
}

/// Edits in the order in which they are told, each with the number of other elements that it has moved or resized.
struct Causes {
    /// Those that are among the changes.
    listed: Vec<(Edit, usize)>,
    /// Those of which only the consequences are among the changes.
    others: Vec<(Edit, usize)>,
}

fn causes_of(page: &PageDiff, changes: &[&NodeChange]) -> Causes {
    let listed: IndexSet<usize> = changes.iter().filter_map(|change| change.edit).collect();
    let mut pushed: IndexMap<usize, usize> = listed.iter().map(|edit| (*edit, 0)).collect();
    let mut pushers = Pushers::new(page);
    for change in changes.iter().filter(|change| change.kind.is_consequence()) {
        let Nodes::Both(pair) = change.nodes else { continue };
        let edit = pushers.pusher_of(pair);
        let is_itself = pushers.edits[edit].nodes.on(Side::After) == Some(page.aligned.trees.after.element(pair.after));
        *pushed.entry(edit).or_default() += usize::from(!is_itself);
    }
    let restyled = listed.iter().map(|edit| &page.edits[*edit]).filter(|edit| edit.kind == ChangeKind::Restyled);
    let restyled: HashSet<(Side, usize)> = restyled.flat_map(|edit| edit.nodes.each()).collect();
    pushed.sort_by_cached_key(|edit, _| {
        let edit = &pushers.edits[*edit];
        let (side, index) = edit.nodes.latest();
        let is_in_restyled = page.aligned.trees[side].lineage(index).any(|outer| restyled.contains(&(side, outer)));
        // `zoom` scales all the other lengths of its element.
        (rank(edit, is_in_restyled), index, edit.property != "zoom")
    });
    let mut causes = Causes { listed: Vec::new(), others: Vec::new() };
    for (edit, count) in pushed {
        let is_other = edit < page.edits.len() && !listed.contains(&edit);
        let list = if is_other { &mut causes.others } else { &mut causes.listed };
        list.push((pushers.edits[edit].clone(), count));
    }
    causes
}

/// The lowest is told first.
fn rank(edit: &Edit, is_in_restyled: bool) -> u8 {
    if edit.property.is_empty() {
        // A new first child restyles its neighbours. A style of the element around it can make it come or go.
        u8::from(is_in_restyled)
    } else if edit.kind.is_consequence() {
        2
    } else if edit.kind == ChangeKind::Semantics {
        3
    } else {
        1
    }
}

/// What edits must share to be told in one line.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    kind: ChangeKind,
    target: Option<String>,
    what: What<'a>,
}

#[derive(PartialEq, Eq, Hash)]
enum What<'a> {
    /// An icon may lose some shapes, gain others and change the rest.
    Picture(Nodes),
    Element {
        tag: &'a str,
        holder: Option<usize>,
    },
    Property {
        name: &'a str,
        values: &'a Sides<String>,
    },
}

impl<'a> Likeness<'a> {
    fn of(page: &'a PageDiff, edit: &'a Edit) -> Self {
        let (side, index) = edit.nodes.latest();
        let tree = &page.aligned.trees[side];
        let target = tree.facts[index].scope.map(|scope| tree.nearest_target(scope).to_string());
        if let Some(picture) = redrawn_picture(tree, index, edit) {
            let nodes = on_both_sides(page, side, picture);
            return Self { kind: ChangeKind::Content, target, what: What::Picture(nodes) };
        }
        let what = if edit.property.is_empty() {
            What::Element { tag: tree.tag(index), holder: tree.table_of_cell(index).or(tree.node(index).parent) }
        } else {
            What::Property { name: &edit.property, values: &edit.values }
        };
        Self { kind: edit.kind, target, what }
    }
}

fn on_both_sides(page: &PageDiff, side: Side, index: usize) -> Nodes {
    page.aligned.pair(side, index).map_or(Nodes::Only(side, index), Nodes::Both)
}

struct Group {
    first: Edit,
    all: Vec<Nodes>,
    /// How many other elements they have moved or resized.
    pushed: usize,
}

impl Group {
    fn line(&self, page: &PageDiff) -> ChangeLine {
        let mut line = self.line_of_edit(page);
        if self.pushed > 0 {
            line.description += &format!(", which moves or resizes {}", counted(self.pushed, "element"));
        }
        line
    }

    fn line_of_consequences(&self, page: &PageDiff) -> ChangeLine {
        let line = self.line_of_edit(page);
        let pushed = if self.pushed > 0 { counted(self.pushed, "element") } else { "its own box".into() };
        let description = format!("{pushed} moved or resized as a result of {}", line.description);
        let cause = line.cause.map(|cause| format!("other boxes moved or resized as a result of {cause}"));
        ChangeLine { kind: ChangeKind::Moved.to_string(), cause, description, ..line }
    }

    fn line_of_edit(&self, page: &PageDiff) -> ChangeLine {
        let Edit { kind, nodes, property, values } = &self.first;
        let (side, index) = nodes.latest();
        let tree = &page.aligned.trees[side];
        let count = self.all.len();
        let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        let Wording { cause, description } = wording(tree, index, &self.first, &others);
        let style = (!kind.is_content()).then_some(property.as_str());
        let mut line = ChangeLine {
            kind: kind.to_string(),
            count,
            knock_on: self.pushed,
            cause: Some(cause),
            description,
            ..ChangeLine::about(&page.aligned, *nodes, style)
        };
        line.place.boxes = self.all.iter().take(MAX_BOXES).map(|it| ElementBoxes::of(&page.aligned, *it)).collect();
        if !property.is_empty() {
            line.property = Some(property.to_string());
            line.before = Some(values.before.clone());
            line.after = Some(values.after.clone());
        }
        if let Some(picture) = redrawn_picture(tree, index, &self.first) {
            line.count = 1;
            line.place.element = None;
            line.place.r#box = Some(page.aligned.area_in_picture(side, picture).rect());
            line.place.boxes = vec![ElementBoxes::of(&page.aligned, on_both_sides(page, side, picture))];
        } else if property.is_empty() {
            // The cause has its words already.
            line.place.element = Some(kind_and_part(tree, index));
        }
        line
    }
}
