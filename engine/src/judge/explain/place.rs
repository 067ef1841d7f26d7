//! Where a finding is: on the page, in the pictures, and in the source.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::naming::name;
use crate::judge::diff::{Alignment, Nodes, Tree};
use crate::model::bounded::px;
use crate::model::geometry::Rect;
use crate::model::sides::{Side, Sides};
use crate::model::source::{Source, SourceQuery};

/// A line gives the boxes of this many of its elements.
pub(crate) const MAX_BOXES: usize = 100;

/// One element in the two pictures of the whole page, as x, y, width and height. A side that lacks it has no box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ElementBoxes {
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<[f64; 4]>,
}

impl ElementBoxes {
    pub(crate) fn new(boxes: Sides<Option<Rect>>) -> Self {
        let Sides { before, after } = boxes.map(|area| area.map(|it| [it.x, it.y, it.width, it.height].map(px)));
        Self { before, after }
    }

    pub(crate) fn only(side: Side, area: Rect) -> Self {
        Self::new(Sides::with(side, Some(area), None))
    }

    pub(super) fn of(aligned: &Alignment, nodes: Nodes) -> Self {
        Self::new(Sides::from_fn(|side| Some(box_of(aligned, side, nodes.on(side)?))))
    }

    pub fn on(&self, side: Side) -> Option<Rect> {
        Sides::new(self.before, self.after)[side].map(|[x, y, width, height]| Rect::new(x, y, width, height))
    }
}

fn box_of(aligned: &Alignment, side: Side, index: usize) -> Rect {
    aligned.area_in_picture(side, aligned.trees[side].element(index)).rect()
}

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
    /// That element and the first of the others, in both pictures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub boxes: Vec<ElementBoxes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// How to ask the page for that source, while it is still open.
    #[serde(skip)]
    pub query: Option<SourceQuery>,
}

impl Place {
    /// `property` is the style that the finding is about, if any.
    pub(crate) fn of(aligned: &Alignment, nodes: Nodes, property: Option<&str>) -> Self {
        let (side, index) = nodes.latest();
        Self {
            element: Some(name(&aligned.trees[side], index)),
            r#box: Some(box_of(aligned, side, index)),
            boxes: vec![ElementBoxes::of(aligned, nodes)],
            source: None,
            query: query(aligned, nodes, property),
        }
    }

    /// A part of the later page that is no one element.
    pub(crate) fn of_area(area: Rect) -> Self {
        Self { r#box: Some(area), boxes: vec![ElementBoxes::only(Side::After, area)], ..Self::default() }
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
