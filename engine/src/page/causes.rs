//! Tracing changes to the edit behind them: an inherited style to where it is set, a subtree to its root.

use std::collections::HashMap;

use super::diff::Nodes;
use super::style::slot;
use super::tree::Tree;
use super::{Change, ChangeKind, PROPERTIES, PageDiff, Role, readable};

/// What someone changed, as far as the page can tell.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub kind: ChangeKind,
    pub(super) nodes: Nodes,
    /// Empty for an addition or a removal.
    pub property: &'static str,
    /// Before and after.
    pub values: [String; 2],
}

impl Cause {
    pub(super) fn new(kind: ChangeKind, nodes: Nodes, property: &'static str, values: [String; 2]) -> Self {
        Self { kind, nodes, property, values }
    }

    /// Whether it is a property that cannot be seen, and only says why boxes moved or what covers them.
    pub(crate) fn is_layout(&self) -> bool {
        slot(self.property).is_some_and(|property| PROPERTIES[property].role == Role::Layout)
    }
}

impl PageDiff<'_> {
    pub(crate) fn cause(&self, change: &Change) -> Option<&Cause> {
        change.cause.map(|cause| &self.causes[cause])
    }

    pub(super) fn trace_causes(&mut self) {
        // How many nodes before each one have a partner, which tells at once whether a subtree has any.
        let paired = self.partners.each_ref().map(|partners| {
            let counts = partners
                .iter()
                .scan(0, |count, partner| Some(std::mem::replace(count, *count + usize::from(partner.is_some()))));
            counts.chain([partners.iter().flatten().count()]).collect::<Vec<_>>()
        });
        let mut known = HashMap::new();
        for at in 0..self.changes.len() {
            let Some(cause) = self.direct_cause(&self.changes[at], &paired) else { continue };
            self.changes[at].cause =
                Some(*known.entry((cause.kind, cause.nodes, cause.property)).or_insert_with(|| {
                    self.causes.push(cause);
                    self.causes.len() - 1
                }));
        }
        self.trace_layout();
    }

    fn direct_cause(&self, change: &Change, paired: &[Vec<usize>; 2]) -> Option<Cause> {
        let (side, index) = side_of(change.nodes);
        match (change.kind, self.pair(side, index)) {
            (ChangeKind::Restyled, Some(pair)) => Some(self.restyle(pair, change.property?)),
            (ChangeKind::Content, Some(pair)) => Some(self.edit(pair)),
            (ChangeKind::Added | ChangeKind::Removed, Some(pair)) => {
                let faded = |ancestor| {
                    self.pair(1, ancestor).filter(|pair| {
                        self.both(*pair, |tree, index| tree.style(index).transparent)
                            .iter()
                            .filter(|faded| **faded)
                            .count()
                            == 1
                    })
                };
                let outermost = self.trees[1].lineage(pair[1]).filter_map(faded).last();
                Some(self.restyle(
                    outermost.unwrap_or(pair),
                    slot(if outermost.is_some() { "opacity" } else { "visibility" })?,
                ))
            }
            (ChangeKind::Added | ChangeKind::Removed, None) => {
                let tree = &self.trees[side];
                let root = tree
                    .lineage(index)
                    .take_while(|node| paired[side][*node] == paired[side][tree.facts[*node].end])
                    .last()
                    .unwrap_or(index);
                match self.pair(side, tree.element(root)) {
                    Some(holder) => Some(self.edit(holder)),
                    None => Some(Cause::new(
                        change.kind,
                        [0, 1].map(|own| (own == side).then_some(root)),
                        "",
                        Default::default(),
                    )),
                }
            }
            (ChangeKind::CutOff, _) => self.setting(index, &["overflow", "text-overflow", "contain"]),
            (ChangeKind::Covered, _) => [Some(index), change.other]
                .into_iter()
                .flatten()
                .find_map(|node| self.setting(node, &["z-index", "position"])),
            _ => None,
        }
    }

    /// The outermost element whose own change of a property explains this node's.
    fn restyle(&self, pair: [usize; 2], property: usize) -> Cause {
        let [old, new] = self.both(pair, Tree::style);
        let property = old.leader(new, property).unwrap_or(property);
        let (tree, about) = (&self.trees[1], PROPERTIES[property]);
        let start = self.pair(1, tree.element(pair[1]));
        let inherited = matches!(about.role, Role::Text | Role::Flow)
            || about.is_for_shapes()
            || matches!(about.name, "accent-color" | "visibility");
        let ancestors =
            tree.lineage(pair[1]).skip(1).filter(|_| inherited).filter_map(|ancestor| self.pair(1, ancestor));
        let origin = ancestors.take_while(|ancestor| self.restyles(*ancestor).contains(&property)).last();
        // Text that got a new element around it has no ancestor with that change.
        let nodes = origin
            .or(start.filter(|start| self.restyles(*start).contains(&property)))
            .map_or([0, 1].map(|side| Some(self.trees[side].element(pair[side]))), |origin| origin.map(Some));
        Cause::new(
            ChangeKind::Restyled,
            nodes,
            about.name,
            self.both(origin.unwrap_or(pair), |tree, index| readable(tree.style(index).at(property))),
        )
    }

    fn edit(&self, pair: [usize; 2]) -> Cause {
        let (elements, node) = (self.both(pair, Tree::element), self.trees[1].node(pair[1]));
        let own_text = |tree: &Tree, index: usize| {
            tree.facts[index]
                .children
                .iter()
                .map(|child| tree.node(*child))
                .filter(|child| child.is_text())
                .map(|text| text.content.as_str())
                .collect::<String>()
        };
        let property = match node.tag.as_str() {
            "img" | "video" | "embed" => "image",
            "input" | "select" | "textarea" | "progress" | "meter" => "value",
            tag if super::tree::SHAPES.contains(&tag) => "shape",
            _ => "text",
        };
        let values = if property == "text" {
            self.both(elements, own_text)
        } else {
            self.both(pair, |tree, index| tree.node(index).content.clone())
        };
        Cause::new(ChangeKind::Content, elements.map(Some), property, values.map(|value| value.trim_end().into()))
    }

    /// The nearest change of one of these layout properties on a later node or above it.
    fn setting(&self, index: usize, names: &[&str]) -> Option<Cause> {
        let elements =
            self.trees[1].lineage(self.trees[1].element(index)).filter_map(|ancestor| self.pair(1, ancestor));
        elements
            .flat_map(|pair| self.restyles(pair).iter().map(move |property| (pair, *property)))
            .find(|(_, property)| names.contains(&PROPERTIES[*property].name))
            .map(|(pair, property)| self.layout_setting(pair, property))
    }

    pub(super) fn layout_setting(&self, pair: [usize; 2], property: usize) -> Cause {
        Cause::new(
            ChangeKind::Restyled,
            pair.map(Some),
            PROPERTIES[property].name,
            self.both(pair, |tree, index| tree.style(index).at(property).into()),
        )
    }
}

/// The later node if there is one, and its side.
pub(super) fn side_of(nodes: Nodes) -> (usize, usize) {
    nodes[1].map_or((0, nodes[0].unwrap_or_default()), |index| (1, index))
}
