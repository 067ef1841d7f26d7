//! Changes in words: one line for each cause, with equal ones grouped.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::causes::side_of;
use super::diff::Nodes;
use super::tree::Tree;
use super::{Cause, Change, ChangeKind, PageDiff};
use crate::bounded::{counted, px, quoted};
use crate::observation::{Rect, TargetName};

/// A change that no clause accounts for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct ChangeLine {
    pub kind: String,
    /// The nearest target, a pair of targets, or `page`.
    pub target: String,
    /// The element, or the first of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// That element's box in the picture of the whole page: the baseline's, if it was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#box: Option<Rect>,
    /// How many elements changed in this way.
    pub count: usize,
    /// How many more moved or changed their size as a result.
    pub knock_on: usize,
    /// All of the above in one phrase.
    pub description: String,
}

impl Tree<'_> {
    pub(super) fn scope_name(&self, index: usize) -> TargetName {
        self.facts[index].scope.map_or_else(TargetName::page, |scope| self.node(scope).targets[0].clone())
    }

    /// A selector for people: a few steps, from the nearest ancestor that has a name.
    pub(super) fn selector(&self, index: usize) -> String {
        let mut steps = Vec::new();
        for at in self.lineage(self.element(index)).take(4) {
            let (step, named) = self.step(at);
            steps.push(step);
            if named {
                break;
            }
        }
        steps.reverse();
        steps.join(" > ").replace(" > ::", "::")
    }

    /// One element's part of a selector, and whether that is telling enough to start with.
    fn step(&self, index: usize) -> (String, bool) {
        let node = self.node(index);
        let plain = |word: &&str| {
            word.starts_with(char::is_alphabetic)
                && word.len() <= 40
                && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        if Some(node.id.as_str()).filter(plain).is_some() {
            return (format!("{}#{}", node.tag, node.id), true);
        }
        let classes: Vec<_> = node.classes.split(' ').filter(plain).take(2).collect();
        let name = classes.iter().fold(node.tag.clone(), |name, class| format!("{name}.{class}"));
        let siblings = node
            .parent
            .map_or(&[][..], |parent| &self.facts[parent].children)
            .iter()
            .filter(|sibling| self.node(**sibling).tag == node.tag);
        let alike = |sibling: &&usize| {
            **sibling != index
                && classes.iter().all(|class| self.node(**sibling).classes.split(' ').any(|other| other == *class))
        };
        if siblings.clone().any(|sibling| alike(&sibling)) {
            return (
                format!("{name}:nth-of-type({})", siblings.take_while(|sibling| **sibling <= index).count()),
                false,
            );
        }
        (name, !node.targets.is_empty() || node.tag == "body")
    }

    /// The first words inside a node, by which a person knows it.
    fn caption(&self, index: usize) -> String {
        let words = self
            .subtree(index)
            .map(|inner| self.node(inner))
            .find(|node| node.is_text() && node.content.contains(char::is_alphanumeric));
        words.map(|node| format!(" {}", quoted(node.content.trim_end()))).unwrap_or_default()
    }
}

impl PageDiff<'_> {
    /// The causes of these changes, and then the damage among them.
    pub fn explain(&self, changes: &[&Change]) -> Vec<ChangeLine> {
        // How many other elements each cause has pushed.
        let mut shares: IndexMap<usize, usize> = IndexMap::new();
        for (cause, change) in changes.iter().filter_map(|change| Some((change.cause?, change))) {
            let (share, (side, index)) = (shares.entry(cause).or_default(), side_of(change.nodes));
            let itself = self.causes[cause].nodes[side] == Some(self.trees[side].element(index));
            *share += usize::from(change.kind.is_geometry() && !itself);
        }
        // A layout property only says why boxes moved, so it follows what can be seen directly.
        let rank = |cause: &Cause| match cause.kind {
            ChangeKind::Restyled if cause.is_layout() => 2,
            // A new first child restyles its neighbours, and not the other way round.
            ChangeKind::Removed | ChangeKind::Added => 0,
            ChangeKind::Restyled | ChangeKind::Content => 1,
            ChangeKind::Resized | ChangeKind::Moved => 3,
            _ => 4,
        };
        shares.sort_by_cached_key(|cause, _| (rank(&self.causes[*cause]), side_of(self.causes[*cause].nodes).1));

        let mut lines: IndexMap<_, (Nodes, ChangeLine)> = IndexMap::new();
        for (cause, share) in shares.iter().map(|(cause, share)| (&self.causes[*cause], share)) {
            let (side, index) = side_of(cause.nodes);
            let (tree, whole) = (&self.trees[side], cause.property.is_empty());
            let alike = if whole {
                [tree.node(index).tag.clone(), format!("{:?}", tree.node(index).parent)]
            } else {
                cause.values.clone()
            };
            let (_, line) = lines
                .entry((
                    cause.kind,
                    tree.facts[index].scope.map(|_| tree.scope_name(index).to_string()),
                    cause.property,
                    alike,
                ))
                .or_insert_with(|| {
                    let [before, after] = cause.values.clone().map(|value| (!whole).then_some(value));
                    (
                        cause.nodes,
                        ChangeLine {
                            kind: cause.kind.to_string(),
                            property: (!whole).then(|| cause.property.into()),
                            before,
                            after,
                            ..ChangeLine::default()
                        },
                    )
                });
            (line.count, line.knock_on) = (line.count + 1, line.knock_on + share);
        }
        let mut lines: Vec<_> =
            lines.into_iter().map(|((kind, ..), (nodes, line))| self.worded(kind, nodes, line)).collect();
        lines.extend(self.defects(changes));
        lines
    }

    fn worded(&self, kind: ChangeKind, nodes: Nodes, line: ChangeLine) -> ChangeLine {
        let (side, index) = side_of(nodes);
        let line = self.placed(side, index, line);
        let show = |value: &Option<String>| match value.as_deref().unwrap_or_default() {
            text if matches!(kind, ChangeKind::Content | ChangeKind::Semantics) => quoted(text),
            value => format!("{value:.80}"),
        };
        let selector = line.selector.as_deref().unwrap_or_default();
        let others = if line.count > 1 { format!(" and {} more", line.count - 1) } else { String::new() };
        let what = match &line.property {
            Some(property) => {
                format!("{property} {} -> {} on {selector}{others}", show(&line.before), show(&line.after))
            }
            None if kind == ChangeKind::Removed => {
                format!("{selector}{}{others} removed or hidden", self.trees[side].caption(index))
            }
            None => format!("{selector}{}{others} added", self.trees[side].caption(index)),
        };
        let pushed = if line.knock_on > 0 {
            format!(", which moves or resizes {}", counted(line.knock_on, "element"))
        } else {
            String::new()
        };
        ChangeLine { description: what + &pushed, ..line }
    }

    fn placed(&self, side: usize, index: usize, line: ChangeLine) -> ChangeLine {
        let tree = &self.trees[side];
        ChangeLine {
            target: tree.scope_name(index).to_string(),
            selector: Some(tree.selector(index)),
            r#box: Some(tree.area(tree.element(index)).rect()),
            ..line
        }
    }

    /// One line for each kind of damage in each target, about its first text.
    fn defects(&self, changes: &[&Change]) -> Vec<ChangeLine> {
        let tree = &self.trees[1];
        let mut groups: IndexMap<_, (&Change, std::collections::HashSet<usize>)> = IndexMap::new();
        for change in changes.iter().filter(|change| change.kind.is_defect()) {
            let index = side_of(change.nodes).1;
            let (first, all) =
                groups.entry((change.kind, tree.facts[index].scope)).or_insert((change, Default::default()));
            if tree.node(index).is_text() && !tree.node(side_of(first.nodes).1).is_text() {
                *first = change;
            }
            all.insert(tree.element(index));
        }
        let line = |(change, all): (&Change, std::collections::HashSet<usize>)| {
            let (index, other) =
                (side_of(change.nodes).1, change.other.map(|other| tree.selector(other)).unwrap_or_default());
            let size = |area: super::area::Area| format!("{}x{}", px(area.size(0)), px(area.size(1)));
            let (property, before, after) = match change.kind {
                ChangeKind::CutOff => {
                    ("is cut off", size(tree.area(index)), size(tree.within_reach(index, self.locked())))
                }
                ChangeKind::Overflows => ("no longer fits", "inside".into(), other),
                _ => ("is covered", "clear".into(), other),
            };
            let detail = match change.kind {
                ChangeKind::CutOff => format!(": {after} of {before} can be seen"),
                ChangeKind::Overflows => format!(" inside {after}"),
                _ => format!(" by {after}"),
            };
            let others = if all.len() > 1 {
                format!(
                    ", and so {} more",
                    if all.len() > 2 { format!("are {}", all.len() - 1) } else { "is 1".into() }
                )
            } else {
                String::new()
            };
            let description = format!("{}{} {property}{detail}{others}", tree.selector(index), tree.caption(index));
            self.placed(
                1,
                index,
                ChangeLine {
                    kind: change.kind.to_string(),
                    before: Some(before),
                    after: Some(after),
                    count: all.len(),
                    description,
                    ..ChangeLine::default()
                },
            )
        };
        groups.into_values().map(line).collect()
    }
}
