//! One line of an explanation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Place;
use super::naming::selector;
use crate::judge::diff::{Alignment, Nodes};

/// An edit, or some damage, with all the elements of one target that have it.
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
    #[serde(flatten)]
    pub place: Place,
    /// How many elements changed in this way.
    pub count: usize,
    /// How many more moved or changed their size as a result.
    pub knock_on: usize,
    /// What has happened, without the element that it has happened to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// All of the above in one phrase.
    pub description: String,
}

impl ChangeLine {
    /// A line that names a node and its place, and says nothing of it yet. `style` is the property that it will be about.
    pub(super) fn about(aligned: &Alignment, nodes: Nodes, style: Option<&str>) -> Self {
        let (side, index) = nodes.latest();
        let tree = &aligned.trees[side];
        Self {
            target: tree.nearest_target(index).to_string(),
            selector: Some(selector(tree, index)),
            place: Place::of(aligned, nodes, style),
            ..Self::default()
        }
    }
}
