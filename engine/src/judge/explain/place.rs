//! Where a finding is: on the page, in the pictures, and in the source.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::naming::name;
use crate::judge::diff::{Alignment, Nodes, Tree};
use crate::model::geometry::Rect;
use crate::model::sides::Side;
use crate::model::source::{Source, SourceQuery};

/// Where something was found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Place {
    /// The element as a person would name it, or the first of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    /// Its box in the picture of the whole page: the baseline's, if it was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#box: Option<Rect>,
    /// Its box in the baseline's picture, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub box_before: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// How to ask the page for that source, while it is still open.
    #[serde(skip)]
    pub query: Option<SourceQuery>,
}

impl Place {
    /// `property` is the style that the finding is about, if any.
    pub(crate) fn of(aligned: &Alignment, nodes: Nodes, property: Option<&str>) -> Self {
        let box_on =
            |side: Side, index: usize| aligned.area_in_picture(side, aligned.trees[side].element(index)).rect();
        let (side, index) = nodes.latest();
        let area = box_on(side, index);
        Self {
            element: Some(name(&aligned.trees[side], index)),
            r#box: Some(area),
            box_before: nodes.on(Side::Before).map(|old| box_on(Side::Before, old)).filter(|before| *before != area),
            source: None,
            query: query(aligned, nodes, property),
        }
    }
}

/// What is gone is looked for by the element that it was in.
fn query(aligned: &Alignment, nodes: Nodes, property: Option<&str>) -> Option<SourceQuery> {
    let tree = &aligned.trees.after;
    let Some(node) = nodes.on(Side::After).map(|index| tree.element(index)) else {
        let mut lineage = aligned.trees.before.lineage(nodes.on(Side::Before)?);
        let node = lineage.find_map(|ancestor| aligned.partners.before[ancestor])?;
        return Some(SourceQuery { node, property: None, clue: String::new(), has_new_classes: false });
    };
    let old_classes = aligned.partners.after[node].map(|old| aligned.trees.before.node(old).classes.as_str());
    let classes = &tree.node(node).classes;
    let is_new = |class: &&str| old_classes.is_some_and(|old| old.split(' ').all(|other| other != *class));
    let clue = match property {
        Some(_) => classes.split(' ').find(is_new).unwrap_or_default(),
        None => first_words(tree, node),
    };
    Some(SourceQuery {
        node,
        property: property.map(String::from),
        clue: clue.into(),
        has_new_classes: old_classes.is_none_or(|old| old != classes),
    })
}

fn first_words<'a>(tree: &Tree<'a>, element: usize) -> &'a str {
    tree.writings(element).next().map_or("", |run| tree.node(run).content.trim_end())
}
